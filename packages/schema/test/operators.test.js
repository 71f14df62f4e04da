import { expect } from 'chai'
import fc from 'fast-check'
import { compileValue } from '../dist/filter/compile.js'
import { distance } from '../dist/filter/distance.js'
import { Parser } from '../dist/filter/parser.js'
import { print } from '../dist/filter/print.js'
import { mapChildren } from '../dist/filter/syntax.js'
import { FilterError, LIMITS, parseFilter } from '../dist/index.js'
import { foldCase, lowerCase, upperCase } from '../dist/text/characters.js'
import { wordsOf } from '../dist/text/words.js'
import { check } from './support/arbitraries.js'
import { FUNCTIONS } from './support/functions.js'
import { EXAMPLES } from './support/operator-examples.js'

const valueOf = (text, data = {}) => compileValue(new Parser(`(${text}) IS NULL`, {}).whole().subject)(data) ?? null

describe('the operators of filters', () => {
  it('give the values of the examples', () => {
    for (const [text, value, data] of EXAMPLES) expect(valueOf(text, data), text).to.equal(value)
  })

  it('count the work on a literal text in their cost', () => {
    const long = `'${'a '.repeat(5000)}'`
    for (const text of [
      `${long} CONTAINS 'b'`,
      `COALESCE(a, ${long}) ILIKE 'b'`,
      `SIMILARITY(a, LOWER(${long})) > 0`,
    ]) {
      expect(parseFilter(text).cost).to.be.above(10_000)
    }
  })

  it('show how to write an operator that other dialects call as a function', () => {
    expect(() => parseFilter("'a' = ANY(tags)")).to.throw(FilterError, "write 'a' IN tags")
    expect(() => parseFilter("contains(title, 'a')")).to.throw(FilterError, "write title CONTAINS 'word'")
  })

  it('reserve no word', () => {
    for (const name of ['any', 'contains', 'ilike', 'satisfies', 'lower', 'distance', 'ANY']) {
      const text = `${name} IN (1) AND ${name} NOT IN (2) AND x.${name} IS NULL AND 1 = ${name} AND NOT ${name} MATCHES 'a'`
      expect(parseFilter(text).text).to.equal(text)
      expect(parseFilter(text).matches({ [name]: 1 })).to.equal(true)
    }
  })

  it('read a name whose letters this engine does not know yet', () => {
    expect(parseFilter('a\u{50000} = 1').matches({ 'a\u{50000}': 1 })).to.equal(true)
  })

  it('measure distances to a micrometre of what vectors give, and to a metre near the antipode', () => {
    const degrees = (most) =>
      fc.oneof(
        fc.double({ min: -most, max: most, noNaN: true }),
        fc.integer({ min: -most * 1e4, max: most * 1e4 }).map((n) => n / 1e4),
      )
    check(2000, degrees(90), degrees(180), degrees(90), degrees(180), (...place) => {
      const metres = FUNCTIONS.DISTANCE(...place)
      expect(distance(...place)).to.be.closeTo(metres, metres < 19_900_000 ? 1e-6 : 1)
    })
  })
})

describe('case, accents and words', () => {
  /** Latin to Arabic, kana, some Hangul, and Deseret. None of it has changed since Unicode 15, but for three capitals. */
  const characters = [
    [0, 0x19a],
    [0x265, 0x6ff],
    [0x1e00, 0x1fff],
    [0x3040, 0x30ff],
    [0xac00, 0xad00],
    [0x10400, 0x1044f],
  ].flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => String.fromCodePoint(from + at)))

  it('change case as the engine does, where that is one character to one', () => {
    const differs = (ours, engine) => [...engine].length === 1 && ours !== engine
    expect(
      characters.filter(
        (one) => differs(lowerCase(one), one.toLowerCase()) || differs(upperCase(one), one.toUpperCase()),
      ),
    ).to.eql([])
    expect(characters.filter((one) => [...foldCase(one)].length !== 1)).to.eql([])
  })

  it('find the same words in composed and decomposed text, and in either case', () => {
    const differs = (text) => {
      const words = String(wordsOf(text))
      const others = [text.normalize('NFD'), text.normalize('NFC'), upperCase(text), lowerCase(text), words]
      return others.some((other) => String(wordsOf(other)) !== words)
    }
    expect(characters.filter((one) => differs(`x${one}y`))).to.eql([])
  })

  it("ask nothing of the engine's tables", () => {
    const asked = []
    const originals = ['toLowerCase', 'toUpperCase', 'normalize'].map((name) => [name, String.prototype[name]])
    const filter = parseFilter(
      "LOWER(a) <> UPPER(a) AND a ILIKE 'é%' AND a CONTAINS 'ΟΔΌΣ' AND SIMILARITY(a, 'Été') > 0",
    )
    for (const [name, original] of originals) {
      String.prototype[name] = function (...args) {
        if (/[^\0-\x7f]/.test(this)) asked.push(name)
        return original.apply(this, args)
      }
    }
    try {
      expect(filter.matches({ a: 'Été οδος' })).to.equal(true)
    } finally {
      for (const [name, original] of originals) String.prototype[name] = original
    }
    expect(asked).to.eql([])
  })
})

