import { expect } from 'chai'
import fc from 'fast-check'
import {
  CoverSet,
  filterCovering,
  filterCovers as covers,
  createMatcher,
  parseFilter,
  utf8Length,
} from '../dist/index.js'
import { anyEvent, anyFilter, check, someEvents } from './support/arbitraries.js'

const times = (length, make) => Array.from({ length }, (_, at) => make(at))
const textsOf = (filters) => filters.map(({ text }) => text).sort()

function expectExact(matcher, held, data) {
  const found = []
  matcher.match(data, (id) => found.push(id))
  const expected = held.filter(({ on }) => on(data)).map(({ id }) => id)
  expect(found.sort().join()).to.equal(expected.sort().join())
}

describe('the matcher', () => {
  it('visits what brute force finds, once each, through adds and removes', () => {
    const filters = fc.array(anyFilter, { minLength: 120, maxLength: 120 })
    check(25, filters, someEvents, (sources, events) => {
      const matcher = createMatcher()
      const pairs = sources.map((source, id) => ({ id, filter: parseFilter(source.text), on: source.on }))
      let held = []
      for (const [from, to] of [
        [0, 5],
        [0, 80],
        [30, 120],
        [100, 120],
        [10, 120],
        [0, 3],
        [0, 0],
      ]) {
        const next = pairs.slice(from, to)
        for (const { filter, id } of next) matcher.add(filter, id)
        for (const pair of held) if (!next.includes(pair)) matcher.remove(parseFilter(pair.filter.text), pair.id)
        held = next
        expect(matcher.size).to.equal(held.length)
        for (const data of events) {
          expectExact(matcher, held, data)
        }
      }
    })
  })

  it('is exact on the ends of open and closed ranges, as its trees grow', () => {
    const matcher = createMatcher()
    const held = []
    const signs = { '<': (x, y) => x < y, '<=': (x, y) => x <= y, '>': (x, y) => x > y, '>=': (x, y) => x >= y }
    const sign = fc.constantFrom(...Object.keys(signs))
    const whole = fc.integer({ min: -20, max: 20 })
    const coordinate = fc.oneof({ arbitrary: whole, weight: 9 }, fc.constantFrom(Infinity, -Infinity))
    const points = fc.sample(fc.record({ x: coordinate, y: coordinate, k: fc.nat(1) }), { seed: 1, numRuns: 150 })
    const shapes = fc.sample(fc.tuple(sign, whole, sign, whole, fc.nat(3)), { seed: 1, numRuns: 3000 })
    for (const [id, [s, x, t, y, shape]] of shapes.entries()) {
      const more = ['', ` AND y ${t} ${y}`, ` AND x ${t} ${y}`, ` AND y ${t} ${y} AND k = 1`][shape]
      const rest = (data) => shape === 0 || (signs[t](shape === 2 ? data.x : data.y, y) && (shape < 3 || data.k === 1))
      matcher.add(parseFilter(`x ${s} ${x}${more}`), id)
      held.push({ id, on: (data) => signs[s](data.x, x) && rest(data) })
      const data = points[id / 20]
      if (data) expectExact(matcher, held, data)
    }
  })

  it('finds a filter each time that the others come and go', () => {
    const matcher = createMatcher()
    const others = times(20, (n) => parseFilter(`b = ${n}`))
    matcher.add(parseFilter('a = 1'), 'stays')
    const found = []
    for (let round = 0; round < 3; round++) {
      for (const other of others) matcher.add(other, 'other')
      matcher.match({ a: 1 }, (value) => found.push(value))
      for (const other of others) matcher.remove(other, 'other')
    }
    expect(found).to.eql(['stays', 'stays', 'stays'])
  })

  it('runs a filter once for all its values', () => {
    const matcher = createMatcher()
    for (let value = 0; value < 20; value++) matcher.add(parseFilter('a > 0'), value)
    let [reads, visits] = [0, 0]
    const data = Object.defineProperty({}, 'a', { get: () => ++reads })
    matcher.match(data, () => visits++)
    expect([reads, visits, matcher.size]).to.eql([1, 20, 20])
  })
})

