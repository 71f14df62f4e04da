import { expect } from 'chai'
import fc from 'fast-check'
import { Cover } from '../dist/covering/cover.js'
import { CoverSet, createMatcher, LIMITS, lookUpOf, parseFilter } from '../dist/index.js'
import { mayMatchWithin, planFilter, rangesOf, schemaOf } from '../dist/index.js'
import { check } from './support/arbitraries.js'

const times = (length, make) => Array.from({ length }, (_, at) => make(at))
const covers = (wide, narrow) => new Cover(wide).covers(new Cover(narrow))
const spelled = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''))
const oneOf = fc.constantFrom

// Few values, so that one filter often covers another.
const tag = oneOf("'a'", "'b'", "'c'", '1', 'TRUE')
const sign = oneOf(' < ', ' <= ', ' = ', ' >= ', ' > ', ' <> ')
const small = oneOf(0, 1, 2, 3)
const not = oneOf('', '', '', 'NOT ')
const centre = oneOf('0, 179', '1, -179.5', '0, 180', '89, 0', '91, 0')
const ofItem = fc.oneof(
  spelled('i.sku = ', tag),
  spelled('i.qty', sign, small),
  spelled('i', sign, tag),
  oneOf('i.sku IS NULL', 'i.qty > x', 'i.sku IN tags', "ANY i IN i.parts SATISFIES (i = 'a')", 'x = 1', 'TRUE'),
)
const predicate = fc.oneof(
  spelled(tag, ' ', not, 'IN tags'),
  spelled('ANY i IN ', oneOf('items', 'tags'), ' SATISFIES (', not, ofItem, ')'),
  spelled('ANY i IN items SATISFIES (', ofItem, oneOf(' AND ', ' OR '), ofItem, ')'),
  spelled('t ', not, "CONTAINS '", oneOf('a', 'B', 'é', 'a b', 'b e a', ''), "'"),
  spelled('t ', not, "ILIKE '", oneOf('a%', 'A', 'a b%', '%B', 'σ', '_', '%'), "'"),
  spelled(oneOf('LOWER(t)', 'UPPER(t)', "COALESCE(t, 'a')"), sign, oneOf("'a'", "'A'", "'a b'")),
  spelled(oneOf('ABS(x)', 'ROUND(x)', 'FLOOR(x)', 'LENGTH(tags)', 'x % 2', 'x'), sign, small),
  spelled(oneOf('ABS(x)', 'LOWER(t)', 'tags', 'DISTANCE(lat, lon, 0, 179)'), ' IS ', not, 'NULL'),
  spelled("SIMILARITY(t, 'a b')", sign, oneOf(0, 0.3, 1)),
  spelled('DISTANCE(lat, lon, ', centre, ')', sign, oneOf(0, 2e5, 6e5)),
  spelled(oneOf(2e5, 3e7), sign, 'DISTANCE(', centre, ', lat, lon)'),
)
const joined = (part) => spelled(not, '(', part, oneOf(' AND ', ' AND ', ' OR '), part, ')')
const anyFilter = fc
  .oneof(predicate, joined(predicate), joined(fc.oneof(predicate, joined(predicate))))
  .map((text) => parseFilter(text))
const someFilters = (length) => fc.array(anyFilter, { minLength: length, maxLength: length })

const element = oneOf('a', 'b', 'c', 1, true, null, ['a'])
const list = (of) => fc.oneof({ arbitrary: fc.array(of, { maxLength: 3 }), weight: 5 }, oneOf('a', undefined))
const EVENTS = fc.sample(
  fc.record({
    tags: list(element),
    items: list(fc.oneof(element, fc.record({ sku: element, qty: small, parts: list(element) }))),
    t: oneOf('a', 'A', 'a b', 'B, a: É', 'ab', 'b', 'ς', '', 1, ['a'], undefined),
    x: oneOf(-2.5, -1, -0, 0.5, 1, 2, 3, Infinity, '1', undefined),
    lat: oneOf(0, 0, 1, 4, 88, 90, 91, '0', undefined),
    lon: oneOf(179, 180, -180, -179, 175, 0, 181, undefined),
  }),
  { seed: 1, numRuns: 250 },
)

