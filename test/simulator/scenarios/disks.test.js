import { expect } from 'chai'
import { where } from '../domain.js'
import { stage } from './stage.js'

const ALL = { replay: { type: 'since', sinceMs: 0 } }

/** Cuts the power to all full peers, and starts them with nothing but their disks. */
function blackOut(trial, full) {
  for (const peer of full) peer.crash({ silent: true })
  for (const peer of full) Object.assign(peer.disk, { latencyMs: 2, failing: false })
  for (const peer of full) peer.start([])
}

describe('simulated: disks', () => {
  it('acknowledges only once a slow disk has the event', () => {
    const { trial, publisher } = stage({ peers: 3, disk: true, schema: { history: true } })
    trial.publish(publisher)

    for (const holder of trial.holdersOf(publisher)) {
      holder.disk.latencyMs = 3000
      const sentAtMs = trial.nowMs
      trial.publish(publisher)
      expect(trial.nowMs - sentAtMs).to.be.at.least(3000)
      holder.disk.latencyMs = 2
    }
    trial.settle()
  })

  it('keeps every acknowledged event when all peers lose power in mid-stream, with slow disks', () => {
    const { trial, full, publisher, subscriber } = stage({ peers: 4, disk: true, schema: { history: true } })
    for (const [at, peer] of full.entries()) peer.disk.latencyMs = 100 + 200 * at
    trial.stream(publisher, { durationMs: 5000, everyMs: 50 })
    trial.run(4000)

    publisher.crash()
    blackOut(trial, full)
    trial.settle()
    const subscription = trial.subscribe(subscriber, where.anything, ALL)
    trial.settle()

    const acknowledged = [...trial.record.publications.values()].filter((event) => event.acknowledged)
    expect(acknowledged.length).to.be.within(20, 79)
    expect(subscription.ids).to.include.members(acknowledged.map(({ id }) => id))
  })

  for (const [place, role] of ['root', 'holder'].entries()) {
    it(`warns of a ${role}'s failing disk, and acknowledges nothing that a power cut would then lose`, () => {
      const { trial, full, publisher, subscriber } = stage({ peers: 4, disk: true, schema: { history: true } })
      trial.publish(publisher)
      const holder = trial.holdersOf(publisher)[place]

      holder.disk.failing = true
      const call = trial.send(publisher)
      trial.run(10_000)
      expect(holder.process.warnings.map(({ kind }) => kind)).to.include('store')
      holder.disk.failing = false
      trial.wait(call, { withinMs: 60_000 })
      blackOut(trial, full)
      trial.settle()
      const subscription = trial.subscribe(subscriber, where.anything, ALL)
      trial.settle()

      expect(subscription.ids).to.eql([1, 2])
    })
  }
})
