import { expect } from 'chai'
import { DOMAIN, where } from '../domain.js'
import { sabotage } from '../sabotage.js'
import { stage } from './stage.js'

const INDEXED = { schema: { indices: ['kind', 'level'] }, settings: { minPeersForIndices: 0 }, wire: 'direct' }

const indexTreesOf = (peer) => peer.status().trees.filter(({ index }) => index !== 'home' && index !== 'schema')
const total = (peers, counter) => peers.reduce((sum, peer) => sum + peer.status().counters[counter], 0)

describe('simulated: indices', () => {
  it('sends an event to one root and one holder, and no further if nobody wants it', () => {
    const { trial, full, publisher, subscriber } = stage(INDEXED)
    trial.subscribe(subscriber, where.kindIs('snow'))
    trial.publish(publisher, [{ kind: 'heat', level: 5 }])
    trial.settle()

    expect(indexTreesOf(subscriber)).to.have.length(1)
    expect(total([publisher], 'copiesToRoot')).to.equal(1)
    expect([total(full, 'copiesToHolder'), total(full, 'copiesDown')]).to.eql([1, 0])
    expect(new Set(full.flatMap((peer) => peer.status().logs.map(({ index }) => index)))).to.eql(new Set(['home']))
  })

  it('takes subscriptions to index trees as the network grows, and loses nothing on the way', () => {
    const { trial, full, publisher } = stage({ ...INDEXED, peers: 3, settings: { minPeersForIndices: 6 } })
    const filters = [where.kindIs('heat'), where.kindIs('snow'), where.kindIsNot('snow')]
    for (const filter of filters) trial.subscribe(full[1], filter)
    expect(indexTreesOf(full[1])).to.eql([])

    trial.stream(publisher, { durationMs: 10_000, everyMs: 20 })
    trial.grow(6)
    trial.settle()

    expect(indexTreesOf(full[1]).filter(({ subscriptions }) => subscriptions === 1)).to.have.length(2)
  })

  it('seats the members of an index tree below few peers that only forward', () => {
    const forwarders = () => {
      const { trial, full } = stage({ ...INDEXED, peers: 150, settings: { minPeersForIndices: 0, bucketSize: 4 } })
      const members = full.filter((_, at) => at % 5 === 0)
      trial.open(members)
      for (const peer of members) trial.subscribe(peer, where.kindIs('snow'))
      return full.filter((peer) => !members.includes(peer) && indexTreesOf(peer).length > 0).length
    }
    const seated = forwarders()
    const restore = sabotage('seats')
    try {
      expect(seated).to.be.below(forwarders() / 2)
    } finally {
      restore()
    }
  })
})

describe('simulated: subscriptions that share a feed', () => {
  it('lets one fall behind and catch up, while the other goes on', () => {
    const { trial, publisher, subscriber } = stage({ settings: { maxSubscriptionBytes: 2000 } })
    const [slow, quick] = [trial.subscribe(subscriber), trial.subscribe(subscriber)]
    slow.stall()
    for (let round = 0; round < 50; round++) trial.publish(publisher)
    trial.until(() => quick.ids.length === 50)
    expect(subscriber.status().subscriptions.map(({ queuedBytes }) => queuedBytes < 2500)).to.eql([true, true])

    slow.resume()
    trial.settle()
    expect(slow.ids).to.eql(quick.ids)
  })

  it('tells only those of a lost log that were there when it went', () => {
    const { trial, publisher, subscriber } = stage({ beyond: true })
    const early = trial.subscribe(subscriber)
    trial.publish(publisher)
    trial.until(() => early.ids.length === 1)
    for (const holder of trial.holdersOf(publisher)) holder.crash()
    trial.run(60_000)
    const late = trial.subscribe(subscriber)
    trial.run(60_000)

    expect([early.gaps.length, late.gaps.length]).to.eql([1, 0])
  })

  it('gives a newcomer neither the old events nor the gap of a feed that is behind', () => {
    const { trial, publisher, subscriber } = stage({ beyond: true, settings: { recoveryWindowMs: 10_000 } })
    const early = trial.subscribe(subscriber)
    trial.network.partition([subscriber])
    trial.publish(publisher)
    trial.run(25_000)
    trial.publish(publisher)
    trial.run(6000)
    const late = subscriber.subscribe(DOMAIN, where.anything)
    trial.network.heal()
    trial.wait(late)
    trial.publish(publisher)
    trial.settle()

    expect([early.ids, early.gaps.length]).to.eql([[2, 3], 1])
    expect([late.ids, late.gaps.length]).to.eql([[3], 0])
  })
})
