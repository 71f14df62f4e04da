import { EVERYTHING, HOME_CELLS, type Filter } from '@siftcast/schema'
import type { Quota } from '../base/quota.js'
import type { Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import type { Head, PerLog, Span } from '../wire/messages.js'
import type { Branch } from './branch.js'
import type { Tree } from './tree.js'

/** The work that one child may ask for per event: a few times what a full set of ordinary link filters costs. */
const MAX_COST = 32_768
/** Covering even the simplest filter costs as much as this, which keeps their number down too. */
const MIN_COST = 8
/** What keeping a filter costs beside its text. In a tapped tree, it may be filed in each home tree as well. */
const BASE_WEIGHT = { plain: 32, tapped: 128 }

export interface ChildQuotas {
  readonly children: Quota
  readonly filterWeight: Quota
}

/** How many trees one child can bring about. */
export function treesFor({ tapped }: Cell): number {
  return tapped ? 1 + HOME_CELLS : 1
}

/**
 * A branch over a link. A child that asks for more than its limits is not refused: it is sent everything, and sorts
 * it out itself. That loses nothing, and moves the cost to the peer that caused it.
 */
export class Child implements Branch {
  readonly remote = true
  /** It has been asked to move to a sibling. */
  redirected = false
  /** How many siblings were asked to move to it. */
  adopted = 0
  /** By their text. The first release asks for one filter several times, once per index that it lacks. */
  private readonly wants = new Map<string, { filter: Filter; count: number }>()
  private widened = false
  private cost = 0

  constructor(
    private readonly quotas: ChildQuotas,
    private readonly tree: Tree,
    readonly link: Link,
  ) {
    quotas.children.add(link.peer, treesFor(tree.cell))
    link.uses++
  }

  get congested(): boolean {
    return this.link.isCongestedFor(this.tree.cell)
  }

  get filterCount(): number {
    return this.widened ? 1 : this.wants.size
  }

  onJoined(step: number, heads: PerLog<Head[]>): void {
    this.link.send({ type: 'joined', cell: this.tree.cell, step, heads })
  }

  onSpan(log: number, span: Span, progress: boolean): void {
    this.link.send({ type: 'span', cell: this.tree.cell, log, span, progress })
  }

  onProgress(spans: PerLog<Span>): void {
    this.link.send({ type: 'progress', cell: this.tree.cell, spans })
  }

  onRefused(limit: string): void {
    this.link.send({ type: 'redirect', cell: this.tree.cell, sibling: undefined, limit })
  }

  update(step: number, added: Filter[], removed: Filter[]): void {
    if (this.widened) return this.tree.update(this, step, [], [])
    const gone = removed.filter(({ text }) => {
      const want = this.wants.get(text)
      if (want === undefined || --want.count > 0) return false
      this.forget(want.filter)
      return true
    })
    for (const filter of added) {
      const want = this.wants.get(filter.text)
      if (want !== undefined) want.count++
      else if (this.affords(filter)) this.keep(filter)
      else return this.widen(step, gone)
    }
    this.tree.update(this, step, added, gone)
  }

  leave(): void {
    this.forgetAll()
    this.quotas.children.add(this.link.peer, -treesFor(this.tree.cell))
    this.link.uses--
    this.tree.remove(this)
  }

  private affords(filter: Filter): boolean {
    const { filterWeight } = this.quotas
    return this.cost + costOf(filter) <= MAX_COST && filterWeight.allows(this.link.peer, this.weightOf(filter))
  }

  private widen(step: number, gone: Filter[]): void {
    this.widened = true
    this.tree.update(this, step, [EVERYTHING], [...gone, ...this.forgetAll()])
  }

  private keep(filter: Filter): void {
    this.wants.set(filter.text, { filter, count: 1 })
    this.cost += costOf(filter)
    this.quotas.filterWeight.add(this.link.peer, this.weightOf(filter))
  }

  private forget(filter: Filter): void {
    this.wants.delete(filter.text)
    this.cost -= costOf(filter)
    this.quotas.filterWeight.add(this.link.peer, -this.weightOf(filter))
  }

  private forgetAll(): Filter[] {
    const filters = Array.from(this.wants.values(), ({ filter }) => filter)
    for (const filter of filters) this.forget(filter)
    return filters
  }

  private weightOf({ text, cost }: Filter): number {
    return BASE_WEIGHT[this.tree.cell.tapped ? 'tapped' : 'plain'] + text.length + cost
  }
}

function costOf({ cost }: Filter): number {
  return Math.max(MIN_COST, cost)
}
