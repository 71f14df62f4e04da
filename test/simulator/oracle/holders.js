// The one part of the oracle that asks the cores: what their logs truly hold, whatever their messages claim.

const DEFAULT_REPLICAS = 2

/** Who holds an event, and who still knows of it. */
export class Holders {
  #world
  #cuts
  #processes = []
  #readyAtMs = new Map()
  /** Per publication, where it stood when it was acknowledged: `{ epoch, position, peer }`. */
  #places = new Map()

  constructor(world, cuts) {
    this.#world = world
    this.#cuts = cuts
    world.on('start', (process) => process.peer.routes && this.#processes.push(process))
    world.on('ready', (process) => this.#readyAtMs.set(process, world.nowMs))
  }

  /** At an acknowledgement: says in words if the event has too few holders. One that has crashed meanwhile counts. */
  shortfallOf(publication) {
    const { schema, publishedAtMs } = publication
    const present = this.#processes.filter((process) => process.endedAtMs >= publishedAtMs)
    const places = present.flatMap((process) => this.#placesAt(process, publication))
    this.#places.set(publication, places)

    const steady = present.filter((process) => this.#wasThereThroughout(process, publishedAtMs))
    const required = Math.min(schema?.replicas ?? DEFAULT_REPLICAS, steady.length)
    const holders = new Set(places.map(({ peer }) => peer.name))
    return holders.size < Math.max(1, required) ? `is held by [${[...holders]}], not by ${required}` : undefined
  }

  /** Whether no live peer, the subscriber included, has so much as a trace of the event. */
  forgot(publication, subscription) {
    const places = this.#places.get(publication)
    const segments = this.#world.livePeers.flatMap(({ process }) => process.core.segments())
    const isKnown = ({ epoch, position }) =>
      subscription.process.core.knownLength(subscription.number, epoch) > position ||
      segments.some((segment) => segment.epoch === epoch && segment.length > position)
    return places.length > 0 && !places.some(isKnown)
  }

  /** A root cannot count a peer that joined while the two were kept apart, until they have met. */
  #wasThereThroughout(process, sinceMs) {
    const readyAtMs = this.#readyAtMs.get(process)
    if (!process.alive || !process.core.isFull || !(readyAtMs <= sinceMs)) return false
    return !(this.#cuts.touch(process.startedAtMs, readyAtMs) && this.#cuts.touch(sinceMs, Infinity))
  }

  #placesAt(process, { id, publishedAtMs, process: publisher }) {
    return process.core
      .segments(publishedAtMs - process.startedAtMs - 1)
      .flatMap(({ epoch, entries }) =>
        entries
          .filter((entry) => entry.id.startsWith(publisher.peer.name) && entry.events().some((data) => data.id === id))
          .map(({ position }) => ({ epoch, position, peer: process.peer })),
      )
  }
}
