import type { Budget } from './budget.js'
import { OrderedQueue } from './queue.js'
import { lastOf, type Row } from './row.js'
import type { Key } from './value.js'

const SLOT_BYTES = 256
const MIN_SWEPT_KEYS = 1024

/**
 * One side of a join: rows that are found by key, and leave in the order of their last events. Each has a numbered slot,
 * and the slots of a key form a ring with one that holds no row. Lists of numbers stay in the processor's cache, where an
 * object for each row would not.
 */
export class WaitingRows {
  private readonly rings = new Map<Key, number>()
  private readonly rows: (Row | undefined)[] = []
  private readonly times: number[] = []
  private readonly sizes: number[] = []
  private readonly nexts: number[] = []
  private readonly previouses: number[] = []
  private readonly free: number[] = []
  private readonly byAge = new OrderedQueue<number>((one, other) => this.timeAt(one) < this.timeAt(other))
  private count = 0

  constructor(private readonly budget: Budget) {}

  firstUnder(key: Key): number | undefined {
    const ring = this.rings.get(key)
    return ring === undefined ? undefined : this.after(ring)
  }

  /** The next slot under the same key. This one may just have been removed. */
  after(slot: number): number | undefined {
    const next = this.nexts[slot] as number
    return this.rows[next] === undefined ? undefined : next
  }

  rowAt(slot: number): Row {
    return this.rows[slot] as Row
  }

  add(key: Key, row: Row): void {
    let ring = this.rings.get(key)
    if (ring === undefined) this.rings.set(key, (ring = this.fill(undefined, 0, 0)))
    let bytes = SLOT_BYTES
    for (const event of row) bytes += event.bytes
    const slot = this.fill(row, lastOf(row).timeMs, bytes)
    this.link(this.previouses[ring] as number, slot)
    this.link(slot, ring)
    this.byAge.push(slot)
    this.count++
    this.budget.take(bytes)
  }

  /** The slot keeps its place in the order of age until its time is up. */
  remove(slot: number): void {
    this.link(this.previouses[slot] as number, this.nexts[slot] as number)
    this.rows[slot] = undefined
    this.budget.giveBack((this.sizes[slot] as number) - SLOT_BYTES)
  }

  /** Takes out the oldest row, if its last event is from before this time. */
  takeOlderThan(timeMs: number): Row | undefined {
    for (let slot; (slot = this.byAge.first) !== undefined && this.timeAt(slot) < timeMs;) {
      const row = this.rows[slot]
      if (row !== undefined) this.remove(slot)
      this.byAge.dropFirst()
      this.free.push(slot)
      this.budget.giveBack(SLOT_BYTES)
      if (this.rings.size > MIN_SWEPT_KEYS + 2 * --this.count) this.sweep()
      if (row !== undefined) return row
    }
    return undefined
  }

  private timeAt(slot: number): number {
    return this.times[slot] as number
  }

  /** Gives a slot that is a ring by itself. */
  private fill(row: Row | undefined, timeMs: number, bytes: number): number {
    const slot = this.free.pop() ?? this.rows.length
    this.rows[slot] = row
    this.times[slot] = timeMs
    this.sizes[slot] = bytes
    this.link(slot, slot)
    return slot
  }

  private link(slot: number, next: number): void {
    this.nexts[slot] = next
    this.previouses[next] = slot
  }

  /** Keys come back, so their rings stay until most are empty. */
  private sweep(): void {
    this.rings.forEach((ring, key) => {
      if (this.nexts[ring] !== ring) return
      this.rings.delete(key)
      this.free.push(ring)
    })
  }
}
