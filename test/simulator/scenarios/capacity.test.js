import { expect } from 'chai'
import { LoadGauge } from '../world/capacity.js'
import { stage } from './stage.js'

describe('simulated: capacity', () => {
  it("meters the same copies as the simulator's account, and forgets them when they are over", () => {
    const { trial, full, publisher, subscriber } = stage({ settings: { maxCopiesPerSecond: 200 } })
    const meterOf = (peer) => peer.process.core.context.load
    trial.subscribe(subscriber)
    trial.stream(publisher, { durationMs: 12_000, everyMs: 20 })
    trial.run(2000)
    const gauge = new LoadGauge(trial)
    trial.run(8000)

    const [root, holder] = trial.holdersOf(publisher)
    expect(gauge.copiesPerSecondOf(root)).to.be.at.least(149)
    expect(gauge.copiesPerSecondOf(holder)).to.be.at.least(49)
    for (const { peer, share } of gauge.read()) expect(meterOf(peer).share, peer.name).to.be.closeTo(share, 0.01)
    trial.settle()
    trial.run(5000)
    expect(full.map((peer) => meterOf(peer).copiesPerSecond)).to.eql(full.map(() => 0))
  })
})