describe('reasoning about arrays, words, functions and places', () => {
  it('never claims a cover wrongly', () => {
    let claims = 0
    check(8, someFilters(80), (filters) => {
      const all = filters.map((filter) => ({ cover: new Cover(filter), hits: EVENTS.filter((e) => filter.matches(e)) }))
      for (const { cover: wide } of all) {
        for (const { cover, hits } of all) {
          if (hits.length === 0 || wide.filter.text === cover.filter.text || !wide.covers(cover)) continue
          claims++
          const missed = hits.find((data) => !wide.filter.matches(data))
          if (missed) expect.fail(`${wide.filter.text} ⊉ ${cover.filter.text} at ${JSON.stringify(missed)}`)
        }
      }
    })
    expect(claims).to.be.above(300)
  })

  it('merges into filters that parse, and match all that their members do', () => {
    check(150, someFilters(6), oneOf(1, 2, 4), oneOf(60, 200, 4096), (filters, maxFilters, maxBytes) => {
      const sent = mergedFrom(filters, maxFilters, maxBytes)
      const dropped = EVENTS.filter((data) => !passes(sent, data) && passes(filters, data))
      expect(dropped).to.eql([])
    })
  })

  it('finds by its index what a scan finds', () => {
    check(5, someFilters(150), (filters) => {
      const matcher = createMatcher()
      filters.forEach((filter, id) => matcher.add(filter, id))
      for (const data of EVENTS) {
        const expected = filters.flatMap((filter, id) => (filter.matches(data) ? id : []))
        expect(found(matcher, data).join()).to.equal(expected.join())
      }
    })
  })

  it('rules out no cell or block that holds a match', () => {
    const number = (...intervals) => ({ type: 'number', intervals })
    const attributes = { lat: number(0, 2, 89), lon: number(-179, 0, 178, 180), t: 'string', tags: 'string' }
    const schema = schemaOf({ name: 'test', attributes, indices: [['lat', 'lon'], ['t'], ['tags']] })
    const blocks = EVENTS.map((data) => ({ data, ranges: rangesOf(schema.attributes, [data]) }))
    let planned = 0
    check(800, anyFilter, (filter) => {
      const { index, cells } = planFilter(filter, schema)
      const hits = blocks.filter(({ data }) => filter.matches(data))
      planned += index ? hits.length : 0
      const isPlanned = (data) => (index ? cells.includes(index.cellOf(data)) : cells.length > 0)
      return hits.every(({ data, ranges }) => isPlanned(data) && mayMatchWithin(filter, ranges))
    })
    expect(planned).to.be.above(300)
  })

  for (const [wide, narrow] of [
    ["'a' IN tags", "'a' IN tags AND 'b' IN tags"],
    ["'a' IN tags OR 'b' IN tags", "ANY t IN tags SATISFIES (t = 'b') AND x = 1"],
    ["t CONTAINS 'CAFE'", "t CONTAINS 'open café'"],
    ["(t CONTAINS 'car' OR t CONTAINS 'auto') AND t CONTAINS 'red'", "t CONTAINS 'red car'"],
    ['ANY j IN items SATISFIES (j.qty > 1)', "ANY i IN items SATISFIES (i.sku = 'a' AND i.qty > 2)"],
    ['ANY i IN a SATISFIES (i.x = 1 AND i.y > 1)', 'ANY i IN a SATISFIES (i.x = 1 AND i.y > 2)'],
    ['ANY i IN a SATISFIES (i.x = 1) AND ANY i IN a SATISFIES (i.y = 1)', 'ANY i IN a SATISFIES (i.x = 1 AND i.y = 1)'],
    ["t ILIKE 'a%'", "t ILIKE 'Ab%c'"],
    ["SIMILARITY(t, 'Hualian') > 0.4", "SIMILARITY(t, 'Hualian') >= 0.5"],
    ['ABS(x) < 5', 'NOT ABS(x) >= 3'],
    ['x % 10 < 5', 'x % 10 = 3'],
    ['DISTANCE(lat, lon, 52.5, 13.4) < 5000', '2000 >= DISTANCE(52.52, 13.41, lat, lon)'],
    ['DISTANCE(lat, lon, 0, 179.9) < 50000', 'DISTANCE(lat, lon, 0, -179.9) < 20000'],
    ['DISTANCE(lat, lon, 89.9, 0) < 50000', 'DISTANCE(lat, lon, 89.9, 180) < 20000'],
    ['DISTANCE(lat, lon, 0, 0) > 50000', 'DISTANCE(lat, lon, 10, 10) < 20000'],
    ['lat > 52 AND lon < 14', 'DISTANCE(lat, lon, 52.5, 13.4) < 5000'],
  ]) {
    it(`sees that ${wide} covers ${narrow}, and not the reverse`, () => {
      const [first, second] = [parseFilter(wide), parseFilter(narrow)]
      expect([covers(first, second), covers(second, first)]).to.eql([true, false])
    })
  }

  it('lets no ANY that can run out of steps cover another', () => {
    const [wide, narrow] = ["i IN b OR i = 'a'", "i = 'a'"].map((test) => parseFilter(`ANY i IN a SATISFIES (${test})`))
    const length = 10 * Math.ceil(Math.sqrt(LIMITS.anySteps))
    const data = { a: [...times(length, () => 1), 'a'], b: times(length, () => 2) }
    expect([wide.matches(data), narrow.matches(data), covers(wide, narrow)]).to.eql([false, true, false])
  })

  it('merges elements of an array that has the name of its own variable', () => {
    const sent = mergedFrom([parseFilter('1 IN e'), parseFilter('2 IN e')], 1, 200)
    expect([1, 2, 3].map((each) => passes(sent, { e: [each] }))).to.eql([true, true, false])
  })

  it('does not repeat a long name for each of many words', () => {
    const text = `${'n'.repeat(30_000)} CONTAINS '${times(5000, String).join(' ')}'`
    expect(new Cover(parseFilter(text)).box).to.eql([])
  })

  it('passes over blocks that hold no text or no array, or lie outside a circle', () => {
    const { attributes } = schemaOf({ name: 'test', attributes: { a: 'number', b: 'number' } })
    const ranges = rangesOf(attributes, [{ a: 52, b: 13 }])
    const texts = ["a CONTAINS 'x'", '52 IN a', 'DISTANCE(a, b, 52, 14) < 5e4', 'DISTANCE(a, b, 52, 14) < 7e4']
    expect(texts.map((text) => mayMatchWithin(parseFilter(text), ranges))).to.eql([false, false, false, true])
  })
})

