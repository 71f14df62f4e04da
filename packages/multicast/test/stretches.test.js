import { expect } from 'chai'
import fc from 'fast-check'
import { check } from '../../schema/test/support/arbitraries.js'
import { Summary } from '../dist/log/summary.js'
import { placeOf } from '../dist/model/place.js'

const headersOf = (batches) =>
  batches.map(([run, timeMs], first) => ({ publisher: 'p', run: `${run}`.padStart(16, '0'), first, timeMs }))

function stretchesOf(headers) {
  const summary = new Summary()
  for (const header of headers) summary.add({ header, length: 1 }, undefined)
  return Summary.load(summary.save()).stretches
}

describe("a summary's stretches", () => {
  it('are few, in order, and hold every batch', () => {
    const batches = fc.array(fc.tuple(fc.nat(150), fc.nat(300)), { minLength: 1, maxLength: 120, size: 'max' })
    check(200, batches.map(headersOf), (headers) => {
      const stretches = stretchesOf(headers)
      const edges = stretches.flatMap(({ from, to }) => [from, to])
      const isHeld = (place) => stretches.some(({ from, to }) => from <= place && place < to)

      expect(stretches).to.have.length.within(1, 32)
      expect(edges).to.eql(edges.toSorted())
      expect(headers.map((header) => placeOf(header)).filter((place) => !isHeld(place))).to.eql([])
    })
  })

  it('are one for clocks that agree, however slow the publishers, and one each for those a little apart', () => {
    const inTurns = (timeOf) => headersOf(Array.from({ length: 31 }, (_, at) => [at % 3, timeOf(at)]))

    expect(stretchesOf(inTurns((at) => 60_000 * at))).to.have.length(1)
    expect(stretchesOf(inTurns((at) => at + 50 * (at % 3)))).to.have.length(3)
  })
})
