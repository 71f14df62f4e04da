import { isScalar } from '../base/json.js'
import type { Budget } from './budget.js'
import type { JoinPlan } from './plan.js'
import { lastOf, precedes, type Row, type TimedEvent } from './row.js'
import type { Term, Terms } from './terms.js'
import { keyOf, parsedOf, type Key } from './value.js'
import { WaitingRows } from './waiting-rows.js'

/**
 * One link of a query. On its left come the rows of the sources before it, and on its right the events of its own. Each
 * looks for partners among those that wait on the other side, and then waits itself, so a pair is found just once.
 */
export class Join {
  private readonly left: WaitingRows
  /** Undefined if every row is here before the events that it can meet. */
  private readonly right: WaitingRows | undefined
  private readonly leftKeys: Term[]
  private readonly rightKeys: Term[]
  private readonly condition: Term | undefined
  private readonly isAbsence: boolean

  constructor(
    private readonly plan: JoinPlan,
    terms: Terms,
    budget: Budget,
    private readonly emit: (row: Row) => void,
  ) {
    const { equalities, condition, kind, keepsEventsMs } = plan
    this.left = new WaitingRows(budget)
    this.right = keepsEventsMs === undefined ? undefined : new WaitingRows(budget)
    // Only an attribute has digits beyond a float's, so only two attributes can be compared by them.
    const sides = equalities.map((pair) => ({ pair, isExact: pair.every(({ kind }) => kind === 'attribute') }))
    this.leftKeys = sides.map(({ pair, isExact }) => (isExact ? terms.exact(pair[0]) : terms.plain(pair[0])))
    this.rightKeys = sides.map(({ pair, isExact }) => (isExact ? terms.exact(pair[1], 0) : terms.plain(pair[1], 0)))
    this.condition = condition && terms.plain(condition)
    this.isAbsence = kind === 'NOT FOLLOWED BY'
  }

  addRow(row: Row): void {
    const key = keyIn(row, this.leftKeys)
    for (let entry = key === null ? undefined : this.right?.firstUnder(key); entry; entry = entry.next) {
      const pair = this.pairOf(row, entry.event)
      if (pair === undefined) continue
      if (this.isAbsence) return
      this.emit(pair)
    }
    if (key !== null || this.isAbsence) this.left.add(key, row)
  }

  addEvent(event: TimedEvent): void {
    const key = keyIn([event], this.rightKeys)
    if (key === null) return
    for (let entry = this.left.firstUnder(key); entry !== undefined;) {
      const { row, next } = entry
      const pair = row && this.pairOf(row, event)
      if (pair !== undefined && this.isAbsence) this.left.remove(entry)
      else if (pair !== undefined) this.emit(pair)
      entry = next
    }
    this.right?.add(key, [event])
  }

  /** An event that is too late to give results can still forestall a false one. */
  addLateEvent(event: TimedEvent): void {
    if (this.isAbsence) this.addEvent(event)
  }

  /** Every event from before this time has come. */
  advance(timeMs: number): void {
    const { withinMs, keepsEventsMs = 0 } = this.plan
    for (let row; (row = this.left.takeOlderThan(timeMs - withinMs));)
      if (this.isAbsence) this.emit([...row, lastOf(row)])
    while (this.right?.takeOlderThan(timeMs - keepsEventsMs));
  }

  private pairOf(row: Row, event: TimedEvent): Row | undefined {
    const { kind, withinMs } = this.plan
    const last = lastOf(row)
    if (Math.abs(event.timeMs - last.timeMs) > withinMs || (kind !== 'JOIN' && !precedes(last, event))) return undefined
    const pair: Row = row.length === 1 ? [last, event] : [...row, event]
    return this.condition === undefined || this.condition(pair) === true ? pair : undefined
  }
}

/** Null if `=` is true of nothing, as with NULL and lists. */
function keyIn(row: Row, keys: readonly Term[]): Key {
  const values = keys.map((key) => key(row))
  return values.every((value) => isScalar(parsedOf(value))) ? keyOf(values) : null
}
