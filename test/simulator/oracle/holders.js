// The one part of the oracle that looks inside the cores: what their logs truly hold, whatever their messages claim.

const DEFAULT_REPLICAS = 2

/** Who holds an event, and who still knows of it. */
export class Holders {
  #world
  #processes = []
  #readyAtMs = new Map()
  #idsOfEntry = new WeakMap()
  /** Per publication, where it stood when it was acknowledged: `{ cell, epoch, position, peer }`. */
  #places = new Map()

  constructor(world) {
    this.#world = world
    world.on('start', (process) => process.peer.routes && this.#processes.push(process))
    world.on('ready', (process) => this.#readyAtMs.set(process, world.nowMs))
  }

  /** At an acknowledgement: says in words if a cell has too few holders. One that has crashed meanwhile counts. */
  shortfallOf(publication) {
    const { schema, publishedAtMs } = publication
    const present = this.#processes.filter((process) => process.endedAtMs >= publishedAtMs)
    const places = present.flatMap((process) => this.#placesAt(process, publication))
    this.#places.set(publication, places)

    const steady = present.filter(
      (process) =>
        process.alive && !process.stopping && this.#readyAtMs.get(process) <= publishedAtMs && isFull(process),
    )
    const required = Math.min(schema?.replicas ?? DEFAULT_REPLICAS, steady.length)
    const cells = new Set(places.map(({ cell }) => cell.id))
    if (cells.size < 1 + (schema?.indices.length ?? 0)) return `is held only in [${[...cells]}]`
    for (const id of cells) {
      const holders = new Set(places.filter(({ cell }) => cell.id === id).map(({ peer }) => peer.name))
      if (holders.size < required) return `is held in ${id} by [${[...holders]}], not by ${required}`
    }
    return undefined
  }

  /** Whether no live peer, the subscriber included, has so much as a trace of the event where the subscription reads. */
  forgot(publication, { process, number }) {
    const readers = [...process.core.subscriptions.get(number).readers.values()]
    const indices = new Set(this.#places.get(publication).map(({ cell }) => cell.index))
    return this.#places.get(publication).every(({ cell, epoch, position }) => {
      const reader = readers.find((each) => each.cell.id === cell.id && !indices.has(each.want.lacking))
      if (reader === undefined) return true
      if (reader.cursor?.find(epoch)?.known > position) return false
      return !this.#world.livePeers.some((peer) => logOf(peer.process, cell)?.segment(epoch)?.length > position)
    })
  }

  #placesAt(process, { id }) {
    const places = []
    for (const { log } of process.core.logs.keepers.values()) {
      for (const { epoch, entries } of log.segments) {
        const entry = entries.findLast((each) => this.#idsOf(log, each).includes(id))
        if (entry !== undefined) places.push({ cell: log.cell, epoch, position: entry.position, peer: process.peer })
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

function isFull(process) {
  return process.core.overlay.role === 'full'
}

function logOf(process, cell) {
  return process.core.logs.keepers.get(cell.id)?.log
}
