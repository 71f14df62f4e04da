const UPKEEP = new Set([
  'hello',
  'heartbeat',
  'goodbye',
  'askView',
  'view',
  'ping',
  'crowded',
  'askDialBack',
  'dialBack',
])

/** Counts every message that any peer sends from now on. */
export class Traffic {
  /** Those that carry events; joins, acknowledgements and the like; and those that an idle overlay sends too. */
  byPurpose = { events: 0, control: 0, upkeep: 0 }
  #world
  #busyMs

  constructor(world) {
    this.#world = world
    this.#busyMs = world.nowMs
    world.intercept = (message) => {
      const purpose = purposeOf(message)
      this.byPurpose[purpose]++
      if (purpose !== 'upkeep') this.#busyMs = world.nowMs
      return message
    }
  }

  get total() {
    return this.byPurpose.events + this.byPurpose.control + this.byPurpose.upkeep
  }

  /** For how long there has been nothing but upkeep. */
  get quietMs() {
    return this.#world.nowMs - this.#busyMs
  }
}

export const isUpkeep = ({ type }) => UPKEEP.has(type)

function purposeOf({ type, span, question, answer }) {
  if (UPKEEP.has(type)) return 'upkeep'
  return question?.type === 'publish' || (span ?? answer?.span)?.entries.length > 0 ? 'events' : 'control'
}

export function copiesSentBy({ copiesToRoot, copiesToHolder, copiesDown, copiesPulled }) {
  return copiesToRoot + copiesToHolder + copiesDown + copiesPulled
}

/** What is kept of a peer's status, since the whole of thousands would take more memory than the peers. */
export function summarise(peer) {
  const { counters, trees, links } = peer.status()
  return {
    peer: peer.name,
    counters,
    trees: trees.map(({ key, parent, children }) => ({ key, parent, children })),
    links: links.filter((link) => link.full).length,
  }
}

/** The longest path from a root, in links, and the most full children that a peer has in one tree. */
export function measureTrees(statuses) {
  const parentsByKey = new Map()
  let children = 0
  for (const { peer, trees } of statuses) {
    for (const tree of trees) {
      if (!parentsByKey.has(tree.key)) parentsByKey.set(tree.key, new Map())
      parentsByKey.get(tree.key).set(peer, tree.parent)
      children = Math.max(children, tree.children.filter((child) => child.full).length)
    }
  }
  let depth = 0
  for (const parents of parentsByKey.values()) {
    for (const peer of parents.keys()) {
      let links = 0
      for (let above = parents.get(peer); above !== undefined; above = parents.get(above)) {
        if (++links > parents.size) throw new Error('a tree has a loop')
      }
      depth = Math.max(depth, links)
    }
  }
  return { depth, children }
}
