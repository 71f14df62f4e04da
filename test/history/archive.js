import { homeCellOf, loadSchema } from '@siftcast/schema'
import { World } from '../simulator/world/world.js'

export const DOMAIN = 'readings'
export const ALL = { type: 'since', sinceMs: 0 }
export const LATEST = { type: 'latest' }
export const MINUTE_MS = 60_000

export const schemaWith = (rest) => loadSchema(JSON.stringify({ name: DOMAIN, ...rest }))
export const ascending = (numbers) => numbers.toSorted((a, b) => a - b)

/** Simulated full peers with disks, and one domain with `history`. Events get the `id`s 0, 1, 2… */
export class Archive extends World {
  published = 0

  constructor(history, { peers = 5, seed, settings, ...schema } = {}) {
    // Slower heartbeats make hours of virtual time cheap.
    super({ seed, settings: { heartbeatMs: 2000, viewSwapMs: 30_000, ...settings } })
    this.full = this.grow(peers, { disk: true })
    this.publisher = this.client({ schema: schemaWith({ history, ...schema }) })
  }

  /** A light peer that has the domain open. */
  client({ schema, ...options } = {}) {
    const peer = this.join({ light: true, ...options })
    this.wait(peer.open(DOMAIN, schema))
    return peer
  }

  /** A client whose events go to this home cell. */
  publisherIn(cell) {
    let name
    do name = `publisher${this.nextNumber()}`
    while (homeCellOf(name) !== cell)
    return this.client({ name })
  }

  send(readings = [{}], peer = this.publisher) {
    return peer.publish(
      DOMAIN,
      readings.map((reading) => ({ id: this.published++, ...reading })),
    )
  }

  publish(readings, peer) {
    return this.wait(this.send(readings, peer))
  }

  /** Fetches with a new client, and gives the finished subscription. */
  fetch(filter, replay = ALL) {
    const reader = this.client()
    const fetch = this.finish(reader.subscribe(DOMAIN, filter, { fetch: true, replay }))
    this.wait(reader.stop())
    return fetch
  }

  finish(fetch) {
    this.until(() => !fetch.open, { what: 'a fetch ends', withinMs: 2 * MINUTE_MS })
    return this.wait(fetch)
  }

  /** The peers that hold a publisher's events, the root first. */
  holdersOf(publisher = this.publisher) {
    const isItsLog = ({ index, cell, root }) => root && index === 'home' && cell === homeCellOf(publisher.name)
    const root = this.livePeers.find((peer) => peer.status().logs.some(isItsLog))
    const { holders } = root.status().logs.find(isItsLog)
    return [root, ...holders.map((name) => this.peers.get(name))]
  }
}

export function storedBytes(peer) {
  const inFiles = peer.disk.listing().reduce((sum, { size }) => sum + size, 0)
  return peer.disk.records().reduce((sum, { key, value }) => sum + key.length + value.length, inFiles)
}
