import { expect } from 'chai'
import { dottedNameWarning, filterWarnings, firstEventWarnings, loadSchema, lostValues } from '../dist/index.js'
import { mayHaveLostValues, parseFilter } from '../dist/index.js'
import { anyEvent, anyFilter, check } from './support/arbitraries.js'

const schema = loadSchema(`name: x
attributes:
  name: string
  kind: { type: string, enum: [car], synonyms: [[car, auto]] }
  n: number
  at: timestamp
  lat: { type: number, min: 47, max: 55 }
  lon: { type: number, min: 5, max: 15 }
  tags: { type: array, of: string, enum: [bike, bus] }
  times: { type: array, of: timestamp }
  parts: array
  pos.lat: number
  '"a.b"': number`)

function expectWarning(warnings, expected) {
  expect(warnings).to.have.length(expected === undefined ? 0 : 1, warnings.join('\n'))
  if (expected !== undefined) expect(warnings[0]).to.include(expected)
}

describe('warnings about arrays, words, places and functions', () => {
  for (const [filter, expected] of [
    ["tags = 'bike'", "did you mean 'bike' IN tags?"],
    ["'bike' <> tags", "did you mean 'bike' NOT IN tags?"],
    ["tags CONTAINS 'bike'", "did you mean 'bike' IN tags?"],
    ["tags IN ('bike', 'bus')", "ANY each IN tags SATISFIES (each IN ('bike', 'bus'))?"],
    ["tags LIKE 'b%'", "ANY each IN tags SATISFIES (each LIKE 'b%')?"],
    ["parts.name = 'b'", "ANY each IN parts SATISFIES (each.name = 'b')?"],
    ["'a' IN name", "not an array, so 'a' IN name is never true: did you mean name = 'a'?"],
    ['ANY x IN n SATISFIES (x > 1)', 'n is of type number, not an array'],
    ['bike IN tags', "did you mean 'bike' IN tags?"],
    ["'bkie' IN tags", "did you mean 'bike'?"],
    ['1 IN tags', "did you mean '1'?"],
    ["'soon' IN times", 'is a timestamp, but "soon"'],
    ['ANY t IN tags SATISFIES (t = 5)', 't is of type string'],
    ['ANY t IN times SATISFIES (t > 2018)', 'counts milliseconds'],
    ['ANY p IN parts SATISFIES (n > 1)', 'tests no element of parts'],
    ["name CONTAINS '++'", "has no word, so every text CONTAINS it: did you mean name ILIKE '%++%'?"],
    ["name CONTAINS ''", 'has no word'],
    ["name CONTAINS 'tsu*'", "did you mean name ILIKE '%tsu%'?"],
    ["n CONTAINS 'a'", 'n is of type number'],
    ["name ILIKE 'a*'", "no wildcard in ILIKE: did you mean 'a%'?"],
    ["SIMILARITY(name, 'a') > 40", 'did you mean 0.4?'],
    ["LOWER(name) = 'Abc'", "did you mean 'abc'?"],
    ["UPPER(name) LIKE 'a%'", "did you mean 'A%'?"],
    ["LOWER(tags) = 'a'", 'tags is of type array of string, so LOWER of it gives NULL'],
    ['ABS(name) > 1', 'ABS of it gives NULL'],
    ["LENGTH(name) > '3'", 'did you mean 3?'],
    ["COALESCE(at, 0) > 'soon'", 'is a timestamp'],
    ['n % 0 = 1', 'divides by 0'],
    ['DISTANCE(lon, lat, 52.5, 13.4) < 500', 'is lon in the wrong place?'],
    ['DISTANCE(lat, 52.5, lon, 13.4) < 500', 'is lon in the wrong place?'],
    ['DISTANCE(lat, lon, 13.4, 52.5) < 500', 'did you mean DISTANCE(lat, lon, 52.5, 13.4)?'],
    ['DISTANCE(-122.4, 37.8, n, n) < 500', 'did you mean DISTANCE(37.8, -122.4, n, n)?'],
    ['DISTANCE(lat, lon, 100, 200) < 500', 'is not on the globe'],
    ["DISTANCE(lat, lon, '52.5', 13.4) < 500", 'DISTANCE of it gives NULL'],
    ['DISTANCE(lat, lon, 52.5, 13.4) < 2.5', 'if 2.5 means kilometres, write 2500'],
    ['"pos.lat" = 1', 'did you mean pos.lat?'],
    ['a.b = 1', 'a.b is a nested attribute, and "a.b" has the dot in its name: did you mean "a.b"?'],
    ["'bike' IN tags AND name NOT IN tags AND LENGTH(tags) > 1 AND tags IS NOT NULL AND tags[0] = 'bus'"],
    ["parts[1].name = 'b' AND ANY p IN parts SATISFIES (p.n > n) AND kind = 'auto' AND name CONTAINS '50%'"],
    ["DISTANCE(lat, lon, 48.9, 2.3) < 900000 AND SIMILARITY(name, 'a') >= 1 AND LOWER(name) ILIKE 'A%'"],
  ]) {
    it(`${expected ? 'explain' : 'pass'} ${filter}`, () =>
      expectWarning(filterWarnings(parseFilter(filter), schema), expected))
  }
})

