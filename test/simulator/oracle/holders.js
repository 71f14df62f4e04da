import { hashText, homeCellOf } from '@siftcast/schema'
import { KINDS } from '../domain.js'
import { FLEET } from '../fleet.js'

// The part of the oracle that asks the cores what their logs truly hold, whatever their messages claim.

const DEFAULT_REPLICAS = 2

/**
 * Who holds an event, and who still knows of it. It notes in each publication's `batch` the `places` where it was seen,
 * as `{ log, epoch, position, peer }`, and its `sightings`: per epoch, at which `peers` it was first seen, and `atMs`.
 */
export class Holders {
  #world
  #cuts
  #processes = []
  #readyAtMs = new Map()
  /** Per log entry's id, the id of its first event. */
  #firstIds = new Map()
  /** The dials that a firewall has refused, as "dialler target". */
  #rejections = new Set()

  constructor(world, cuts) {
    this.#world = world
    this.#cuts = cuts
    world.on('start', (process) => process.peer.light || this.#processes.push(process))
    world.on('rejected', (from, to) => this.#rejections.add(`${from.name} ${to.name}`))
    world.on('ready', (process) => this.#readyAtMs.set(process, world.nowMs))
  }

  /** Finds a batch that is on its way. A peer that has crashed meanwhile counts. */
  locate(batch) {
    const places = []
    for (const process of this.#processes) {
      if (process.endedAtMs < batch.publishedAtMs) continue
      for (const { log, epoch, entries } of process.segments(batch.publishedAtMs - process.startedAtMs - 1)) {
        const entry = entries.find((candidate) => this.#firstIdOf(epoch, candidate) === batch.firstId)
        if (entry !== undefined) places.push({ log, epoch, position: entry.position, peer: process.peer })
      }
    }
    this.#note(batch, places)
    return places
  }

  /** At an acknowledgement: says in words if these are too few holders. */
  shortfallOf({ schema, publishedAtMs }, places, json) {
    // A peer that refuses connections need not be waited for, unless a neighbour can say that it lives.
    const seemsGone = ({ peer: { name } }) =>
      places.some(({ peer }) => this.#rejections.has(`${peer.name} ${name}`)) &&
      (this.#cuts.touch(publishedAtMs, Infinity) || places.every(({ peer }) => isAlone(peer)))
    // Nor need one that it has never heard of, when all that it does know of have refused it during a cut.
    const isUnknown = ({ peer: { name } }) =>
      this.#cuts.touch(publishedAtMs, Infinity) && places.some(({ peer }) => this.#knowsOnlyRefusers(peer, name))
    const steady = this.#processes.filter(
      (process) => this.#wasThereThroughout(process, publishedAtMs) && !seemsGone(process) && !isUnknown(process),
    )
    const required = Math.min(schema?.replicas ?? DEFAULT_REPLICAS, steady.length)
    // The disk is asked, not the core. One that has been through a restart or damage since says nothing.
    const isKept = ({ peer: { disk, process } }) =>
      schema?.history === undefined ||
      disk === undefined ||
      disk.wasDamaged ||
      !process.alive ||
      process.startedAtMs > publishedAtMs ||
      disk.hasSynced(json)
    const holders = new Set(places.filter(isKept).map(({ peer }) => peer.name))
    return holders.size < Math.max(1, required) ? `is held by [${[...holders]}], not by ${required}` : undefined
  }

  /** All that the live peers hold now, to be asked about any batch. */
  census() {
    const copies = new Map()
    const segments = this.#world.livePeers.flatMap((peer) =>
      peer.process.segments(-Infinity).map((segment) => ({ ...segment, peer })),
    )
    for (const { log, epoch, entries, peer } of segments) {
      for (const entry of entries) {
        const id = this.#firstIdOf(epoch, entry)
        copies.set(id, [...(copies.get(id) ?? []), { log, epoch, position: entry.position, peer }])
      }
    }
    const holdersOf = (batch) => {
      const places = copies.get(batch.firstId) ?? []
      this.#note(batch, places)
      return places.map(({ peer }) => peer)
    }
    /** The peers that have the batch, or had it and have let it go. */
    const witnessesOf = ({ places }) =>
      segments.filter((segment) => places.some((place) => reaches(segment, place))).map(({ peer }) => peer)
    const logs = new Set(segments.filter(({ length }) => length > 0).map(({ log }) => log))
    return { holdersOf, witnessesOf, logs }
  }

  /** The peers that keep the log which the batch went to, whether or not they have the batch. */
  keepersOf({ process }) {
    const isItsLog = ({ domain, index, cell }) =>
      domain !== FLEET && index === 'home' && cell % 8 === homeCellOf(process.peer.signer)
    return this.#world.livePeers.filter((peer) => peer.status().logs.some(isItsLog))
  }

  /** Each log of a key cell, as its `peer` and the `kinds` that belong in it. */
  keyKeepers() {
    const kindsIn = (cell) => KINDS.filter((kind) => hashText(`"${kind}"`) % 8 === cell)
    return this.#world.livePeers.flatMap((peer) =>
      peer
        .status()
        .logs.flatMap(({ domain, index, cell }) =>
          index === 'home' || domain === FLEET ? [] : { peer, kinds: kindsIn(cell) },
        ),
    )
  }

  /** Whether no live peer, the subscriber included, has so much as a trace of the batch. */
  forgot({ places }, subscription) {
    const segments = this.#world.livePeers.flatMap(({ process }) => process.core.segments())
    const isKnown = (place) =>
      subscription.process.core.knownLength(subscription.number, place.epoch) > place.position ||
      segments.some((segment) => reaches(segment, place))
    return places.length > 0 && !places.some(isKnown)
  }

  /** Whether no row of links through full peers leads from `reader` to a peer that has had the batch. */
  isOnAnIsland(reader, { places }) {
    const reached = new Set([reader])
    for (const { process } of reached) {
      if (process.peer !== reader && !process.core.isFull) continue
      for (const { other } of process.ends.values()) reached.add(other.process.peer)
    }
    return !places.some(({ peer }) => reached.has(peer))
  }

  #knowsOnlyRefusers(root, stranger) {
    const { book, view } = root.process.core.overlay
    const lost = [...book.lost.keys()]
    const isKnown = root.name === stranger || (book.get(stranger) ?? view.linkTo(stranger)) !== undefined
    const refuses = (name) => this.#rejections.has(`${root.name} ${name}`)
    return (
      !isKnown &&
      lost.some(refuses) &&
      lost.every((name) => refuses(name) || !this.#world.peers.get(name).alive || book.get(name).gone)
    )
  }

  #note(batch, places) {
    for (const { epoch } of places) {
      if (batch.sightings.has(epoch)) continue
      const peers = places.filter((place) => place.epoch === epoch).map(({ peer }) => peer)
      batch.sightings.set(epoch, { peers, atMs: this.#world.nowMs })
    }
    const isNew = ({ epoch, peer }) => !batch.places.some((known) => known.epoch === epoch && known.peer === peer)
    batch.places.push(...places.filter(isNew))
  }

  #firstIdOf(epoch, entry) {
    // An entry's id is unique only within its domain.
    const id = epoch + entry.id
    if (!this.#firstIds.has(id)) this.#firstIds.set(id, entry.events()[0]?.id)
    return this.#firstIds.get(id)
  }

  /** A root cannot count a peer that joined while the two were kept apart, until they have met. */
  #wasThereThroughout(process, sinceMs) {
    const readyAtMs = Math.max(this.#readyAtMs.get(process), process.lightAtMs)
    if (!process.alive || !process.core.isFull || !(readyAtMs <= sinceMs)) return false
    return !(this.#cuts.touch(process.startedAtMs, readyAtMs) && this.#cuts.touch(sinceMs, Infinity))
  }
}

function isAlone(peer) {
  return !peer.status().links.some(({ full }) => full)
}

function reaches(segment, { epoch, position }) {
  return segment.epoch === epoch && segment.length > position
}
