import { expect } from 'chai'
import fc from 'fast-check'
import { checkDomainName, defineSchema, LIMITS, loadSchema, parseBytes, parseDuration } from '../dist/index.js'
import { nameOfPath, parseSchema, pathOfName, schemaDifference, SchemaError, schemaOf } from '../dist/index.js'
import { joinSchema, splitSchema, surprisesFor } from '../dist/index.js'
import { anySchema, check } from './support/arbitraries.js'

const OWNER = '12D3KooWD3eckifWpRn9wQpMG9R9hX3sD158z7EqHWmweQAJU5SA'
const QUAKES = `name: quakes
attributes:
  id: { type: string, required: true }
  net: string
  lon: { type: number, min: -180, max: 180, intervals: 4 }
  time: { type: timestamp, intervals: [2018-02-03] }
indices: [[net], [lon, time]]
history: { age: 24h, bytes: 256MiB, latestBy: [id] }
`

describe('schemas', () => {
  const quakes = loadSchema(QUAKES)

  it('have defaults, and limits in plain units', () => {
    expect(quakes).to.deep.include({ name: 'quakes', version: 1, replicas: 2, publishers: [] })
    expect(quakes.history).to.eql({ ageMs: 86_400_000, bytes: 268_435_456, latestBy: ['id'] })
    expect(loadSchema('name: x').history).to.equal(undefined)
  })

  it('have one text for one meaning', () => {
    const defined = defineSchema({
      history: { latestBy: ['id'], bytes: 268_435_456, age: '1d' },
      indices: [['lon', 'time'], ['"net"']],
      attributes: {
        time: { type: 'timestamp', intervals: [new Date('2018-02-03')] },
        lon: { type: 'number', intervals: [-90, 0, 90], max: 180, min: -180 },
        net: { type: 'string', required: false, cells: 64 },
        id: { required: true, type: 'string' },
      },
      replicas: 2,
      name: 'quakes',
    })
    expect(schemaOf(defined).text).to.equal(quakes.text)
    expect(schemaOf(structuredClone(defined)).text).to.equal(quakes.text)
    check(100, anySchema, (definition) => loadSchema(schemaOf(definition).text).text === schemaOf(definition).text)
  })

  it('are taken from other peers only in their canonical text', () => {
    expect(parseSchema(quakes.text).text).to.equal(quakes.text)
    for (const text of [QUAKES, `${quakes.text} `, '{"name":""}', '[']) expect(parseSchema(text)).to.equal(undefined)
  })

  it('take a minReplicas of at most replicas, which it raises by default', () => {
    const withKeys = (keys) => loadSchema(`name: x\n${keys}`)
    expect(withKeys('minReplicas: 3')).to.include({ replicas: 3, minReplicas: 3 })
    expect(withKeys('minReplicas: 2\nreplicas: 4')).to.include({ replicas: 4, minReplicas: 2 })
    expect(withKeys('minReplicas: 1').text).to.equal(
      '{"name":"x","version":1,"attributes":{},"indices":[],"replicas":2}',
    )
    expect(schemaDifference(withKeys('minReplicas: 2'), withKeys(''))).to.equal('minReplicas: 2 vs none')
    expect(() => withKeys('replicas: 2\nminReplicas: 3')).to.throw(SchemaError, 'line 3, minReplicas: 3 is more than')
    expect(() => withKeys('min_replicas: 2')).to.throw(SchemaError, 'did you mean minReplicas?')
    for (const value of [0, 17, 1.5, 'all'])
      expect(() => withKeys(`minReplicas: ${value}`)).to.throw(SchemaError, 'a whole number from 1 to 16')
  })

  it('travel with the keys that the first release lacks set apart', () => {
    const strict = loadSchema(`${QUAKES}minReplicas: 2`)
    const joined = (additions) => joinSchema({ schema: quakes.text, additions })
    expect(splitSchema(quakes)).to.eql({ schema: quakes.text, additions: '' })
    expect(splitSchema(strict)).to.eql({ schema: quakes.text, additions: '{"minReplicas":2}' })
    expect(joined('{"minReplicas":2}').text).to.equal(strict.text)
    expect(joined('{"later":[],"minReplicas":2,"replicas":9}').text).to.equal(strict.text)
    for (const additions of ['{', '[]', 'null', '{"minReplicas":3}']) expect(joined(additions)).to.equal(undefined)
    expect(joinSchema({ schema: strict.text, additions: '' })).to.equal(undefined)
    check(100, anySchema, (each) => joinSchema(splitSchema(schemaOf(each))).text === schemaOf(each).text)
  })

  it('keep any name of an attribute', () => {
    const key = fc.oneof(
      fc.string({ unit: fc.constantFrom('a', '.', '"', ' ', '[0]', '1', 'in') }),
      fc.string({ unit: 'binary' }),
    )
    check(300, key, fc.array(fc.oneof(key, fc.nat(9)), { maxLength: 2 }), (first, rest) => {
      const name = nameOfPath([first, ...rest])
      expect(pathOfName(name)).to.eql([first, ...rest])
      expect(loadSchema(schemaOf({ name: 'x', attributes: { [name]: 'string' } }).text).attributes[0].name).to.equal(
        name,
      )
    })
    const { attributes } = loadSchema('name: x\nattributes: { 007: string, __proto__: number, Cost Total $: number }')
    expect(attributes.map(({ path }) => path)).to.eql([['007'], ['__proto__'], ['Cost Total $']])
  })

  it('read the same however the file was saved', () => {
    for (const text of [
      `\uFEFF${QUAKES.replaceAll('\n', '\r\n')}`,
      QUAKES.replaceAll('\n  ', '\n\t'),
      QUAKES.replaceAll('\n  ', '\n\u00a0\u00a0'),
      JSON.stringify(JSON.parse(quakes.text), null, '\t'),
      QUAKES.replace('type: string', 'type: &text string').replace('net: string', 'net: *text'),
    ]) {
      expect(loadSchema(text).text).to.equal(quakes.text)
    }
  })

  for (const [from, to, message] of [
    ['indices', 'indexes', /line 7, indexes: .*did you mean indices/],
    ['required', 'requried', /line 3, attributes.id.requried: .*did you mean required/],
    ['net: string', 'net: text', /line 4, .*did you mean string/],
    ['[net]', '[Net]', /line 7, indices\[0\]\[0\]: .*did you mean net/],
    ['min: -180, ', '', /line 5, .*need both min and max/],
    ['intervals: 4', 'intervals: [2, 1]', /must rise/],
    ['24h', '24', /line 8, history.age: .*unit/],
    ['net: string', 'id: string', /line 4: .*twice/],
    ['[net]', '[a[0]]', /line 7.*in quotes/],
    ['quakes', `quakes\npublishers: [${OWNER}]`, /line 2.*owned domain/],
    ['quakes', 'quakes\n---\n', /one schema/],
  ]) {
    it(`explain ${JSON.stringify(to)} in place of ${from}`, () => {
      expect(() => loadSchema(QUAKES.replace(from, to))).to.throw(SchemaError, message)
    })
  }

  it('hold to their limits', () => {
    const full = `${QUAKES}#`.padEnd(LIMITS.schemaBytes, 'x')
    expect(loadSchema(full).text).to.equal(quakes.text)
    expect(() => loadSchema(`${full}x`)).to.throw(SchemaError, 'schemaBytes')
    const attributes = Object.fromEntries([...'abcdefghi'].map((name) => [name, 'string']))
    const indexed = (indices) => () => schemaOf({ name: 'x', attributes, indices })
    expect(indexed([...'abcdefgh'])().indices).to.have.length(LIMITS.indices)
    expect(indexed([...'abcdefghi'])).to.throw(SchemaError, 'limit of 8 (indices)')
    expect(indexed([['a', 'b', 'c']])).to.throw(SchemaError, 'indexCells')
    const wide = { type: 'number', min: 0, max: 1, intervals: 1023 }
    const many = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`a${at}`, wide]))
    expect(() => schemaOf({ name: 'x', attributes: many })).to.throw(SchemaError, 'schemaBytes')
  })

  it('refuse aliases that explode or loop, and endless nesting', () => {
    const levels = Array.from(
      { length: 12 },
      (_, at) => `k${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`).join(' ,')} ]`,
    )
    expect(() => loadSchema(`k0: &a0 x\n${levels.join('\n')}`)).to.throw(SchemaError, 'aliases')
    expect(() => loadSchema('name: &a [*a]')).to.throw(SchemaError, 'anchor')
    for (const opener of ['[', '{a: ', '- ']) expect(() => loadSchema(opener.repeat(20_000))).to.throw(SchemaError)
  })

  it('give only named errors for any text or value', () => {
    const survives = (read) => {
      let schema
      try {
        schema = read()
      } catch (error) {
        if (!(error instanceof SchemaError)) throw error
        return !error.message.includes('\n')
      }
      return loadSchema(schema.text).text === schema.text
    }
    const pieces = [
      ...'[]{}:,"\'#&*!|>-?%\n\t 1é\ud800',
      '',
      '.inf',
      'null',
      '!!binary ',
      '!!set ',
      '__proto__',
      '<<: ',
      '&a ',
      '*a',
    ]
    const edits = fc.array(fc.tuple(fc.nat(QUAKES.length), fc.nat(8), fc.constantFrom(...pieces)), {
      minLength: 1,
      maxLength: 3,
    })
    check(700, edits, (edits) => {
      const text = edits.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), QUAKES)
      return survives(() => loadSchema(text))
    })
    const keys =
      'name version attributes lon time type min max enum intervals indices history age bytes latestBy'.split(' ')
    check(
      700,
      fc.constantFrom(...keys),
      fc.anything({ maxDepth: 1, withDate: true, withBigInt: true }),
      (key, junk) => {
        return survives(() => schemaOf(JSON.parse(quakes.text, (name, value) => (name === key ? junk : value))))
      },
    )
  })

  it('say how they differ', () => {
    const other = loadSchema(QUAKES.replace('24h', '2h').replace(', required: true', ''))
    expect(schemaDifference(quakes, other)).to.equal('attributes.id.required: true vs none; history.age: "1d" vs "2h"')
    expect(schemaDifference(quakes, loadSchema(quakes.text))).to.equal('')
  })

  it('say what a reader typed by one may meet in the events of another', () => {
    const versionWith = (version, a) => schemaOf({ name: 'x', version, attributes: a && { a } })
    const kinds = (...values) => ({ type: 'string', enum: values })
    const required = { type: 'string', required: true }
    for (const [expected, written, surprise] of [
      ['number', 'integer'],
      ['string', 'timestamp'],
      ['string', required],
      [undefined, 'string'],
      [kinds('p', 'q'), kinds('p')],
      ['integer', 'number', 'of type number, not integer'],
      ['timestamp', 'string', 'of type string, not timestamp'],
      [required, 'string', 'missing'],
      [required, undefined, 'missing, or of any type'],
      ['string', undefined, 'of any type'],
      [kinds('p'), 'string', 'outside its enum'],
      [kinds('p'), kinds('p', 'q', 'r'), '"q" or "r"'],
    ]) {
      const surprises = surprisesFor(versionWith(1, expected), versionWith(2, written))
      expect(surprises).to.eql(surprise ? [`"a" may be ${surprise}`] : [])
    }
    expect(surprisesFor(versionWith(2, 'string'), versionWith(1, undefined))).to.eql([])
  })
})

describe('names and quantities', () => {
  it('find the owner of a domain', () => {
    expect(checkDomainName(`a@${OWNER}`).owner).to.equal(OWNER)
    for (const name of ['../a', 'x'.repeat(256), 'Erdbeben Süd'])
      expect(checkDomainName(name).owner).to.equal(undefined)
    for (const name of [
      '',
      ' a',
      'a\n',
      'a@',
      'a@me',
      `@${OWNER}`,
      `a@${OWNER}@${OWNER}`,
      'x'.repeat(257),
      '\ud800',
      7,
    ]) {
      expect(() => checkDomainName(name), String(name)).to.throw(SchemaError)
    }
  })

  it('read durations and sizes, and no junk', () => {
    expect(['500ms', '30s', '10m', '1.5h', '7d', '0'].map(parseDuration)).to.eql([
      500, 30e3, 600e3, 5400e3, 604_800e3, 0,
    ])
    expect(['4096', '64KiB', '1.5 GB', '2mib'].map(parseBytes)).to.eql([4096, 65_536, 1.5e9, 2_097_152])
    for (const text of ['', '5', '-1s', '1M', '5 parsecs', '1e3s', `${'9'.repeat(30)}d`])
      expect(() => parseDuration(text)).to.throw(SchemaError)
    for (const text of ['', 'MiB', '1M', '-1']) expect(() => parseBytes(text)).to.throw(SchemaError)
  })
})
