import type { Budget } from './budget.js'
import { Groups } from './groups.js'
import { OrderedQueue } from './queue.js'
import { latestOf, type Moment, type Row } from './row.js'
import type { Grouping } from './syntax.js'
import type { Term, Terms } from './terms.js'
import type { Value } from './value.js'

const WINDOW_BYTES = 1024

/** With no WINDOW, there is one that never ends. */
export interface OpenWindow {
  readonly startMs: number
  readonly endMs: number
  readonly groups: Groups
}

/** Gathers rows into windows and groups. They may come in any order. */
export class Windows {
  private readonly keys: Term[]
  private readonly operands: Term[]
  private readonly byStart = new Map<number, OpenWindow>()
  private readonly inOrder = new OrderedQueue<OpenWindow>((one, other) => one.startMs < other.startMs)
  private lastUsed: OpenWindow | undefined
  private closedToMs = -Infinity

  constructor(
    private readonly grouping: Grouping,
    terms: Terms,
    private readonly budget: Budget,
  ) {
    this.keys = grouping.keys.map((key) => terms.exact(key))
    this.operands = grouping.aggregates.map(({ operand }) => (operand ? terms.exact(operand) : () => true))
    // As in SQL, no rows at all still have a count.
    if (grouping.window === undefined && this.keys.length === 0)
      this.count(this.windowAt(0, Infinity), [], [], { timeMs: 0, order: 0 })
  }

  /** False if a window that the row lies in has closed. */
  add(row: Row): boolean {
    const moment = latestOf(row)
    const keys = this.keys.map((key) => key(row))
    const operands = this.operands.map((operand) => operand(row))
    if (this.grouping.window === undefined) {
      this.count(this.windowAt(0, Infinity), keys, operands, moment)
      return true
    }
    const { timeMs } = moment
    const { sizeMs, stepMs } = this.grouping.window
    for (let startMs = Math.floor(timeMs / stepMs) * stepMs; startMs + sizeMs > timeMs; startMs -= stepMs) {
      if (startMs + sizeMs <= this.closedToMs) return false
      this.count(this.windowAt(startMs, startMs + sizeMs), keys, operands, moment)
    }
    return true
  }

  /** Takes out the windows that end by then, oldest first. */
  *close(timeMs: number): Generator<OpenWindow> {
    this.closedToMs = timeMs
    for (let window; (window = this.inOrder.first) && window.endMs <= timeMs;) {
      this.inOrder.dropFirst()
      this.byStart.delete(window.startMs)
      this.lastUsed = undefined
      this.budget.giveBack(WINDOW_BYTES + window.groups.bytes)
      yield window
    }
  }

  private count({ groups }: OpenWindow, keys: Value[], operands: Value[], moment: Moment): void {
    const { bytes } = groups
    groups.add(keys, operands, moment)
    this.budget.take(groups.bytes - bytes)
  }

  private windowAt(startMs: number, endMs: number): OpenWindow {
    let window = this.lastUsed?.startMs === startMs ? this.lastUsed : this.byStart.get(startMs)
    if (window === undefined) {
      window = { startMs, endMs, groups: new Groups(this.grouping) }
      this.byStart.set(startMs, window)
      this.inOrder.push(window)
      this.budget.take(WINDOW_BYTES)
    }
    return (this.lastUsed = window)
  }
}
