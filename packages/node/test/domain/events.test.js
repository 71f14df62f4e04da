import { expect } from 'chai'
import { eventsOf } from '../../dist/domain/events.js'

describe("an event's id", () => {
  it('is its publisher, run and number, whatever came before it', () => {
    const sequences = [0, 7, 999, 1000, 1001, 1010, 2000, 5, 1_000_000, Number.MAX_SAFE_INTEGER]
    const sources = ['a.x', 'a.y', 'b.y']
    const byNumber = sequences.flatMap((sequence) => sources.map((source) => `${source}.${sequence}`))
    const bySource = sources.flatMap((source) => sequences.map((sequence) => `${source}.${sequence}`))
    const ids = [...byNumber, ...bySource]
    const delivered = ids.map((id) => id.split('.')).map(([publisher, run, n]) => ({ publisher, run, sequence: +n }))
    expect(eventsOf(delivered).map(({ id }) => id)).to.deep.equal(ids)
  })
})
