import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { eventOfArguments } from '../../dist/input/argument-events.js'
import { SchemaDraft } from '../../dist/input/infer/draft.js'
import { read } from './read.js'

const arrayOf = (of) => loadSchema(`name: x\nattributes: { id: integer, v: { type: array${of ? `, of: ${of}` : ''} } }`)
const tableOf = (cells, delimiter = ',') =>
  [`id${delimiter}v`, ...cells.map((cell, id) => `${id}${delimiter}"${cell.replaceAll('"', '""')}"`), ''].join('\n')

async function listsOf(cells, options) {
  const { data, bad } = await read(tableOf(cells, options?.delimiter), { format: 'csv', ...options })
  return [...data.map(({ v }) => v), ...bad]
}

describe('arrays in a table', () => {
  it('read the same as JSON, Python, PostgreSQL or a person writes them', async () => {
    for (const cells of [
      ['["a", "b, c"]', '["it\'s"]', '["é"]'],
      ["['a', 'b, c']", '["it\'s"]', "['\\xe9']"],
      ['{a,"b, c"}', "{it's}", '{é}'],
      ['a; b, c', "it's", 'é;'],
      ['a|b, c', "it's", ' é '],
    ]) {
      expect(await listsOf(cells, { schema: arrayOf('string') })).to.eql([['a', 'b, c'], ["it's"], ['é']])
    }
    expect(await listsOf(['a, b', '[]', '{}', ''], { schema: arrayOf('string') })).to.eql([
      ['a', 'b'],
      [],
      [],
      undefined,
    ])
    expect(await listsOf(['a;b', 'c, d'], { schema: arrayOf('string') })).to.eql([['a', 'b'], ['c, d']])
  })

  it('give their elements the declared type', async () => {
    expect(await listsOf(['007,1', '[2]'], { schema: arrayOf('string') })).to.eql([['007', '1'], ['2']])
    expect(await listsOf(['[True, False]', 'yes,0'], { schema: arrayOf('boolean') })).to.eql([
      [true, false],
      [true, false],
    ])
    expect(await listsOf(['1,5', '[2.5,3]'], { schema: arrayOf('number'), decimal: 'comma' })).to.eql([[1.5], [2.5, 3]])
    expect(await listsOf(['01/02/2024;25/02/2024'], { schema: arrayOf('timestamp') })).to.eql([
      ['2024-02-01T00:00:00.000Z', '2024-02-25T00:00:00.000Z'],
    ])
    const [good, ...bad] = await listsOf(['1;2', '1;x', '[1,null]', '[1'], { schema: arrayOf('integer') })
    expect(good).to.eql([1, 2])
    expect(bad).to.eql([
      '3: v: "1;x" has "x", which is not a number',
      '4: attribute "v[1]" must be an integer, but is null',
      '5: v: "[1" is not a list such as ["a","b"] or a;b',
    ])
  })

  it('are found with no schema only where every cell is surely one', async () => {
    expect(await listsOf(['[1, {"a": []}]', "['x', None]", '[]'])).to.eql([[1, { a: [] }], ['x', null], []])
    for (const cells of [['[INFO]', '[WARN]'], ['["a"]', 'b'], ['a;b'], ['{1,2}']])
      expect(await listsOf(cells)).to.eql(cells)
    expect(await listsOf(['[1]'], { types: { v: 'string' } })).to.eql(['[1]'])
    expect(await listsOf(['a;1'], { types: { v: 'array' } })).to.eql([['a', '1']])
  })
})

describe('arrays elsewhere in the input', () => {
  it('come from pairs, and from text in JSON', async () => {
    expect(eventOfArguments(['v=1,2'], { schema: arrayOf('number') }).json).to.equal('{"v":[1,2]}')
    expect(eventOfArguments(['v=a'], { schema: arrayOf() }).json).to.equal('{"v":["a"]}')
    const { json } = await read('{"v":"a;b"}\n{"v":[1.50]}\n', { types: { v: 'array' } })
    expect(json).to.eql(['{"v":["a","b"]}', '{"v":[1.50]}'])
    const dated = await read('{"v":["01/02/2024"]}\n', { schema: arrayOf('timestamp'), dateOrder: 'dmy' })
    expect(dated.data).to.eql([{ v: ['2024-02-01T00:00:00.000Z'] }])
  })

  it('are inferred, with the positions of tuples alone', () => {
    const draft = new SchemaDraft({})
    draft.add({ tags: ['a'], sizes: [1, 2], at: [1.5, 2], days: ['2024-01-31'], parts: [{ n: 1 }], gaps: [1], odd: [] })
    draft.add({ tags: [], sizes: [3], at: [3, 4], days: [], parts: [], gaps: [null], odd: 'x', none: [] })
    const { attributes } = loadSchema(draft.toYaml('x'))
    expect(Object.fromEntries(attributes.map(({ name, type, of }) => [name, of ? [of] : type]))).to.eql({
      tags: ['string'],
      sizes: ['integer'],
      at: ['number'],
      'at[0]': 'number',
      'at[1]': 'integer',
      days: ['timestamp'],
      parts: 'array',
      gaps: 'array',
      none: 'array',
    })
  })
})