describe('merging past the bound', () => {
  const town = (at) => ({ lat: ((at * 37) % 120) - 60, lon: ((at * 131) % 360) - 180 })
  const word = (at) => at.toString(26).replace(/./g, (digit) => `${digit}q`)
  for (const [kind, textOf, eventOf, count = 300] of [
    ['tags', (at) => `'t${at}' IN tags`, (at) => ({ tags: ['x', `t${at}`] })],
    ['elements', (at) => `ANY i IN a SATISFIES (i.k = ${at} AND i.n > 1)`, (at) => ({ a: [{ k: at, n: 2 }] })],
    ['words', (at) => `t CONTAINS 'earthquake w${at}'`, (at) => ({ t: `Earthquake at W${at}` })],
    ['names in any case', (at) => `t ILIKE 'N${at}'`, (at) => ({ t: `n${at}` })],
    ['likenesses', (at) => `SIMILARITY(t, '${word(at)}') > 0.95`, (at) => ({ t: word(at) }), 100],
    ['circles', (at) => `DISTANCE(lat, lon, ${town(at).lat}, ${town(at).lon}) < 5000`, town, 100],
  ]) {
    it(`keeps ${kind} selective`, () => {
      const members = times(count, (at) => parseFilter(textOf(2 * at)))
      const sent = mergedFrom(members, 16, 16_384)
      expect(times(count, (at) => eventOf(2 * at)).filter((data) => !passes(sent, data))).to.eql([])
      const unwanted = times(count, (at) => eventOf(2 * at + 1)).filter((data) => passes(sent, data))
      expect(unwanted.length).to.be.at.most(count / 10)
    })
  }
})

