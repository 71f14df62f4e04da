import { isScalar } from '../base/json.js'
import type { Budget } from './budget.js'
import type { JoinPlan } from './plan.js'
import { lastOf, precedes, type Row, type TimedEvent } from './row.js'
import type { Term, Terms } from './terms.js'
import { isOwnKey, keyOf, parsedOf, type Key, type Value } from './value.js'
import { WaitingRows } from './waiting-rows.js'

/**
 * One link of a query. On its left come the rows of the sources before it, and on its right the events of its own. Each
 * looks for partners among those that wait on the other side, and then waits itself, so a pair is found just once.
 */
export class Join {
  private readonly left: WaitingRows
  /** Undefined if every row is here before the events that it can meet. */
  private readonly right: WaitingRows | undefined
  private readonly leftKey: (row: Row) => Key
  private readonly rightKey: (row: Row) => Key
  private readonly condition: Term | undefined
  private readonly isAbsence: boolean

  constructor(
    private readonly plan: JoinPlan,
    terms: Terms,
    budget: Budget,
    private readonly emit: (row: Row) => void,
  ) {
    const { equalities, condition, kind, keepsEventsMs, names } = plan
    this.left = new WaitingRows(names.slice(0, -1), budget)
    this.right = keepsEventsMs === undefined ? undefined : new WaitingRows(names.slice(-1), budget)
    // Only an attribute has digits beyond a float's, so only two attributes can be compared by them.
    const sides = equalities.map((pair) => ({ pair, isExact: pair.every(({ kind }) => kind === 'attribute') }))
    this.leftKey = keyReader(sides.map(({ pair, isExact }) => (isExact ? terms.exact(pair[0]) : terms.plain(pair[0]))))
    this.rightKey = keyReader(
      sides.map(({ pair, isExact }) => (isExact ? terms.exact(pair[1], 0) : terms.plain(pair[1], 0))),
    )
    this.condition = condition && terms.plain(condition)
    this.isAbsence = kind === 'NOT FOLLOWED BY'
  }

  addRow(row: Row): void {
    const { right } = this
    const key = this.leftKey(row)
    if (key === null && !this.isAbsence) return
    if (right !== undefined) {
      for (const number of right.under(key)) {
        const pair = this.pairOf(row, right.rowAt(number)[0])
        if (pair === undefined) continue
        if (this.isAbsence) return
        this.emit(pair)
      }
    }
    this.left.add(key, row)
  }

  /** The row is the event alone. */
  addEvent(row: Row): void {
    const { left } = this
    const key = this.rightKey(row)
    if (key === null) return
    for (const number of left.under(key)) {
      const pair = this.pairOf(left.rowAt(number), row[0])
      if (pair === undefined) continue
      if (this.isAbsence) left.remove(number)
      else this.emit(pair)
    }
    this.right?.add(key, row)
  }

  /** An event that is too late to give results can still forestall a false one. */
  addLateEvent(row: Row): void {
    if (this.isAbsence) this.addEvent(row)
  }

  /** Every event from before this time has come. */
  advance(timeMs: number): void {
    const { withinMs, keepsEventsMs = 0 } = this.plan
    this.left.expire(timeMs - withinMs, this.isAbsence ? this.emitAlone : undefined)
    this.right?.expire(timeMs - keepsEventsMs)
  }

  private readonly emitAlone = (row: Row): void => this.emit([...row, lastOf(row)])

  private pairOf(row: Row, event: TimedEvent): Row | undefined {
    const { kind, withinMs } = this.plan
    const last = lastOf(row)
    if (Math.abs(event.timeMs - last.timeMs) > withinMs || (kind !== 'JOIN' && !precedes(last, event))) return undefined
    const pair: Row = row.length === 1 ? [last, event] : [...row, event]
    return this.condition === undefined || this.condition(pair) === true ? pair : undefined
  }
}

/** The key is null if `=` is true of nothing, as with NULL and lists. */
function keyReader(parts: readonly Term[]): (row: Row) => Key {
  const keyOfAll = (values: Value[]): Key => (values.every((value) => isScalar(parsedOf(value))) ? keyOf(values) : null)
  const [only, other] = parts
  if (only === undefined || other !== undefined) return (row) => keyOfAll(parts.map((part) => part(row)))
  return (row) => {
    const value = only(row)
    return isOwnKey(value) ? value : keyOfAll([value])
  }
}
