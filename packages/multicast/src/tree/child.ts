import { EVERYTHING } from '@siftcast/schema'
import type { Context } from '../core/context.js'
import type { Link } from '../routing/link.js'
import type { Head, Span, Want } from '../wire/messages.js'
import { wantId, type Branch } from './branch.js'
import type { Tree } from './tree.js'

/** The work that one child may ask for per event: a few times what a full set of ordinary link filters costs. */
const MAX_COST = 32_768
/** Covering even the simplest filter costs as much as this, which keeps their number down too. */
const MIN_COST = 8
/** What keeping a filter costs beside its text. */
const BASE_WEIGHT = 32
const ALL: Want = { filter: EVERYTHING, lacking: '' }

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
  private readonly wants = new Map<string, Want>()
  private widened = false
  private cost = 0

  constructor(
    private readonly context: Context,
    private readonly tree: Tree,
    readonly link: Link,
  ) {
    context.quotas.children.add(link.peer, 1)
  }

  get congested(): boolean {
    return this.link.congested
  }

  get filterCount(): number {
    return this.widened ? 1 : this.wants.size
  }

  onJoined(step: number, heads: Head[]): void {
    this.link.send({ type: 'joined', cell: this.tree.cell, step, heads })
  }

  onSpan(span: Span, progress: boolean): void {
    this.link.send({ type: 'span', cell: this.tree.cell, span, progress })
  }

  update(step: number, added: Want[], removed: Want[]): void {
    if (this.widened) return this.tree.update(this, step, [], [])
    for (const want of removed) this.forget(want)
    for (const want of added) {
      if (this.wants.has(wantId(want))) continue
      if (!this.affords(want)) return this.widen(step, removed)
      this.keep(want)
    }
    this.tree.update(this, step, added, removed)
  }

  leave(): void {
    for (const want of this.wants.values()) this.forget(want)
    this.context.quotas.children.add(this.link.peer, -1)
    this.tree.remove(this)
  }

  private affords(want: Want): boolean {
    return (
      this.cost + costOf(want) <= MAX_COST && this.context.quotas.filterWeight.allows(this.link.peer, weightOf(want))
    )
  }

  private widen(step: number, removed: Want[]): void {
    const kept = [...this.wants.values()]
    for (const want of kept) this.forget(want)
    this.widened = true
    this.tree.update(this, step, [ALL], [...removed, ...kept])
  }

  private keep(want: Want): void {
    this.wants.set(wantId(want), want)
    this.cost += costOf(want)
    this.context.quotas.filterWeight.add(this.link.peer, weightOf(want))
  }

  private forget(want: Want): void {
    const kept = this.wants.get(wantId(want))
    if (kept === undefined) return
    this.wants.delete(wantId(kept))
    this.cost -= costOf(kept)
    this.context.quotas.filterWeight.add(this.link.peer, -weightOf(kept))
  }
}

function costOf({ filter }: Want): number {
  return Math.max(MIN_COST, filter.cost)
}

function weightOf({ filter }: Want): number {
  return BASE_WEIGHT + filter.text.length + filter.cost
}
