import { expect } from 'chai'
import { Generations } from '../dist/delivery/generations.js'

describe('the generations of a home cell', () => {
  it('wait anew for a marker, when an earlier wait has ended with nothing left to read', () => {
    const context = { nowMs: 0, settings: { recoveryWindowMs: 60_000 }, defer: (_, act) => act(), onceAfter() {} }
    const givenUp = []
    let next
    const reader = {
      cursor: { markedAt: 0, next: () => next, lacksBefore: () => true },
      giveUpMarker: () => givenUp.push(context.nowMs),
    }
    const generations = new Generations(context, { readers: () => [reader] }, 0)
    const advanceAt = (nowMs, generation) => {
      context.nowMs = nowMs
      next = generation && { generation }
      if (next === undefined) generations.onAdvanced()
      else generations.allows(next)
    }
    advanceAt(0, 5)
    advanceAt(1000, undefined)
    advanceAt(100_000, 6)
    advanceAt(190_000, 6)

    expect(givenUp).to.eql([190_000])
  })
})
