// The simulator's domain keeps its latest values by `kind`.

/** An entry's age leaves out the time that it travels, which on a slow link is seconds. */
const TRAVEL_MS = 10_000

/** Which of two writes to a key must win, when an event must have expired, and whether readers agree. */
export class Latest {
  #world
  #cuts
  #publications
  #beyond
  /** Per kind, what the last read at rest gave, and how much had been published then. */
  #agreed = new Map()

  constructor(world, cuts, publications, beyond) {
    this.#world = world
    this.#cuts = cuts
    this.#publications = publications
    this.#beyond = beyond
  }

  /** Whether `one` is surely the later of two writes to a kind. Where they overlap, it may go either way. */
  supersedes(one, other) {
    if (one.data.kind !== other.data.kind || one === other) return false
    if (one.batch === other.batch) return one.id > other.id
    const follows = one.process === other.process ? one.id > other.id : other.acknowledgedAtMs <= one.publishedAtMs
    const mayBeApart = this.#beyond || this.#cuts.touch(other.publishedAtMs, one.acknowledgedAtMs)
    return (follows && !mayBeApart) || this.#isLaterByAllClocks(one, other)
  }

  /** Whether `one` may be picked in place of the `other`. */
  maySupersede(one, other) {
    return one !== other && one.data.kind === other.data.kind && !this.supersedes(other, one)
  }

  mayHaveExpired(publication, atMs) {
    const { ttlMs, publishedAtMs } = publication
    return ttlMs !== undefined && (atMs >= publishedAtMs + ttlMs || this.#mayBeMisjudged(publication))
  }

  hasExpired(publication, atMs) {
    const { ttlMs = Infinity, publishedAtMs, acknowledgedAtMs } = publication
    if (atMs < acknowledgedAtMs + ttlMs + TRAVEL_MS) return false
    return !this.#mayBeMisjudged(publication) && !this.#cuts.touch(publishedAtMs, atMs)
  }

  /** For a fetch of the latest values that has ended: a value that another such fetch contradicts, if there is one. */
  dissentIn({ beganAtMs, had }) {
    const all = [...this.#publications.values()]
    const isAtRest = all.every(({ acknowledgedAtMs }) => acknowledgedAtMs < beganAtMs)
    if (this.#beyond || !isAtRest || this.#cuts.touch(beganAtMs, this.#world.nowMs)) return undefined
    return [...had]
      .map((id) => this.#publications.get(id))
      .find(({ id, data: { kind } }) => {
        const before = this.#agreed.get(kind)
        this.#agreed.set(kind, { id, published: all.length })
        return before?.published === all.length && before.id !== id
      })
  }

  /** Across a partition time decides, but a write ranks just above each that it has had to overcome. */
  #isLaterByAllClocks(one, other) {
    let [latestMs, raises] = [-Infinity, -1]
    for (const { data, timeMs, publishedAtMs } of this.#publications.values()) {
      if (data.kind !== other.data.kind || publishedAtMs > other.acknowledgedAtMs) continue
      latestMs = Math.max(latestMs, timeMs)
      raises++
    }
    return one.timeMs > latestMs + raises
  }

  /** A holder tells its time away by its wall clock, which may have been set meanwhile. */
  #mayBeMisjudged({ publishedAtMs }) {
    return [...this.#world.peers.values()].some(({ restoredAtMs }) => restoredAtMs > publishedAtMs)
  }
}
