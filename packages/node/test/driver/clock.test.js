import { expect } from 'chai'
import { Clock } from '../../dist/driver/clock.js'

describe("the core's clock", () => {
  it('counts a sleep of the machine, and no correction of the wall clock', () => {
    const time = { running: 50, wall: 1e12, uptime: 9000 }
    const clock = new Clock({ runningMs: () => time.running, wallMs: () => time.wall, uptimeMs: () => time.uptime })
    const elapsedAfter = (steps) => {
      const before = clock.now().monotonicMs
      for (const [source, ms] of Object.entries(steps)) time[source] += ms
      return clock.now().monotonicMs - before
    }

    expect(elapsedAfter({ running: 20, wall: 20, uptime: 20 })).to.equal(20)
    expect(elapsedAfter({ wall: 240_000 })).to.equal(0)
    expect(elapsedAfter({ wall: 3_600_000, uptime: 3_600_000 })).to.equal(3_600_000)
    expect(elapsedAfter({ wall: -240_000 })).to.equal(0)
  })
})
