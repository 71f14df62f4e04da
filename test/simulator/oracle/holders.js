// The one part of the oracle that looks inside the cores: what their logs truly hold, whatever their messages claim.

const DEFAULT_REPLICAS = 2

/** Who holds an event, and who still knows of it. */
export class Holders {
  #world
  #cuts
  #processes = []
  #readyAtMs = new Map()
  #idsOfEntry = new WeakMap()
  /** Per publication, where it stood when it was acknowledged: `{ cell, epoch, position, peer }`. */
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
    const isKnown = ({ cell, epoch, position }) =>
      readersOf(subscription).some(({ cursor }) => cursor?.find(epoch)?.known > position) ||
      this.#world.livePeers.some(({ process }) => logOf(process, cell)?.segment(epoch)?.length > position)
    return places.length > 0 && !places.some(isKnown)
  }

  /** A root cannot count a peer that joined while the two were kept apart, until they have met. */
  #wasThereThroughout(process, sinceMs) {
    const readyAtMs = this.#readyAtMs.get(process)
    if (!process.alive || process.core.overlay.role !== 'full' || !(readyAtMs <= sinceMs)) return false
    return !(this.#cuts.touch(process.startedAtMs, readyAtMs) && this.#cuts.touch(sinceMs, Infinity))
  }

  #placesAt(process, { id, publishedAtMs, process: publisher }) {
    const earliestMs = publishedAtMs - process.startedAtMs - 1
    const places = []
    for (const { log } of process.core.logs.keepers.values()) {
      for (const { epoch, entries } of log.segments) {
        for (let at = entries.length - 1; at >= 0 && entries[at].appendedMs >= earliestMs; at--) {
          const entry = entries[at]
          if (!entry.id.startsWith(publisher.peer.name) || !this.#idsOf(log, entry).includes(id)) continue
          places.push({ cell: log.cell, epoch, position: entry.position, peer: process.peer })
        }
      }
    }
    return places
  }

  #idsOf(log, entry) {
    if (entry.bytes === undefined) return []
    let ids = this.#idsOfEntry.get(entry)
    if (ids === undefined) this.#idsOfEntry.set(entry, (ids = log.batchOf(entry).events.map(({ data }) => data.id)))
    return ids
  }
}

function readersOf({ process, number }) {
  return process.core.subscriptions.get(number)?.feed?.readers ?? []
}

function logOf(process, cell) {
  return process.core.logs.keepers.get(cell.id)?.log
}
