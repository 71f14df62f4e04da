import { expect } from 'chai'
import { schemaOf, where } from '../domain.js'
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

  it('does not count a holder that gives back, in a new session, what it has yet to sync', () => {
    const { trial, publisher } = stage({ peers: 2, disk: true, schema: { history: true } })
    trial.publish(publisher)
    const [root, holder] = trial.holdersOf(publisher)
    root.disk.latencyMs = 2000
    holder.disk.latencyMs = 6000

    trial.send(publisher)
    trial.run(500)
    trial.network.reset(root, holder)

    trial.settle()
  })

  it('skips nothing when a log moves away while a reader waits for the disk', () => {
    const { trial, full, publisher, subscriber } = stage({
      peers: 1,
      disk: true,
      schema: { history: true, replicas: 1 },
    })
    const [root] = full
    trial.publish(publisher)
    trial.run(130_000)
    root.disk.unreadable = true
    const subscription = trial.subscribe(subscriber, where.anything, ALL)
    trial.run(100)
    root.disk.unreadable = false

    for (let count = 0; count < 8; count++) trial.add({ latencyMs: 1 })

    trial.settle()
    expect([root.status().logs, subscription.ids]).to.eql([[], [1]])
  })

  it('knows the resends of several blocks after a restart', () => {
    const { trial, full, publisher } = stage({ peers: 1, disk: true, schema: { history: true } })
    const [root] = full
    trial.intercept = (message) => (message.answer?.type === 'held' ? undefined : message)
    for (let batch = 0; batch < 6; batch++) trial.send(publisher, undefined, new Uint8Array(200_000))
    trial.run(1000)

    trial.intercept = undefined
    root.crash().start([])

    trial.settle()
    expect(root.status().logs.map(({ entries }) => entries)).to.eql([6])
  })

  it('opens all its history after a restart, though it has more domains than it keeps spare schemas', () => {
    const { trial, full } = stage({ peers: 1, disk: true, settings: { maxSchemas: 4 } })
    const [peer] = full
    const domains = Array.from({ length: 12 }, (_, at) => `domain${at}`)
    for (const name of domains) {
      trial.wait(peer.open(name, schemaOf({ name, history: true })))
      trial.wait(peer.publish(name, [{ id: 1 }]))
    }

    blackOut(trial, full)
    trial.run(200_000)

    const kept = peer.status().logs.filter(({ entries }) => entries === 1)
    expect(kept.map(({ domain }) => domain)).to.have.members(domains)
    // Files outlast a lost schema, and nobody could read them.
    for (const name of domains) expect(peer.disk.values.has(`core/domain/${name}`), name).to.equal(true)
  })

  it('tells a durable subscriber of a lost log once, though it runs for only 10 s at a time', () => {
    const { trial, full, publisher, subscriber } = stage({ peers: 1, schema: { history: true }, beyond: true })
    let position
    const runBriefly = (meanwhile) => {
      const subscription = trial.subscribe(subscriber, where.anything, { durable: { position } })
      meanwhile?.()
      trial.run(10_000)
      position = subscriber.process.core.positionOf(subscription.number)
      subscriber.process.input({ type: 'unsubscribe', subscription: subscription.number })
      trial.run(40_000)
      return subscription.gaps.length
    }
    runBriefly(() => trial.publish(publisher))
    trial.publish(publisher)

    full[0].crash().start([])
    trial.run(5000)

    const gaps = Array.from({ length: 13 }, () => runBriefly())

    expect(gaps.indexOf(1)).to.be.within(8, 10)
    expect(gaps.filter(Boolean)).to.eql([1])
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

  it('finds another holder when one has a failing disk, so that a power cut still loses nothing', () => {
    const { trial, full, publisher, subscriber } = stage({ peers: 4, disk: true, schema: { history: true } })
    trial.publish(publisher)
    const [root, holder] = trial.holdersOf(publisher)

    holder.disk.failing = true
    trial.publish(publisher)
    expect(holder.process.warnings.map(({ kind }) => kind)).to.eql(['store'])
    root.crash()
    blackOut(
      trial,
      full.filter((peer) => peer !== root),
    )
    trial.settle()
    const subscription = trial.subscribe(subscriber, where.anything, ALL)
    trial.settle()

    expect(subscription.ids).to.eql([1, 2])
  })
})
