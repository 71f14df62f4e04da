import { expect } from 'chai'
import { DialCheck } from '../dist/routing/dial-check.js'

describe('a dial check', () => {
  it('keeps the links that it has asked until they answer, since a failed dial takes as long as an idle link is kept', () => {
    const context = { nowMs: 0, jitter: () => 0 }
    const keptMs = []
    const link = { isDirect: true, keep: () => keptMs.push(context.nowMs), send() {} }
    const check = new DialCheck(context, { links: () => [link] })
    for (; context.nowMs <= 3000; context.nowMs += 1000) check.tick()
    check.onAnswer(link, false)
    check.tick()

    expect(keptMs).to.eql([0, 1000, 2000, 3000])
  })
})
