import { setTimeout as sleep } from 'node:timers/promises'
import { sum } from '../figures.js'
import { host, temporaryFolder } from '../processes.js'
import { startServer } from './servers.js'
import { nowMs } from './tally.js'
import { workloadOf } from './workload.js'

const MESH_PROCESSES = 2
const STALL_MS = 30_000
const PACING_POLL_MS = 10
const QUIET_MS = 250

const newStation = ({ station = 'station.js', places, nodeFlags }, peer) =>
  host(new URL(station, import.meta.url), peer === 2 ? nodeFlags : [], places?.[peer].launcher)

/** The processes of one contender, which run rounds of a workload and account for every delivery. */
export class Crew {
  /** The processes that publish or subscribe. */
  stations = []
  /** The broker or relay, if there is one. */
  middle
  middleStartMs
  address
  #contender
  #description
  #workload
  #published = 0

  constructor(contender, description) {
    this.#contender = contender
    this.#description = description
    this.#workload = workloadOf(description)
  }

  /**
   * Publisher → broker or full peer → subscriber, in three processes. A contender's `places` give each a `launcher` and
   * `peerOptions`: the publisher, the subscriber, and then the middle.
   */
  static async line(contender, folder = temporaryFolder()) {
    const crew = new Crew(contender, contender.workload ?? { kind: 'stream' })
    const startMs = nowMs()
    if (contender.server === undefined) {
      crew.middle = newStation(contender, 2)
      crew.address = await crew.middle.call('add', 2, contender, { listens: true, others: [], folder })
    } else {
      crew.middle = await startServer(contender.server, folder, contender)
      crew.address = crew.middle.address
    }
    crew.middleStartMs = nowMs() - startMs
    crew.stations = [newStation(contender, 0), newStation(contender, 1)]
    await Promise.all(crew.stations.map((each, peer) => each.call('add', peer, contender, { others: [crew.address] })))
    await crew.#all('load', crew.#description)
    return crew
  }

  /** Peers that all listen, shared out over a few processes. */
  static async mesh(contender, description) {
    const crew = new Crew(contender, description)
    crew.stations = Array.from({ length: MESH_PROCESSES }, () => newStation(contender))
    const others = []
    for (let peer = 0; peer < description.peers; peer++) {
      others.push(await crew.stations[peer % MESH_PROCESSES].call('add', peer, contender, { listens: true, others }))
    }
    crew.address = others[0]
    await crew.#all('load', description)
    return crew
  }

  async open(topic) {
    for (const station of this.stations) await station.call('open', topic)
    await this.middle?.call?.('relay', topic)
  }

  async subscribe(topic) {
    await this.open(topic)
    await this.#all('subscribe')
    await sleep(this.#contender.settleMs ?? 0)
  }

  /** Publishes `count` events, and times them up to the last delivery or answer, whichever is later. */
  async round(count) {
    const round = await this.#begin(count)
    const { pacedByDelivery } = this.#contender
    const pace = pacedByDelivery ? this.#pacer(round) : undefined
    const copiesBefore = await this.#copiesAtRest()
    const startMs = nowMs()
    const publishing = this.#all('publish', round)
    // Asking how far the others are would only take time from a publisher that needs no pacing.
    if (!pacedByDelivery) await publishing
    const [answeredMs, { completeAtMs }] = await Promise.all([publishing, this.#complete(pace)])
    const seconds = (Math.max(completeAtMs, ...answeredMs) - startMs) / 1000
    const copies = (await this.#copiesAtRest()) - copiesBefore
    const { received } = await this.#complete()
    return { events: count, seconds, deliveries: received, copies }
  }

  /** Publishes `count` events one at a time, and gives the milliseconds that each took to arrive. */
  async latencies(count, pauseMs) {
    const round = await this.#begin(count, { timesEach: true })
    const sentMs = await this.stations[0].call('publishSlowly', { ...round, pauseMs })
    await this.#complete()
    const { arrivalsMs } = await this.stations[1].call('progress')
    return sentMs.map((atMs, at) => arrivalsMs[at] - atMs)
  }

  /** Fills a new topic that nobody reads, and times it up to the last acknowledgement. */
  async store(topic, count) {
    await this.open(topic)
    const round = await this.#begin(count, { first: 0 })
    const startMs = nowMs()
    return { events: count, seconds: (Math.max(...(await this.#all('publish', round))) - startMs) / 1000 }
  }

  async replay(topic, count) {
    await this.open(topic)
    await this.#begin(count, { first: 0 })
    const startMs = nowMs()
    await this.#all('replay')
    return { events: count, seconds: ((await this.#complete()).completeAtMs - startMs) / 1000 }
  }

  async stop() {
    await Promise.all(this.stations.map((station) => station.stop()))
    await this.middle?.call?.('close')
    await this.middle?.stop()
  }

  #all(name, ...args) {
    return Promise.all(this.stations.map((station) => station.call(name, ...args)))
  }

  async #begin(count, details) {
    const { window, pacedByDelivery } = this.#contender
    const round = { first: this.#published, count, window, permitted: pacedByDelivery ? 0 : count, ...details }
    this.#published += count
    await this.#all('expect', round)
    return round
  }

  /** Lets the publishers run a window ahead of the events that have reached everyone. */
  #pacer({ first, count, window }) {
    const { rows, subscriptions } = this.#workload
    const owed = (at) => subscriptions.filter(({ matches }) => matches(rows[(first + at) % rows.length])).length
    let landed = 0
    let accounted = 0
    return (received) => {
      while (landed < count && accounted + owed(landed) <= received) accounted += owed(landed++)
      return this.#all('raisePermit', landed + window)
    }
  }

  async #complete(onProgress) {
    for (let last = { received: -1 }; ; await sleep(PACING_POLL_MS)) {
      const tallies = await this.#all('progress')
      const [expected, received, unexpected] = ['expected', 'received', 'unexpected'].map((name) =>
        sum(tallies.map((tally) => tally[name])),
      )
      if (received > last.received) {
        last = { received, atMs: nowMs() }
        await onProgress?.(received)
      }
      if (unexpected > 0 || nowMs() - last.atMs > STALL_MS) {
        const { label } = this.#contender
        throw new Error(`${label} made ${received} of ${expected} deliveries, and ${unexpected} that were not due`)
      }
      if (received === expected) return { received, completeAtMs: Math.max(...tallies.map((t) => t.completeAtMs)) }
    }
  }

  /** In a mesh, copies go on after the last delivery, and would slow the next round. */
  async #copiesAtRest() {
    if (this.middle !== undefined) return 0
    for (let before; ; await sleep(QUIET_MS)) {
      const copies = sum(await this.#all('copies'))
      if (copies === before) return copies
      before = copies
    }
  }
}