describe('covering', () => {
  it('is never claimed wrongly', () => {
    const events = fc.sample(anyEvent, { seed: 1, numRuns: 400 })
    let claims = 0
    check(40, fc.array(anyFilter, { minLength: 40, maxLength: 40 }), (sources) => {
      const all = sources.map(({ text, on }) => ({
        filter: parseFilter(text),
        hits: events.map((data) => on(data) === true),
      }))
      for (const wide of all) {
        for (const narrow of all) {
          if (wide === narrow || !narrow.hits.includes(true) || !covers(wide.filter, narrow.filter)) continue
          claims++
          if (narrow.hits.some((hit, at) => hit && !wide.hits[at]))
            expect.fail(`${wide.filter.text} ⊉ ${narrow.filter.text}`)
        }
      }
    })
    expect(claims).to.be.above(500)
  })

  for (const [wide, narrow] of [
    ['a >= 1', "a > 1 AND b = 'x'"],
    ["a IN ('x', 'y') AND b < 9", "b BETWEEN 1 AND 2 AND 'x' = a"],
    ['a = 1 OR b = 2', 'NOT (b IS NULL OR NOT b = 2)'],
    ["t MATCHES 'plant/#'", "t MATCHES 'plant/+/temp'"],
    ["a LIKE 'x%'", "a LIKE 'xy%z'"],
    ['a + b > 1', 'c = 1 AND a + b > 1'],
  ]) {
    it(`sees that ${wide} covers ${narrow}, and not the reverse`, () => {
      const [first, second] = [parseFilter(wide), parseFilter(narrow)]
      expect([covers(first, second), covers(second, first)]).to.eql([true, false])
    })
  }
})

describe('a large matcher', () => {
  it('stays exact while it renews its shelves, and picks each value without running every filter', () => {
    const matcher = createMatcher()
    const filters = times(9000, (at) => parseFilter(`a BETWEEN ${at} AND ${at + 2} AND a * 1 >= 0`))
    const kept = new Set(filters.keys())
    filters.forEach((filter, at) => matcher.add(filter, at % 2))
    for (let at = 0; at < 7000; at++) {
      const gone = (at * 7) % filters.length
      matcher.remove(filters[gone], gone % 2)
      kept.delete(gone)
      const a = (at * 13) % filters.length
      const owed = [a - 2, a - 1, a].filter((each) => kept.has(each)).map((each) => each % 2)
      const [matched, picked] = [[], []]
      matcher.match({ a }, (value) => matched.push(value))
      matcher.match(
        { a },
        (value) => picked.push(value),
        (value) => picked.includes(value),
      )
      expect([matched.sort(), picked.sort()]).to.eql([owed.sort(), [...new Set(owed)]])
    }
  })
})

