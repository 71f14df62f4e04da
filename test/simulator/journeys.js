// How long events take between peers all over the globe, against the straight way and against the least that the protocol allows.
import { homeCellOf, obtain } from '@siftcast/schema'
import { SITES, travelMs } from './world/globe.js'

/** Between a machine and its city's exchange. */
const LOCAL_MS = [0.5, 3]
/** The network stretches each packet's way by up to 30%. */
const MEAN_JITTER = 1.15

/** The options of a peer in any of the cities. */
export function anywhere(random) {
  return { site: random.pick(Object.values(SITES)), latencyMs: random.between(...LOCAL_MS) }
}

const straightMs = (from, to) =>
  from === to ? 0 : MEAN_JITTER * (from.latencyMs + to.latencyMs + travelMs(from.site, to.site))

/** Times the deliveries of what is published from now on. An event must have a number `n` of its own. */
export class Journeys {
  #world
  #domain
  #departures = new Map()
  #arrivals = []

  constructor(world, domain) {
    this.#world = world
    this.#domain = domain
    world.on('publish', ({ process, events }) => {
      for (const { data } of events) this.#departures.set(data.n, { from: process.peer, leftMs: world.nowMs })
    })
    world.on('event', ({ process }, { data }) => {
      const { from, leftMs } = this.#departures.get(data.n) ?? {}
      if (from !== undefined) this.#arrivals.push({ from, to: process.peer, tookMs: world.nowMs - leftMs })
    })
  }

  /**
   * The medians of: the time that a delivery took; the straight way; that by the root; and the floor, which also goes
   * from the root to its farthest holder and back.
   */
  medians() {
    const keepers = new Map()
    const keepersFor = ({ signer }) => obtain(keepers, homeCellOf(signer), (home) => this.#keepersOf(home))
    const viaRootOf = ({ from, to }) => {
      const [root] = keepersFor(from)
      return straightMs(from, root) + straightMs(root, to)
    }
    const holdingOf = ({ from }) => {
      const [root, ...holders] = keepersFor(from)
      return 2 * Math.max(0, ...holders.map((holder) => straightMs(root, holder)))
    }
    const median = (valueOf) => this.#arrivals.map(valueOf).sort((a, b) => a - b)[this.#arrivals.length >> 1]
    return {
      deliveryMs: median(({ tookMs }) => tookMs),
      directMs: median(({ from, to }) => straightMs(from, to)),
      viaRootMs: median(viaRootOf),
      floorMs: median((arrival) => viaRootOf(arrival) + holdingOf(arrival)),
    }
  }

  #keepersOf(home) {
    for (const peer of this.#world.livePeers) {
      const log = peer
        .status()
        .logs.find(
          ({ domain, index, cell, root }) => root && domain === this.#domain && index === 'home' && cell === home,
        )
      if (log !== undefined) return [peer, ...log.holders.map((name) => this.#world.peers.get(name))]
    }
    throw new Error(`Home cell ${home} has no root.`)
  }
}
