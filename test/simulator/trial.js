import { homeCellOf } from '@siftcast/schema'
import { DOMAIN, randomReading, where } from './domain.js'
import { FLEET } from './fleet.js'
import { unrestOf } from './oracle/convergence.js'
import { Record } from './oracle/record.js'
import { World } from './world/world.js'

/** Time for a healed world to come to rest: a window for silent peers to be given up, and as much again. */
const DEADLINE_MS = 120_000
/** Time in which a late repeat or a false gap can still show. */
const AFTERMATH_MS = 6000
/** Time for a view to ask after the key cells, and to read again. */
const VIEW_REST_MS = 15_000

/** A world with one domain, watched by the record. Scenarios and seeds are both written against it. */
export class Trial extends World {
  constructor({ beyond, domain = DOMAIN, ...options } = {}) {
    super(options)
    this.domain = domain
    this.beyond = beyond
    this.record = new Record(this, { beyond })
  }

  /** Opens the domain on each peer, and waits. */
  open(peers, schema) {
    for (const call of peers.map((peer) => peer.open(this.domain, schema))) this.wait(call)
  }

  /** Subscribes, and waits. */
  subscribe(peer, filter = where.anything, options) {
    return this.wait(peer.subscribe(this.domain, filter, options))
  }

  /** Publishes one batch without waiting, and gives each reading the next id. `how` may have `ttlMs` or `removes`. */
  send(peer, readings = [{ kind: 'heat', level: 50 }], payload, how) {
    const records = readings.map((reading) => ({ id: this.record.nextId(), ...reading }))
    return peer.publish(this.domain, records, payload, undefined, how)
  }

  /** Publishes one batch, and waits until it is acknowledged. */
  publish(peer, readings, payload, how) {
    return this.wait(this.send(peer, readings, payload, how), { withinMs: DEADLINE_MS })
  }

  /** Publishes from `peer` at a steady pace for `durationMs`, while the script goes on. */
  stream(peer, { durationMs, everyMs = 100 }) {
    for (let afterMs = 0; afterMs < durationMs; afterMs += everyMs) {
      this.clock.after(afterMs, () => peer.active && this.send(peer, [randomReading(this.random)]))
    }
  }

  /** The root of the home cell where `publisher` has published, then its other holders. */
  holdersOf(publisher) {
    const isItsLog = ({ index, cell, root }) => root && index === 'home' && cell === homeCellOf(publisher.signer)
    const root = this.livePeers.find((peer) => peer.status().logs.some(isItsLog))
    const { holders } = root.status().logs.find(isItsLog)
    return [root, ...holders.map((name) => this.peers.get(name))]
  }

  /** The peers that `subscriber` gets `publisher`'s home cell through, from its parent to the root. */
  pathOf(subscriber, publisher) {
    const isItsTree = ({ index, cell }) => index === 'home' && cell === homeCellOf(publisher.signer)
    const parent = this.peers.get(subscriber.status().trees.find(isItsTree)?.parent)
    return parent === undefined ? [] : [parent, ...this.pathOf(parent, publisher)]
  }

  /** Runs until all is acknowledged and delivered and each key has one root, and notes what is not by the deadline. */
  converge(onceAtRest) {
    const { record } = this
    const atRest = () => record.debts().every((debt) => record.excuseFor(debt)) && unrestOf(this) === undefined
    const reachRest = () => this.reaches(atRest, { withinMs: DEADLINE_MS, everyMs: 1000 })
    if (reachRest()) {
      onceAtRest?.()
      this.run(AFTERMATH_MS)
      if (reachRest()) return
    }
    const unrest = unrestOf(this)
    if (unrest !== undefined) record.breach('stuck', unrest)
    record.close()
  }

  /** With no more writes or faults to come, holds each view of the fleet against the record, and against a fetch. */
  checkViews(views) {
    this.run(VIEW_REST_MS)
    const latest = { fetch: true, replay: { type: 'latest' } }
    const fetches = views.map(({ process }) => process.peer.subscribe(FLEET, where.anything, latest))
    this.reaches(() => fetches.every(({ open }) => !open), { withinMs: DEADLINE_MS, everyMs: 100 })
    views.forEach(
      (view, at) => fetches[at].failure === undefined && view.live && this.record.views.check(view, fetches[at]),
    )
  }

  /** Converges, and throws if any promise was broken so far. */
  settle() {
    this.converge()
    const { breaches } = this.record
    if (breaches.length > 0) throw new Error(breaches.map(({ kind, text }) => `${kind}: ${text}`).join('\n'))
  }
}
