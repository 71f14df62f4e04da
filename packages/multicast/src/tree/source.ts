import type { Filter } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import type { Context } from '../runtime/context.js'
import type { Wants } from './wants.js'
import { WidenedWants } from './widened-wants.js'

/** While a step is under way, later changes gather for this long at most, so a burst of them costs few messages. */
const GATHER_MS = 50

/** Where a tree's events come from. It is asked for the filters that cover all wants below, in atomic, numbered steps. */
export abstract class Source {
  /** Step numbers only grow, so a `joined` with a lower one answers an earlier attachment, and is ignored. */
  readonly firstStep: number
  lastStep: number
  acknowledgedStep = 0
  private sentMs: number | undefined

  constructor(
    protected readonly context: Context,
    readonly wants: Wants,
  ) {
    this.firstStep = this.lastStep = context.nextId()
  }

  get attached(): boolean {
    return this.acknowledgedStep >= this.firstStep
  }

  /** Sends a step if the covering filters have changed. If it is too early for one, gives false and calls `retry` later. */
  flush(retry: () => void): boolean {
    const { context, sentMs } = this
    if (sentMs !== undefined && this.acknowledgedStep < this.lastStep && context.nowMs < sentMs + GATHER_MS) {
      context.onceAfter('gatherWants', sentMs + GATHER_MS - context.nowMs, retry)
      return false
    }
    const { added, removed } = this.wants.takeChanges()
    if (sentMs !== undefined && added.length + removed.length === 0) return true
    if (sentMs !== undefined) this.lastStep = context.nextId()
    this.sentMs = context.nowMs
    this.send(added, removed)
    return true
  }

  tick?(): void

  abstract leave(): void

  protected abstract send(added: Filter[], removed: Filter[]): void
}

/** A tree's attachment to its parent. */
export class Uplink extends Source {
  private widened: WidenedWants | undefined

  constructor(
    context: Context,
    wants: Wants,
    private readonly cell: Cell,
    readonly parent: Link,
  ) {
    super(context, wants)
    parent.uses++
  }

  leave(): void {
    this.parent.uses--
    this.parent.send({ type: 'leave', cell: this.cell })
  }

  protected send(added: Filter[], removed: Filter[]): void {
    const { cell, lastStep: step } = this
    if (this.parent.isFirstRelease) this.widened ??= new WidenedWants()
    const changes = this.widened?.translate({ added, removed }) ?? { added, removed }
    this.parent.send({ type: 'join', cell, step, fresh: step === this.firstStep, ...changes })
  }
}
