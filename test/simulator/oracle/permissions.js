/** Time for an owner's new list to reach every root, if no cut is in the way. */
const SPREAD_MS = 15_000

/** Who may publish to an owned domain, by the lists that its owner has announced. */
export class Permissions {
  #world
  #cuts
  /** The calls that announced them, each with the time at which it succeeded. */
  #announcements = new Map()

  constructor(world, cuts) {
    this.#world = world
    this.#cuts = cuts
    world.on('open', (call) => {
      if (call.schema !== undefined && call.process.peer.signer === ownerOf(call))
        this.#announcements.set(call, Infinity)
    })
    world.on('opened', (call) => {
      if (this.#announcements.has(call) && call.failure === undefined) this.#announcements.set(call, world.nowMs)
    })
  }

  /** Whether a root must take a batch, or must refuse it, or may do `either` because the list is changing. */
  verdictOn({ domain, process, publishedAtMs, schema }) {
    const { signer } = process.peer
    if ([undefined, signer].includes(ownerOf({ domain }))) return 'take'
    const hasSpread = (atMs) => atMs + SPREAD_MS < publishedAtMs && !this.#cuts.touch(atMs, this.#world.nowMs)
    const versions = [...this.#announcements].map(([call, atMs]) => (hasSpread(atMs) ? call.schema.version : 0))
    // A publisher's own schema travels ahead of its batch.
    const oldest = Math.max(schema?.version ?? 0, ...versions)
    const lists = [...this.#announcements.keys()].filter((call) => call.schema.version >= oldest)
    const listings = lists.map((call) => call.schema.publishers.includes(signer))
    if (!listings.includes(true)) return 'refuse'
    return listings.includes(false) || oldest === 0 ? 'either' : 'take'
  }
}

function ownerOf({ domain }) {
  return domain.split('@')[1]
}