describe('the matcher, on arrays, words, functions and places', () => {
  /** How many of the filters had to be run for the event. */
  function runsFor(texts, data) {
    const matcher = createMatcher()
    const filters = texts.map((text) => parseFilter(text))
    filters.forEach((filter, id) => matcher.add(filter, id))
    let runs = 0
    const ids = found(matcher, data, (filter) => ++runs > 0 && filter.matches(data))
    expect(ids)
      .to.eql(filters.flatMap((filter, id) => (filter.matches(data) ? id : [])))
      .and.not.to.eql([])
    return runs
  }

  const data = { tags: [7], t: 'Car W7', n: 'N7', x: -7, items: [{ k: 7, n: 2 }], lat: 7, lon: 7, k: 1 }
  for (const [textOf, runs] of [
    [(at) => `${at} IN tags AND k = 1`, 0],
    [(at) => `(t CONTAINS 'car' OR t CONTAINS 'auto') AND t CONTAINS 'w${at}'`, 0],
    [(at) => `LOWER(n) = 'n${at}'`, 0],
    [(at) => `n ILIKE 'n${at}'`, 0],
    [(at) => `ABS(x) BETWEEN ${at} AND ${at + 0.5}`, 0],
    [(at) => `ANY i IN items SATISFIES (i.k = ${at})`, 0],
    [(at) => `ANY i IN items SATISFIES (i.k = ${at} AND i.n > 1)`, 1],
    [(at) => `k BETWEEN 0 AND 5 AND DISTANCE(lat, lon, 7, ${at}) < 5000`, 1],
  ]) {
    it(`runs ${runs} of 100 filters like ${textOf(7)}`, () => {
      expect(runsFor(times(100, textOf), data)).to.equal(runs)
      expect(lookUpOf(parseFilter(textOf(7)))).to.equal(runs === 0 ? 'exact' : 'partial')
    })
  }

  it('looks up even one filter of many words', () => {
    expect(runsFor([times(50, (at) => `t CONTAINS 'w${at}'`).join(' OR ')], data)).to.equal(0)
  })

  it('goes through an array for 64 paths at most, and leaves the rest to its caller', () => {
    const texts = times(100, (at) => `ANY i IN items SATISFIES (i.k${at} = 1)`)
    expect(runsFor(texts, { items: [{ k0: 1, k99: 1 }] })).to.equal(36)
  })

  it('reads a text once, however many shelves ask for its words', () => {
    const matcher = createMatcher()
    for (let at = 0; at < 100; at++) matcher.add(parseFilter(`t CONTAINS 'w${at % 10} v${at}'`), at)
    let reads = 0
    const text = times(100, (at) => `w${at} v${at}`).join(' ')
    const counting = Object.defineProperty({}, 't', { get: () => ++reads && text })
    expect([found(matcher, counting).length, reads]).to.eql([100, 1])
  })
})

function found(matcher, data, test) {
  const ids = []
  matcher.match(data, (id) => ids.push(id), undefined, test)
  return ids.sort((a, b) => a - b)
}

/** As the parent reads them. */
function mergedFrom(members, maxFilters, maxBytes) {
  const set = new CoverSet(maxFilters, maxBytes)
  for (const member of members) set.add(member)
  return set.takeChanges().added.map(({ text }) => parseFilter(text))
}

function passes(filters, data) {
  return filters.some((filter) => filter.matches(data))
}
