import { expect } from 'chai'
import { DOMAIN, where } from '../domain.js'
import { stage } from './stage.js'

describe('simulated: a fetch on one side of a partition, with all holders on the other', () => {
  function fetchAfter(cutMs, peers = 7) {
    const { trial, publisher, subscriber } = stage({ peers, schema: { history: true }, beyond: true })
    trial.publish(publisher)
    trial.network.partition(trial.holdersOf(publisher))
    trial.run(cutMs)
    return { trial, fetch: subscriber.subscribe(DOMAIN, where.anything, { fetch: true }) }
  }

  for (const peers of [7, 3]) {
    it(`waits for them to the very end of the recovery window, and is whole, among ${peers} peers`, () => {
      const { trial, fetch } = fetchAfter(59_900, peers)

      trial.network.heal()
      trial.settle()

      expect([fetch.ids, fetch.gaps]).to.eql([[1], []])
    })
  }

  it('waits too on a peer that is cut off alone, and has lost another long before', () => {
    const { trial, full, publisher } = stage({ peers: 4, schema: { history: true } })
    full[3].crash({ silent: true })
    trial.run(90_000)
    trial.open([full[2]])
    trial.publish(publisher)

    trial.network.partition([full[2]])
    trial.run(10_000)
    const fetch = full[2].subscribe(DOMAIN, where.anything, { fetch: true })
    trial.run(10_000)
    trial.network.heal()
    trial.settle()

    expect([fetch.ids, fetch.gaps]).to.eql([[1], []])
  })

  it('ends with a gap after that', () => {
    const { trial, fetch } = fetchAfter(70_000)

    trial.until(() => !fetch.open, { withinMs: 5000 })

    expect([fetch.ids, fetch.failure]).to.eql([[], undefined])
    expect(fetch.gaps).not.to.be.empty
  })
})

describe('simulated: a fetch just after half the peers have crashed', () => {
  it('waits for the holder that is left, though its root has no link to that one yet', () => {
    for (let seed = 1; seed <= 6; seed++) {
      const options = { seed, wire: 'direct', settings: { bucketSize: 2 }, beyond: true }
      const { trial, full, publisher } = stage({ peers: 20, schema: { history: true }, ...options })
      trial.run(15_000)
      trial.publish(publisher)
      const [root, holder] = trial.holdersOf(publisher)
      const isNeighbour = (peer) => holder.status().links.some((link) => link.peer === peer.name)
      const strangers = full.filter((peer) => peer !== holder && peer !== root && !isNeighbour(peer))
      const spared = full.filter((peer) => peer !== root && isNeighbour(peer)).at(-1)
      trial.open(strangers)

      for (const peer of full) if (![holder, spared, ...strangers].includes(peer)) peer.crash()
      const fetches = strangers.map((peer) => peer.subscribe(DOMAIN, where.anything, { fetch: true }))
      trial.run(10_000)

      for (const { ids } of fetches) expect(ids, `seed ${seed}`).to.eql([1])
    }
  })
})
