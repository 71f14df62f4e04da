import { hashText } from '../base/hash.js'
import type { Budget } from './budget.js'
import { PackedRows } from './packed-rows.js'
import { OrderedQueue } from './queue.js'
import type { Row } from './row.js'
import type { Key } from './value.js'

/** A row's share of the buckets, and of the order of age. */
const INDEX_BYTES = 64
/** The notes on a row: the number of the one before it in its bucket, its key's hash, and its size or that it is gone. */
const [PREVIOUS, HASH, SIZE] = [0, 1, 2] as const
/** A removed row keeps its place in the order of age until it has expired. */
const [REMOVED, EXPIRED] = [-1, -2]

/** One side of a join: rows that are found by key, and leave in the order of their last events. */
export class WaitingRows {
  private readonly rows: PackedRows
  /**
   * The newest row of each bucket. Its chain ends at a row that the ring has dropped, so one that expires needs no unlinking.
   * A `Map` would read main memory several times for each key, and keep those that never come back.
   */
  private newest = new Float64Array([-1])
  private readonly byAge = new OrderedQueue<number>((one, other) => this.rows.timeAt(one) < this.rows.timeAt(other))

  constructor(
    names: readonly (readonly string[])[],
    private readonly budget: Budget,
  ) {
    this.rows = new PackedRows(names)
  }

  /** The numbers of a key's rows, oldest first. Those that are gone leave the chain on the way. */
  under(key: Key): number[] {
    const { rows } = this
    const found: number[] = []
    const hash = hashText(String(key))
    const newest = this.newest[hash & (this.newest.length - 1)] as number
    for (let number = newest, kept = newest; number >= rows.start; number = rows.noteAt(number, PREVIOUS)) {
      if (rows.noteAt(number, SIZE) < 0) rows.setNote(kept, PREVIOUS, rows.noteAt(number, PREVIOUS))
      else if (rows.noteAt((kept = number), HASH) === hash && rows.keyAt(number) === key) found.push(number)
    }
    return found.length > 1 ? found.reverse() : found
  }

  rowAt(number: number): Row {
    return this.rows.rowAt(number)
  }

  add(key: Key, row: Row): void {
    const { rows } = this
    if (2 * (rows.end - rows.start) >= this.newest.length) this.grow()
    const number = rows.end
    const bytes = rows.push(key, row)
    rows.setNote(number, HASH, hashText(String(key)))
    rows.setNote(number, SIZE, bytes)
    this.link(number)
    this.byAge.push(number)
    this.budget.take(INDEX_BYTES + rows.rowBytes + bytes)
  }

  remove(number: number): void {
    this.budget.giveBack(this.rows.noteAt(number, SIZE))
    this.rows.setNote(number, SIZE, REMOVED)
    this.rows.clear(number)
  }

  /** Takes out the rows whose last event is from before this time, oldest first. */
  expire(timeMs: number, onRow?: (row: Row) => void): void {
    const { rows } = this
    for (let number; (number = this.byAge.first) !== undefined && rows.timeAt(number) < timeMs;) {
      this.byAge.dropFirst()
      if (rows.noteAt(number, SIZE) !== REMOVED) {
        onRow?.(rows.rowAt(number))
        this.remove(number)
      }
      rows.setNote(number, SIZE, EXPIRED)
    }
    for (; rows.start < rows.end && rows.noteAt(rows.start, SIZE) === EXPIRED; rows.start++)
      this.budget.giveBack(INDEX_BYTES + rows.rowBytes)
  }

  private link(number: number): void {
    const bucket = this.rows.noteAt(number, HASH) & (this.newest.length - 1)
    this.rows.setNote(number, PREVIOUS, this.newest[bucket] as number)
    this.newest[bucket] = number
  }

  private grow(): void {
    this.newest = new Float64Array(2 * this.newest.length).fill(-1)
    for (let number = this.rows.start; number < this.rows.end; number++) this.link(number)
  }
}
