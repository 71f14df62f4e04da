import { expect } from 'chai'
import { ReceiveWindow } from '../../dist/network/receive-window.js'

const PIECE_BYTES = 63 * 1024

/** Lets a sender use all of the window for 10 s, and gives the last rate as a share of the link's, and the queue's wait. */
function fill(bytesPerMs, roundTripMs) {
  const window = new ReceiveWindow()
  window.onRoundTrip(roundTripMs)
  let [nowMs, rate] = [0, 0]
  while (nowMs < 10_000) {
    rate = Math.min(bytesPerMs, window.size / roundTripMs)
    window.onReceived(PIECE_BYTES, (nowMs += PIECE_BYTES / rate))
    window.onRoundTrip(Math.max(roundTripMs, window.size / bytesPerMs))
  }
  return { share: rate / bytesPerMs, waitMs: window.size / bytesPerMs - roundTripMs }
}

describe('the receive window', () => {
  it('fills short and long links alike', () => {
    for (const link of [
      [1000, 200],
      [1_000_000, 1],
      [100_000, 100],
      [10_000, 600],
    ])
      expect(fill(...link).share, String(link)).to.equal(1)
  })

  it('lets little wait on a narrow link, however long its round trips grow', () => {
    for (const roundTripMs of [1, 100, 200]) expect(fill(1000, roundTripMs).waitMs).to.be.below(400)
  })
})
