import { expect } from 'chai'
import { admitEvent, EventError, joinSchema, loadSchema, schemaChanges, SchemaError } from '../dist/index.js'
import { schemaOf, splitSchema, surprisesFor } from '../dist/index.js'

const schemaWith = (attributes, more = '') => loadSchema(`name: x\nattributes: { ${attributes} }\n${more}`)

describe('declared arrays', () => {
  const schema = schemaWith(`tags: { type: array, of: string, enum: [a, b], required: true },
    sizes: { type: array, of: integer, min: 1, max: 9 }, log.times: { type: array, of: timestamp }, parts: array,
    flags: { type: array, of: boolean }, topics: { type: array, of: path }, xs: { type: array, of: number }`)

  it('admit their elements as written, and bring timestamps to their normal form', () => {
    const plain = '{"tags":[], "sizes":[1.0, 9],"parts":[null,{"a":[]}],"flags":[true],"topics":["a/b"],"xs":[0.50]}'
    expect(admitEvent(plain, schema).json).to.equal(plain)
    const times = ['2018-02-03T00:00:00.000Z', '1970-01-01T00:00:00.000Z']
    const written = { tags: ['a'], log: { times: ['Feb 3 2018', new Date(0)] }, n: 1 }
    const normal = { ...written, log: { times } }
    expect(admitEvent(written, schema)).to.eql({ json: JSON.stringify(normal), data: normal })
  })

  it('name the element that breaks a rule', () => {
    for (const [event, message] of [
      [{ tags: null }, '"tags" is required'],
      [{ tags: 'a' }, '"tags" must be an array, but is "a"'],
      [{ parts: {} }, '"parts" must be an array, but is an object'],
      [{ tags: ['a', 1] }, '"tags[1]" must be a string, but is 1'],
      [{ tags: [null] }, '"tags[0]" must be a string, but is null'],
      [{ tags: ['c'] }, '"tags[0]" is "c", which is not in its enum'],
      [{ sizes: [1, 1.5] }, '"sizes[1]" must be an integer'],
      [{ sizes: [10] }, '"sizes[0]" is 10, above its max'],
      [{ xs: [[1]] }, '"xs[0]" must be a number, but is a list'],
      [{ log: { times: ['soon'] } }, '"log.times[0]" must be a timestamp'],
    ]) {
      expect(() => admitEvent({ tags: [], ...event }, schema)).to.throw(EventError, message)
    }
  })

  it('may have one position in an index', () => {
    const indexed = schemaWith('at: { type: array, of: number }, "at[0]": number', 'indices: [["at[0]"]]')
    expect(indexed.indices).to.have.length(1)
  })

  it('say what a typed reader may meet', () => {
    const arrayOf = (of) => schemaOf({ name: 'x', attributes: { a: { type: 'array', of } } })
    expect(surprisesFor(arrayOf('number'), arrayOf('integer'))).to.eql([])
    expect(surprisesFor(arrayOf(undefined), arrayOf('string'))).to.eql([])
    expect(surprisesFor(arrayOf('number'), arrayOf(undefined))).to.eql([
      '"a" may be of type array, not array of number',
    ])
    expect(surprisesFor(schemaWith('a: string'), arrayOf('string'))).to.eql([
      '"a" may be of type array of string, not string',
    ])
  })
})