describe('ANY', () => {
  const numbers = (length, from = 0) => Array.from({ length }, (_, at) => from + at)
  const PAIRS = 'ANY x IN a SATISFIES (ANY y IN b SATISFIES (x = y))'

  it('reads an array of any length once', () => {
    const data = { least: 0, most: 2, a: [...numbers(200_000).map(() => ({ b: [0] })), { b: [1] }] }
    expect(valueOf('ANY x IN a SATISFIES (ANY y IN x.b SATISFIES (y * most > least))', data)).to.equal(true)
    expect(valueOf('ANY x IN a SATISFIES (x.b[0] - 1 BETWEEN least AND most)', data)).to.equal(true)
  })

  it('is unknown past its limit if it reads something again for each element', () => {
    const long = 'word '.repeat(50_000)
    for (const text of [
      PAIRS,
      'ANY x IN a SATISFIES (x IN b)',
      "ANY x IN a SATISFIES (long CONTAINS 'other')",
      'ANY x IN a SATISFIES (long < same)',
      'ANY x IN a SATISFIES (LENGTH(COALESCE(x.y, long)) < 0)',
      "ANY w IN wrapped SATISFIES (ANY x IN w.a SATISFIES (w.long ILIKE 'x'))",
    ]) {
      const dataOf = (a, long) => ({ a, b: numbers(a.length, -a.length), long, same: long, wrapped: [{ a, long }] })
      expect(valueOf(text, dataOf(numbers(50_000), long)), text).to.equal(null)
      expect(valueOf(text, dataOf(numbers(300), 'word')), text).to.equal(false)
    }
  })

  it('starts each event with all of its steps', () => {
    const filter = parseFilter(PAIRS)
    const events = [50_000, 300, 300, 300, 300, 300].map((length) => ({
      a: numbers(length),
      b: numbers(length, length - 1),
    }))
    expect(events.map((data) => filter.matches(data))).to.eql([false, true, true, true, true, true])
  })

  it('declares a cost that covers its reads', () => {
    for (const text of ['ANY x IN a SATISFIES (x < 0)', PAIRS, `ANY z IN a SATISFIES (${PAIRS})`]) {
      const filter = parseFilter(text)
      for (const length of [1, 30, 100, 700]) {
        let reads = 0
        const counted = (value) => new Proxy(Array(length).fill(value), { get: (array, key) => (reads++, array[key]) })
        filter.matches({ a: counted(0), b: counted(1) })
        expect(filter.cost + filter.scanCost * (4 * length + 13), `${text} on ${length}`).to.be.above(reads)
      }
    }
  })

  it('declares a cost for each element that grows with the texts which it compares', () => {
    const long = `'${'a'.repeat(16_000)}'`
    for (const test of [
      `b < ${long}`,
      `${long} = ${long}`,
      `b BETWEEN 'a' AND COALESCE(c, ${long})`,
      `b IN (1, ${long})`,
    ])
      expect(parseFilter(`ANY x IN a SATISFIES (${test})`).scanCost).to.be.above(500)
  })

  it('has a limit on its depth', () => {
    const nest = (depth) => `${'ANY x IN x SATISFIES ('.repeat(depth)}x = 1${')'.repeat(depth)}`
    expect(parseFilter(nest(LIMITS.anyDepth)).matches({ x: [[[[1]]]] })).to.equal(true)
    expect(() => parseFilter(nest(LIMITS.anyDepth + 1))).to.throw(FilterError, 'anyDepth')
  })

  it('renames its variable rather than hide an attribute that a rewrite brings in', () => {
    const x = parseFilter('x').root
    const rewrite = (node) => (node.kind === 'attribute' && node.spelling === 'b' ? x : mapChildren(node, rewrite))
    const { root } = parseFilter('ANY x IN a SATISFIES (x > b AND x_ AND ANY x IN x SATISFIES (x))')
    expect(print(rewrite(root))).to.equal('ANY x__ IN a SATISFIES (x__ > x AND x_ AND ANY x IN x__ SATISFIES (x))')
  })
})
