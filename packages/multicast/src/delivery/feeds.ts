import { obtain, planFilter, rendezvousOf, type Filter } from '@siftcast/schema'
import { allHomes, cellAt, type Cell } from '../model/cell.js'
import type { Overlay } from '../routing/overlay.js'
import { Feed, type FeedParts, type Taker } from './feed.js'
import { FRESH } from './readers.js'

/** Chooses the tree for each filter, and finds the feed that is in it. */
export class Feeds {
  readonly parts: FeedParts
  usesIndices = false
  /** The bytes in each lean view. Those share one bound. */
  readonly leanViews = new Map<Taker, number>()
  /** By the id of their cell. */
  private readonly inTree = new Map<string, Set<Feed>>()

  constructor(
    parts: Omit<FeedParts, 'registry'>,
    private readonly overlay: Overlay,
  ) {
    this.parts = { ...parts, registry: this }
  }

  /** Says whether `usesIndices` has changed. It goes off again only at half the size, so that it does not flutter. */
  reviewNetworkSize(): boolean {
    const { fullNeighbours } = this.overlay
    const least = this.parts.context.settings.minPeersForIndices / (this.usesIndices ? 2 : 1)
    if (fullNeighbours === undefined || fullNeighbours >= least === this.usesIndices) return false
    this.usesIndices = !this.usesIndices
    return true
  }

  cellFor(domain: string, filter: Filter, taker?: Taker): Cell {
    const record = this.usesIndices && taker?.usesNoIndex !== true ? this.parts.schemas.get(domain) : undefined
    const plan = planFilter(filter, record?.schema)
    const number = rendezvousOf(plan)
    const [id] = [...(record?.indices ?? [])].find(([, index]) => index === plan.index) ?? []
    return id === undefined || number === undefined ? allHomes(domain) : cellAt(domain, id, number, true)
  }

  share(domain: string, taker: Taker, filter: Filter): void {
    const cell = this.cellFor(domain, filter, taker)
    for (const feed of this.inTree.get(cell.id) ?? []) if (feed.isOpen) return feed.set(taker, filter)
    const feed = new Feed(this.parts, domain, taker.terms, FRESH)
    feed.follow(cell)
    feed.set(taker, filter)
  }

  /** Takes each subscription to the tree that its filter now belongs in. Those that go the same way stay together. */
  regroup(takers: Iterable<Taker & { filter: Filter }>): void {
    const moves = new Map<Feed, Map<string, { cell: Cell; takers: Taker[] }>>()
    for (const taker of takers) {
      const { feed } = taker
      if (feed?.cell === undefined) continue
      const cell = this.cellFor(feed.domain, taker.filter, taker)
      if (cell.id === feed.cell.id) continue
      const groups = obtain(moves, feed, () => new Map())
      obtain(groups, cell.id, () => ({ cell, takers: [] })).takers.push(taker)
    }
    for (const [feed, groups] of moves) {
      for (const group of groups.values()) {
        if (group.takers.length === feed.subscriptions) feed.follow(group.cell)
        else feed.split(group.takers, group.cell)
      }
    }
  }

  enter(feed: Feed, { id }: Cell): void {
    obtain(this.inTree, id, () => new Set()).add(feed)
  }

  leave(feed: Feed, { id }: Cell): void {
    const feeds = this.inTree.get(id)
    if (feeds?.delete(feed) && feeds.size === 0) this.inTree.delete(id)
  }
}
