import { expect } from 'chai'
import { setImmediate } from 'node:timers/promises'
import { PieceWindow } from '../../dist/domain/piece-window.js'

/** Sends 400 pieces over a link in virtual time. Gives how busy the link was, and the longest that a piece waited for it. */
async function transfer({ pieceMs, roundTripMs }) {
  const arrivals = []
  let [nowMs, freeMs, longestWaitMs] = [0, 0, 0]
  const window = new PieceWindow(48, () => nowMs)
  const send = () => {
    longestWaitMs = Math.max(longestWaitMs, freeMs - nowMs)
    freeMs = Math.max(freeMs, nowMs) + pieceMs
    return new Promise((resolve) => arrivals.push({ atMs: freeMs + roundTripMs, resolve }))
  }
  for (let piece = 0; piece < 400; piece++) void window.run('way', send)
  for (let next = arrivals.shift(); next !== undefined; next = arrivals.shift()) {
    nowMs = next.atMs
    next.resolve()
    await setImmediate()
  }
  return { busyShare: (400 * pieceMs) / nowMs, longestWaitMs }
}

describe('the window of pieces', () => {
  for (const link of [
    { pieceMs: 2, roundTripMs: 1 },
    { pieceMs: 100, roundTripMs: 20 },
    { pieceMs: 10, roundTripMs: 100 },
  ]) {
    it(`fills a link of ${link.pieceMs} ms a piece and ${link.roundTripMs} ms a round trip, and queues little`, async () => {
      const { busyShare, longestWaitMs } = await transfer(link)

      expect(busyShare).to.be.above(0.85)
      expect(longestWaitMs).to.be.at.most(16 + 2 * link.pieceMs + link.roundTripMs / 2)
    })
  }
})
