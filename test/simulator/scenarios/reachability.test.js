import { expect } from 'chai'
import { KINDS, where } from '../domain.js'
import { stage } from './stage.js'

describe('simulated: peers that cannot be reached', () => {
  it('joins and delivers in bounded time when 30% of the known peers are dead or silent', () => {
    const { trial, full } = stage({ peers: 20, wire: 'direct' })
    for (const peer of full.slice(14, 17)) peer.crash()
    for (const peer of full.slice(17)) peer.crash({ silent: true })
    const startedAtMs = trial.nowMs

    const newcomer = trial.add({ bootstrap: [full[19], full[14], full[0]] })
    const contacts = full.map(({ name }) => ({ peer: name, addresses: [name] }))
    newcomer.process.input({ type: 'discovered', contacts })
    trial.until(() => newcomer.process.ready)
    trial.open([newcomer, full[1]])
    const subscription = trial.subscribe(newcomer)
    trial.publish(full[1])
    trial.until(() => subscription.events.length === 1)

    expect(trial.nowMs - startedAtMs).to.be.below(15_000)
    trial.settle()
  })

  it('lets a peer that nobody can dial publish and receive, and makes it the root of nothing', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, schema: { indices: ['kind,level'] } })
    const hidden = trial.grow(4, { dialable: false })
    trial.open(hidden)
    const subscriptions = [subscriber, ...hidden].map((peer) => trial.subscribe(peer, where.kindIs('heat')))

    for (const peer of [publisher, ...hidden]) trial.publish(peer)
    trial.settle()

    for (const { ids } of subscriptions) expect(ids).to.have.members([1, 2, 3, 4, 5])
    for (const peer of hidden) {
      expect(peer.status()).to.deep.include({ full: false, logs: [] })
      expect(peer.process.warnings.map(({ kind }) => kind)).to.include('undialable')
    }
  })

  it('gives both sides of a partition everything once it heals', () => {
    const { trial, full } = stage({ peers: 8 })
    trial.open(full)
    const subscriptions = [full[0], full[7]].map((peer) => trial.subscribe(peer))

    trial.network.partition(full.slice(0, 4))
    trial.stream(full[1], { durationMs: 30_000, everyMs: 1000 })
    trial.stream(full[6], { durationMs: 30_000, everyMs: 1000 })
    trial.run(30_000)
    trial.network.heal()
    trial.settle()

    for (const { events } of subscriptions) expect(events).to.have.length(60)
  })

  it('acknowledges nothing on a peer that was just cut off from all others', () => {
    const { trial, full } = stage({ peers: 3 })
    trial.open(full)

    trial.network.partition([full[0]])
    const call = trial.send(full[0])
    trial.run(45_000)
    expect(call.done).to.equal(false)
    trial.network.heal()
    trial.settle()

    expect(call).to.include({ done: true, failure: undefined })
  })

  it('does not let a newcomer that joins through a cut-off peer take the two for the whole network', () => {
    const { trial, full } = stage({ peers: 4, schema: { replicas: 3, indices: ['kind,level'] } })
    trial.open(full)
    const side = [full[0]]
    trial.network.partition(side)
    trial.run(8000)

    const newcomer = trial.add({ bootstrap: side })
    trial.network.partition([...side, newcomer])
    trial.until(() => newcomer.process.ready)
    const calls = KINDS.flatMap((kind) => [10, 50, 90].map((level) => trial.send(full[0], [{ kind, level }])))
    trial.run(20_000)

    expect(calls.filter(({ done }) => done)).to.have.length(0)
    expect(newcomer.process.core.overlay.countPeers(2)).to.equal(2)
    trial.network.heal()
    trial.settle()
  })

  it('reports a gap to a subscriber that was cut off for longer than the logs are kept', () => {
    const { trial, publisher, subscriber } = stage({ peers: 3, beyond: true })
    const subscription = trial.subscribe(subscriber)

    trial.network.partition([subscriber])
    trial.publish(publisher)
    trial.run(300_000)
    trial.network.heal()
    trial.settle()
    trial.publish(publisher)
    trial.settle()

    expect(subscription.gaps).not.to.be.empty
    expect(subscription.ids).to.eql([2])
  })
})
