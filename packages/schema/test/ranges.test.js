import { expect } from 'chai'
import fc from 'fast-check'
import { joinRanges, loadSchema, mayMatchWithin, parseFilter, rangesOf } from '../dist/index.js'
import { anyEvent, anyFilter, check } from './support/arbitraries.js'

const NAMES = ['a', 'b', 'c.d', '"e f"[1]']

function declare(names) {
  const attributes = Object.fromEntries(names.map((name) => [name, { type: 'number' }]))
  return loadSchema(JSON.stringify({ name: 'test', attributes })).attributes
}

/** Each batch comes with the names that were declared when it was added. */
function storedRanges(batches) {
  const ranges = batches.map(([names, events]) => rangesOf(declare(names), events)).reduce(joinRanges)
  return JSON.parse(JSON.stringify(ranges))
}

const mayMatch = (text, ...values) =>
  mayMatchWithin(parseFilter(text), storedRanges(values.map((a) => [['a'], [{ a }]])))

describe('the ranges of a set of events', () => {
  it('never rule out a filter that one of them matches, whatever was declared', () => {
    const batch = fc.tuple(fc.subarray(NAMES, { minLength: 2 }), fc.array(anyEvent, { maxLength: 2 }))
    const filters = fc.array(anyFilter, { minLength: 20, maxLength: 20 })
    let ruledOut = 0
    check(250, fc.array(batch, { minLength: 1, maxLength: 3 }), filters, (batches, sources) => {
      const ranges = storedRanges(batches)
      for (const { text, on } of sources) {
        if (mayMatchWithin(parseFilter(text), ranges)) continue
        ruledOut++
        expect(batches.flatMap(([, events]) => events).filter(on), text).to.eql([])
      }
    })
    expect(ruledOut).to.be.above(500)
  })

  it('hold texts that are longer than what is kept of them', () => {
    const ending = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '\uffff'), maxLength: 4 })
    const text = fc.tuple(fc.constantFrom('x', '\uffff'), ending).map(([start, end]) => start.repeat(29) + end)
    check(300, fc.array(text, { minLength: 1, maxLength: 4 }), (texts) => {
      for (const each of texts) expect(mayMatch(`a = '${each}'`, ...texts)).to.equal(true)
    })
  })

  it('hold numbers that JSON cannot write', () => {
    expect(mayMatch(`a > ${Number.MAX_VALUE}`, Infinity)).to.equal(true)
    expect(mayMatch(`a < ${-Number.MAX_VALUE}`, -Infinity)).to.equal(true)
  })

  it('rule out what lies just outside them', () => {
    const [early, late] = ['2026-01-01T00:00:00.000Z', '2026-01-02T00:00:00.000Z']
    expect(['a < 3', 'a > 7', 'a IS NULL', "a = '5'", 'a > 7 AND b = 1'].filter((text) => mayMatch(text, 3, 7))).to.eql(
      [],
    )
    expect([`a < '${early}'`, `a > '${late}'`, "a LIKE '2025%'"].filter((text) => mayMatch(text, early, late))).to.eql(
      [],
    )
  })

  it('stay small, however many and long the attributes are', () => {
    const names = Array.from({ length: 100 }, (_, at) => `${'n'.repeat(at)}x`)
    const event = Object.fromEntries(names.map((name) => [name, 'v'.repeat(1000)]))
    expect(JSON.stringify(storedRanges([[names, [event]]])).length).to.be.below(4096)
  })
})