describe('arrays and synonyms in a schema', () => {
  const plain = schemaWith('kind: string, n: number')
  const rich = schemaWith(`tags: { type: array, of: string, synonyms: [[z, y]] }, n: number, __proto__: array,
    kind: { type: string, synonyms: [[car, automobile], [bike, bicycle, bike]] }`)

  for (const [attributes, message, more] of [
    ['a: array', /indices\[0\]\[0\]: "a" is an array, and an event lies in only one cell/, 'indices: [[a]]'],
    ['a: { type: array, of: number, intervals: [1] }', /a.intervals: an array is in no index/],
    ['a: { type: array, min: 1 }', /give their type with of/],
    ['a: { type: array, of: string, min: 1 }', /the type array of string takes no min/],
    ['a: { type: array, of: array }', /a.of: of takes one of string/],
    ['a: { type: array, of: object }', /leave it out/],
    ['a: { type: array, of: { b: string } }', /leave it out/],
    ['a: { type: array, of: text }', /did you mean string/],
    ['a: { type: array, items: string }', /did you mean of/],
    ['a: { type: string, of: string }', /only an array takes of/],
    ['a: list', /did you mean array/],
    ['a: "string[]"', /write an array as { type: array, of: string }/],
    ['a: [string]', /an array written as { type: array, of: string }/],
    ['a: { type: number, synonyms: [[a, b]] }', /the type number takes no synonyms/],
    ['a: { type: string, synonyms: [car, auto] }', /synonyms\[0\]: expected a group in brackets of its own/],
    ['a: { type: string, synonyms: [[car, car]] }', /2 to 32 different texts/],
    [`a: { type: string, synonyms: [[${Array.from({ length: 33 }, (_, n) => `w${n}`)}]] }`, /2 to 32/],
    [`a: { type: string, synonyms: [[a, ${'b'.repeat(129)}]] }`, /1 to 128 characters/],
    ['a: { type: string, synonyms: [[one, 1]] }', /put it in quotes/],
    ['a: { type: string, synonyms: [[a, b], [b, c]] }', /"b" is in two groups/],
  ]) {
    it(`explain ${attributes.slice(0, 60)}`, () => {
      expect(() => schemaWith(attributes, more)).to.throw(SchemaError, message)
    })
  }

  it('have one text for one meaning, and show in a difference', () => {
    const withGroups = (groups) => schemaWith(`kind: { type: string, synonyms: ${groups} }, n: number`)
    expect(withGroups('[[d, c], [b, a]]').text).to.equal(withGroups('[[a, b], [c, d]]').text)
    expect(withGroups('[]').text).to.equal(plain.text)
    expect(schemaChanges(plain, withGroups('[[b, a]]'))).to.eql(['attributes.kind.synonyms: none -> [["a","b"]]'])
    const [texts, paths] = ['string', 'path'].map((of) => schemaWith(`a: { type: array, of: ${of} }`))
    expect(schemaChanges(texts, paths)).to.eql(['attributes.a.of: "string" -> "path"'])
  })

  it('travel apart from what the first release reads', () => {
    const parts = splitSchema(rich)
    expect(parts).to.eql({
      schema:
        '{"name":"x","version":1,"attributes":{"kind":{"type":"string"},"n":{"type":"number"}},"indices":[],"replicas":2}',
      additions:
        '{"arrays":{"__proto__":{"type":"array"},"tags":{"type":"array","of":"string"}},' +
        '"synonyms":{"kind":[["automobile","car"],["bicycle","bike"]],"tags":[["y","z"]]}}',
    })
    expect(splitSchema(plain)).to.eql({ schema: parts.schema, additions: '' })
    expect(joinSchema(parts).text).to.equal(rich.text)
    expect(joinSchema(parts).attributes.map(({ name }) => name)).to.eql(['__proto__', 'kind', 'n', 'tags'])
  })

  it('are refused from a peer that sends them out of place', () => {
    for (const attributes of ['a: array', 'a: { type: string, synonyms: [[a, b]] }'])
      expect(joinSchema({ schema: schemaWith(attributes).text, additions: '' })).to.equal(undefined)
    for (const additions of [
      { arrays: [] },
      { arrays: { n: { type: 'array' } } },
      { arrays: { '"n"': { type: 'array' } } },
      { arrays: { a: { type: 'string' } } },
      { synonyms: { other: [['a', 'b']] } },
      { synonyms: { n: [['a', 'b']] } },
    ]) {
      expect(joinSchema({ schema: plain.text, additions: JSON.stringify(additions) })).to.equal(undefined)
    }
  })
})
