import { expect } from 'chai'
import { where } from '../domain.js'
import { anywhere, Journeys } from '../journeys.js'
import { countFalseRoots } from '../oracle/false-roots.js'
import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'

const SMALL_BUCKETS = { wire: 'direct', settings: { bucketSize: 3, maxFullLinks: 36 } }
const ON_ONE_SITE = { latencyMs: 0.25 }

function without(mechanism, play) {
  const restore = sabotage(mechanism)
  try {
    return play()
  } finally {
    restore()
  }
}

const sumOf = (peers, counter) => peers.reduce((sum, peer) => sum + peer.status().counters[counter], 0)

describe('simulated: hubs', () => {
  it('keeps the links of the first peers within a bound, and one root for each key', () => {
    const mostLinks = () => {
      const trial = new Trial(SMALL_BUCKETS)
      const peers = trial.grow(100, ON_ONE_SITE)
      trial.run(100)
      expect(countFalseRoots(trial)).to.equal(0)
      return Math.max(...peers.map((peer) => peer.status().links.length))
    }

    // A third over the setting, as 128 is over its default.
    expect(mostLinks()).to.be.at.most(48)
    expect(without('thinning', mostLinks)).to.be.above(48)
  })

  it('counts the false roots of a network that has come apart', () => {
    const trial = new Trial(SMALL_BUCKETS)
    trial.network.partition(trial.grow(6, ON_ONE_SITE).slice(0, 1))
    trial.run(10_000)

    expect(countFalseRoots(trial)).to.be.above(0)
  })

  it('hands a child on again if its sibling turns it away', () => {
    const mostChildren = () => {
      const trial = new Trial({ wire: 'direct', settings: { bucketSize: 2, maxFullChildren: 3 } })
      const peers = trial.grow(30, ON_ONE_SITE)
      trial.open(peers)
      const allSettings = peers.map(({ process }) => process.core.context.settings)
      for (const settings of allSettings) settings.maxLinks = 0
      for (const peer of peers) trial.subscribe(peer)
      trial.run(100)
      for (const settings of allSettings) settings.maxLinks = 512
      trial.run(4500)
      return Math.max(...peers.flatMap((peer) => peer.status().trees.map(({ children }) => children.length)))
    }

    expect(mostChildren()).to.equal(3)
    expect(without('handing-again', mostChildren)).to.be.above(3)
  })
})

describe('simulated: distance', () => {
  /** Peers that have had time to time their links, and all subscribe. */
  function spread(count, optionsOf) {
    const trial = new Trial(SMALL_BUCKETS)
    const peers = [trial.join(optionsOf(trial.random))]
    while (peers.length < count) {
      const wave = peers.map(() => trial.add({ ...optionsOf(trial.random), bootstrap: [trial.random.pick(peers)] }))
      trial.until(() => wave.every(({ process }) => process.ready), { everyMs: 100 })
      peers.push(...wave)
    }
    trial.open(peers)
    for (const subscription of peers.map((peer) => peer.subscribe(trial.domain, where.anything)))
      trial.wait(subscription)
    return { trial, peers }
  }

  it('delivers sooner on five continents, by routes that jitter does not move', () => {
    const play = () => {
      const { trial, peers } = spread(64, anywhere)
      // The first publish to a cell also waits for its log to open.
      for (const peer of peers.slice(0, 24)) trial.send(peer)
      trial.run(30_000)
      const repairs = sumOf(peers, 'repairs')
      const journeys = new Journeys(trial, trial.domain)
      for (const [n, peer] of peers.slice(0, 24).entries()) trial.send(peer, [{ kind: 'heat', level: 50, n }])
      trial.run(6000)
      expect(sumOf(peers, 'repairs')).to.equal(repairs)
      expect(countFalseRoots(trial)).to.equal(0)
      expect(trial.record.breaches).to.eql([])
      const { deliveryMs, floorMs } = journeys.medians()
      return deliveryMs - floorMs
    }

    const [near, blind] = [play(), without('proximity', play)]
    expect(near).to.be.below(0.6 * blind)
  })

  it('changes no link and no tree on one site', () => {
    const play = () => {
      const { trial, peers } = spread(32, () => ON_ONE_SITE)
      // Jitter is drawn for each packet, so pings would shift it for all that follow.
      trial.network.latencyMs = (from, to) => 0.1 * (from.name.length + to.name.length)
      trial.run(8000)
      const statuses = peers.map((peer) => peer.status())
      return statuses.map(({ links, trees }) => [
        links.map(({ peer }) => peer).sort(),
        trees.map(({ parent }) => parent),
      ])
    }

    expect(play()).to.eql(without('proximity', play))
  })
})