describe('warnings that the first events give', () => {
  const NOT_TIMES = 'give "at" the type timestamp'
  for (const [filter, event, expected] of [
    ["tags = 'bike'", { tags: ['bike'] }, "did you mean 'bike' IN tags?"],
    ["'bike' IN tags", { tags: 'bike' }, "did you mean tags = 'bike'?"],
    ["a.items.sku = 'x'", { a: { items: [{ sku: 'x' }] } }, "ANY each IN a.items SATISFIES (each.sku = 'x')?"],
    ["ANY i IN items SATISFIES (i.skuu = 'x')", { items: [1, { sku: 'x' }] }, 'have no "skuu": did you mean i.sku?'],
    ["ANY i IN items SATISFIES (i.skus = 'x')", { items: [{ sku: 'x' }, { skus: 'x' }] }],
    ["ANY i IN items SATISFIES (i.note = 'x')", { items: [{ sku: 'x' }] }],
    ['ANY i IN items SATISFIES (i.lat > 1 AND i.alt > 1)', { items: [{ lat: 1 }] }],
    ["tags = 'bike' OR 'bike' IN tags", { tags: ['bike'] }],
    ["parts[1].name = 'b'", { parts: [{ name: 'a' }, { name: 'b' }] }],
    ["at > '2024-05-01T09:00:00Z'", { at: '2024-05-01T10:00:00+02:00' }, NOT_TIMES],
    ["at > '2024-01-01T09:00:00Z' AND at < '2025-01-01T09:00:00Z'", { at: '2024-05-01T10:00:00+02:00' }, NOT_TIMES],
    ["at BETWEEN '2024-05-01T09:00' AND '2024-05-02'", { at: '2024-05-01 10:00' }, NOT_TIMES],
    ["at IN ('2024-05-01T10:00:00Z')", { at: '2024-05-01T10:00:00.000Z' }, NOT_TIMES],
    ["at < '2024-05-01'", { at: 'Feb 3 2018' }, NOT_TIMES],
    ["at > '2024-05-01'", { at: 1_800_000_000_000 }, NOT_TIMES],
    ['at > 1700000000000', { at: '2024-05-01' }, NOT_TIMES],
    ["at > '2024-05-01T09:00:00Z'", { at: '2024-05-01T10:00:00.123+00:00' }],
    ["at >= '2024-05-01'", { at: '2024-05-01T00:00:00Z' }],
    ["at > '2024'", { at: '20240501' }],
    ['pos.lat = 37', { 'pos.lat': 37 }, 'pos.lat is a nested attribute, and "pos.lat" has the dot'],
    ['"pos.lat" = 37', { pos: { lat: 37 } }, 'did you mean pos.lat?'],
    ["span.http.method = 'GET'", { span: { 'http.method': 'GET' } }, 'did you mean span."http.method"?'],
    ['pos.lat = 37 OR "pos.lat" = 37', { 'pos.lat': 37 }],
  ]) {
    it(`${expected ? 'explain' : 'pass'} ${filter} on ${JSON.stringify(event)}`, () => {
      expectWarning(firstEventWarnings(parseFilter(filter), undefined, [{}, event, event]), expected)
    })
  }

  it('leave to the schema what it declares', () => {
    const filter = parseFilter("tags = 'bike' AND at > '2024-05-01T12:00:00+02:00' AND a.b = 1")
    expect(firstEventWarnings(filter, schema, [{ tags: [], at: '2024-05-01T11:00:00.000Z', 'a.b': 1 }])).to.eql([])
  })

  it('read an event a bounded number of times, however long the filter and its paths', () => {
    for (const text of [`a${'.a'.repeat(3000)} = 1`, Array(3000).fill('a.b = 1').join(' OR ')]) {
      let reads = 0
      const getOwnPropertyDescriptor = () => void reads++
      firstEventWarnings(parseFilter(text), undefined, [new Proxy({}, { getOwnPropertyDescriptor })])
      expect(reads).to.be.within(1, 1000)
    }
  })

  it('are single lines for any filter and event', () => {
    check(200, anyFilter, anyEvent, ({ text }, event) => {
      const filter = parseFilter(text)
      return [...filterWarnings(filter, schema), ...firstEventWarnings(filter, undefined, [event])].every((line) =>
        /^.+$/.test(line),
      )
    })
  })
})

describe('warnings about what is published', () => {
  it('show both spellings of a name with a dot, unless it is declared or can be nothing else', () => {
    expect(dottedNameWarning({ 'pos.lat': 37 }, schema)).to.match(
      /as "pos.lat", .* filter pos.lat, publish {"pos":{"lat":…}}/,
    )
    expect(dottedNameWarning({ 'a.b': 1, 'Dr. No': 1, 1.5: 1, 'size [m]': 1 }, schema)).to.equal(undefined)
  })

  for (const [input, expected] of [
    [{ t: NaN }, '"t" is NaN, which JSON writes as null'],
    [{ a: { b: [1, -Infinity, NaN] } }, '"a.b[1]" is -Infinity'],
    [{ at: new Date('soon') }, '"at" is an invalid date'],
    [{ list: [undefined] }, '"list[0]" is undefined'],
    [{ tags: new Set(['a']) }, '"tags" is of the class Set'],
    [{ bytes: new Uint8Array(1) }, '"bytes" is of the class Uint8Array'],
    [{ cause: new Error('x') }, '"cause" is of the class Error'],
    [{ a: null, b: undefined, c: {}, d: new Date(0), e: [null], f: { n: NaN, toJSON: () => 1 } }],
  ]) {
    it(expected ? `say that ${expected}` : 'pass what JSON keeps', () => {
      expect(mayHaveLostValues(JSON.stringify(input))).to.equal(true)
      expectWarning([...lostValues(input).values()], expected)
    })
  }
})