describe('a cover set', () => {
  it('holds back covered members, and exposes them when their cover leaves', () => {
    const set = new CoverSet(8, 1000)
    const [wide, narrow] = [parseFilter('a > 1'), parseFilter('a > 2')]
    for (const filter of [narrow, wide, wide]) set.add(filter)
    expect(set.takeChanges()).to.eql({ added: [wide], removed: [] })
    set.remove(wide)
    expect(set.takeChanges()).to.eql({ added: [], removed: [] })
    set.remove(wide)
    expect(set.takeChanges()).to.eql({ added: [narrow], removed: [wide] })
  })

  it('covers every member within its bounds, and its changes add up to it', () => {
    const filters = fc.array(anyFilter, { minLength: 24, maxLength: 24 })
    const steps = fc.array(fc.tuple(fc.nat(23), fc.nat(2), fc.boolean()), { minLength: 80, maxLength: 80 })
    const bounds = fc.tuple(fc.constantFrom(1, 2, 6, 50), fc.constantFrom(0, 40, 700, 65_536))
    check(80, filters, steps, bounds, someEvents, (sources, steps, [maxFilters, maxBytes], events) => {
      const set = new CoverSet(maxFilters, maxBytes)
      const parent = new Map()
      const members = []
      const sync = () => {
        const { added, removed } = set.takeChanges()
        for (const { text } of removed) expect(parent.delete(text)).to.equal(true)
        for (const { text } of added) parent.set(text, parseFilter(text))
        expect([...parent.keys()].sort()).to.eql(textsOf(set.current()))
        expect(parent.size).to.be.at.most(maxFilters)
        expect(utf8Length([...parent.keys()].join(''))).to.be.at.most(maxBytes)
        const dropped = events.filter((data) => ![...parent.values()].some((filter) => filter.matches(data)))
        expect(dropped.filter((data) => members.some(({ on }) => on(data)))).to.eql([])
      }
      for (const [which, action, shouldSync] of steps) {
        if (action > 0) {
          members.push(sources[which])
          set.add(parseFilter(sources[which].text))
        } else for (const { text } of members.splice(which % members.length, 1)) set.remove(parseFilter(text))
        if (shouldSync) sync()
      }
      for (const { text } of members.splice(0)) set.remove(parseFilter(text))
      sync()
      expect(parent.size).to.equal(0)
    })
  })

  it('sends exactly the members that no other covers, however many there are', () => {
    const shape = fc.record({ k: fc.nat(40), low: fc.nat(30), width: fc.nat(5) })
    const all = fc.sample(shape, { seed: 1, numRuns: 500 }).map(({ k, low, width }) => {
      const equality = k === 0 ? '' : k < 4 ? `k IN (${k + 4}, 8) AND ` : `k = ${k} AND `
      return { k, low, high: low + width, filter: parseFilter(`${equality}x BETWEEN ${low} AND ${low + width}`) }
    })
    const holds = (a, b) =>
      a.low <= b.low && b.high <= a.high && (a.k === 0 || a.k === b.k || (a.k < 4 && [a.k + 4, 8].includes(b.k)))
    const set = new CoverSet(1000, 1e6)
    for (const { filter } of all) set.add(filter)
    while (all.length > 0) {
      set.takeChanges()
      const tops = all.filter((b) => !all.some((a) => holds(a, b) && !holds(b, a)))
      const before = textsOf(set.current())
      expect(before).to.eql([...new Set(textsOf(tops.map(({ filter }) => filter)))])
      for (const { filter } of all.splice(0, 50)) set.remove(filter)
      expect(textsOf(set.current())).to.eql(before)
    }
  })

  it('merges tightly, and narrows again as members leave', () => {
    const set = new CoverSet(16, 16_384)
    const pairs = times(10, (origin) =>
      times(40, (to) => ({ origin: `o${origin}`, to: `d${(to * 7 + origin) % 100}` })),
    ).flat()
    const members = pairs.map((pair) => parseFilter('origin = :origin AND to = :to', pair))
    for (const member of members) set.add(member)
    set.takeChanges()
    const everyPair = times(1000, (at) => ({ origin: `o${at % 10}`, to: `d${Math.floor(at / 10)}` }))
    const passed = everyPair.filter((data) => set.current().some((filter) => filter.matches(data)))
    expect(passed.length).to.be.within(400, 440)
    for (const member of members.splice(16)) {
      set.remove(member)
      set.takeChanges()
    }
    expect(textsOf(set.current())).to.eql(textsOf(members))
  })

  it('narrows a large set slice by slice, and covers the members that come and go meanwhile', () => {
    const set = new CoverSet(64, 16_384)
    const [wide, late] = [parseFilter('a >= 0'), parseFilter('a = -1')]
    const members = times(5000, (at) => parseFilter(`a = ${at}`))
    const passes = (a) => set.current().some((filter) => filter.matches({ a }))
    for (const member of [wide, ...members]) {
      set.add(member)
      set.takeChanges()
    }
    set.remove(wide)
    expect([set.narrow(), set.takeChanges(), passes(9000)]).to.eql([false, { added: [], removed: [] }, true])

    set.add(late)
    set.add(members[0])
    set.remove(members[0])
    while (!set.narrow());
    expect(set.takeChanges().removed).to.include(wide)
    expect([times(5001, (at) => at - 1).every(passes), passes(9000), set.isNarrowing]).to.eql([true, false, false])
  })

  it('gives one filter for many', () => {
    const members = times(200, (at) => parseFilter(at % 2 ? `a = ${at} OR c` : `b = 'x${at}' AND a > 0`))
    const covering = parseFilter(filterCovering(members).text)
    const wanted = times(200, (at) => (at % 2 ? { a: at } : { a: 1000, b: `x${at}` }))
    expect(wanted.every((data) => covering.matches(data))).to.equal(true)
    expect(filterCovering([parseFilter('a = 1'), parseFilter('b = 1')]).matches({ a: 2, b: 2 })).to.equal(false)
  })

  it('follows thousands of nested members as the widest leaves again and again', () => {
    const set = new CoverSet(64, 16_384)
    const members = times(3000, (at) => parseFilter(`a >= ${at}`))
    for (const member of members) set.add(member)
    for (const member of members) {
      expect(set.takeChanges().added[0]).to.equal(member)
      set.remove(member)
    }
  })
})
