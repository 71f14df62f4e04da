import { EVERYTHING } from '@siftcast/schema'
import type { Context } from '../core/context.js'
import type { Link } from '../routing/link.js'
import type { Head, Span, Want } from '../wire/messages.js'
import { wantId, type Branch } from './branch.js'
import type { Tree } from './tree.js'

/** The work that one child may ask for per event: a few times what a full set of ordinary link filters costs. */
const MAX_COST = 32_768
/** What keeping a filter costs beside its text. */
const BASE_WEIGHT = 32
const ALL: Want = { filter: EVERYTHING, lacking: '' }

/** The weight of the filters that all children have here. */
export interface FilterBudget {
  weight: number
}

/**
 * A branch over a link. A child that asks for more than its limits is not refused: it is sent everything, and sorts
 * it out itself. That loses nothing, and moves the cost to the peer that caused it.
 */
export class Child implements Branch {
  /** It has been asked to move to a sibling. */
  redirected = false
  private readonly wants = new Map<string, Want>()
  private widened = false
  private weight = 0

  constructor(
    private readonly context: Context,
    private readonly budget: FilterBudget,
    private readonly tree: Tree,
    readonly link: Link,
  ) {
    link.trees++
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
    const before = [...this.wants.values()]
    for (const want of removed) this.wants.delete(wantId(want))
    for (const want of added) this.wants.set(wantId(want), want)
    let cost = 0
    let weight = 0
    for (const { filter } of this.wants.values()) {
      cost += filter.cost
      weight += BASE_WEIGHT + filter.text.length + filter.cost
    }
    this.weigh(weight)
    const { maxFilterWeight, maxFilterWeightPerLink } = this.context.settings
    if (cost <= MAX_COST && this.link.filterWeight <= maxFilterWeightPerLink && this.budget.weight <= maxFilterWeight) {
      return this.tree.update(this, step, added, removed)
    }
    this.widened = true
    this.wants.clear()
    this.weigh(0)
    this.tree.update(this, step, [ALL], before)
  }

  leave(): void {
    this.weigh(0)
    this.link.trees--
    this.tree.remove(this)
  }

  private weigh(weight: number): void {
    this.link.filterWeight += weight - this.weight
    this.budget.weight += weight - this.weight
    this.weight = weight
  }
}
