import type { Budget } from './budget.js'
import { OrderedQueue } from './queue.js'
import { lastOf, precedes, type Row, type TimedEvent } from './row.js'
import type { Key } from './value.js'

const ENTRY_BYTES = 256
const MIN_SWEPT_CHAINS = 1024

/** The rows under one key, linked so that any can leave at once. */
interface Chain {
  first: Entry | undefined
  last: Entry | undefined
}

export interface Entry {
  /** Undefined once it has left. */
  row: Row | undefined
  readonly event: TimedEvent
  readonly chain: Chain
  previous: Entry | undefined
  next: Entry | undefined
}

/** One side of a join: rows that are found by key, and leave in the order of their last events. */
export class WaitingRows {
  private readonly chains = new Map<Key, Chain>()
  private readonly byAge = new OrderedQueue<Entry>((one, other) => precedes(one.event, other.event))

  /** Keys come back, so a chain stays until most are empty. */
  private chainsInUse = 0

  constructor(private readonly budget: Budget) {}

  firstUnder(key: Key): Entry | undefined {
    return this.chains.get(key)?.first
  }

  add(key: Key, row: Row): void {
    let chain = this.chains.get(key)
    if (chain === undefined) this.chains.set(key, (chain = { first: undefined, last: undefined }))
    const entry: Entry = { row, event: lastOf(row), chain, previous: chain.last, next: undefined }
    if (chain.last === undefined) this.chainsInUse++
    else chain.last.next = entry
    chain.first ??= entry
    chain.last = entry
    this.byAge.push(entry)
    this.budget.take(ENTRY_BYTES + entry.event.bytes + bytesBeforeLast(row))
  }

  /** The entry keeps its place in the order of age, and its share of the budget, until its time is up. */
  remove(entry: Entry): void {
    const { chain, previous, next, row } = entry
    if (row === undefined) return
    if (previous === undefined) chain.first = next
    else previous.next = next
    if (next === undefined) chain.last = previous
    else next.previous = previous
    if (chain.first === undefined && this.chains.size > MIN_SWEPT_CHAINS + 2 * --this.chainsInUse) this.sweep()
    entry.row = entry.previous = entry.next = undefined
    this.budget.giveBack(bytesBeforeLast(row))
  }

  /** Takes out the oldest row, if its last event is from before this time. */
  takeOlderThan(timeMs: number): Row | undefined {
    for (let entry = this.byAge.first; entry && entry.event.timeMs < timeMs; entry = this.byAge.first) {
      const { row } = entry
      this.byAge.dropFirst()
      this.remove(entry)
      this.budget.giveBack(ENTRY_BYTES + entry.event.bytes)
      if (row !== undefined) return row
    }
    return undefined
  }

  private sweep(): void {
    for (const [key, { first }] of this.chains) if (first === undefined) this.chains.delete(key)
  }
}

function bytesBeforeLast(row: Row): number {
  let bytes = 0
  for (let at = 0; at < row.length - 1; at++) bytes += row[at]?.bytes ?? 0
  return bytes
}
