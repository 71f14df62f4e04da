import { obtain } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { keyReaderOf } from '../model/latest-key.js'
import { compareRanks, rankOf, type Rank } from '../model/write-order.js'
import type { LogEntry, SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** What a key costs in memory beside its text, and what an entry that holds latest values does. */
const KEY_OVERHEAD_BYTES = 64
const HOLDING_BYTES = 256

/** An entry that holds latest values. */
export interface Holding {
  readonly rank: Rank
  readonly segment: Segment
  readonly position: number
  /** It has removals, or values that expire. */
  readonly isMarker: boolean
  /** For how many keys it stands. At zero, any key that still names it is gone. */
  values: number
  stock: Stock
}

/** The file that an entry has moved to, if it was kept. */
export type Succession = (holding: Holding) => SegmentFile | undefined

/** What one file holds. */
export class Stock {
  readonly holdings = new Map<number, Holding>()
  values = 0
  markers = 0
  /** Some events lack a `latestBy` attribute, so nothing will ever stand in for them. */
  hasKeyless = false

  count(holding: Holding, values: number): void {
    this.values += values
    if (holding.isMarker) this.markers += values
  }
}

/** Which entry of one log holds each key's latest value. It keeps count, so that most questions need no entry read. */
export class LatestIndex {
  /** It has seen all of the log. */
  isReady = false
  private readonly byKey = new Map<string, Holding>()
  private readonly stocks = new WeakMap<SegmentFile, Stock>()
  private readonly keyOf: (event: BatchEvent) => string | undefined
  private goneKeys = 0
  private keyBytes = 0
  private holdings = 0

  constructor(readonly latestBy: readonly string[]) {
    this.keyOf = keyReaderOf(latestBy)
  }

  get bytes(): number {
    const { size } = this.byKey
    return Math.ceil(this.keyBytes * (1 - this.goneKeys / Math.max(1, size))) + this.holdings * HOLDING_BYTES
  }

  get(key: string): Holding | undefined {
    const holding = this.byKey.get(key)
    return holding?.values === 0 ? undefined : holding
  }

  stockOf(file: SegmentFile): Stock {
    return obtain(this.stocks, file, () => new Stock())
  }

  /** Entries may come in any order, and more than once. */
  add(segment: Segment, file: SegmentFile, { position, stamp }: LogEntry, batch: Batch): void {
    const stock = this.stockOf(file)
    if (stock.holdings.has(position)) return
    const { events } = batch
    BatchEvent.decodeAhead(events)
    const isMarker = batch.header.ttlMs !== undefined || events.some((event) => event.removed !== undefined)
    const holding = { rank: rankOf(batch, stamp), segment, position, isMarker, values: 0, stock }
    for (const event of events) {
      const key = this.keyOf(event)
      if (key === undefined) stock.hasKeyless = true
      else this.offer(key, holding)
    }
    if (holding.values === 0) return
    stock.holdings.set(position, holding)
    stock.count(holding, holding.values)
    this.holdings++
  }

  /** The part of an entry that is the newest of its keys, if any. Removals and expired values count. */
  latestOf(holding: Holding | undefined, batch: Batch): Batch | undefined {
    if (holding === undefined || holding.values === batch.length) return holding && batch
    BatchEvent.decodeAhead(batch.events)
    const lastOfKey = new Map<string, BatchEvent>()
    for (const event of batch.events) {
      const key = this.keyOf(event)
      if (key !== undefined && this.byKey.get(key) === holding) lastOfKey.set(key, event)
    }
    const events = [...lastOfKey.values()].sort((a, b) => a.place - b.place)
    return events.length === 0 ? undefined : batch.subset(events)
  }

  remove(file: SegmentFile, successorOf?: Succession): void {
    for (const holding of this.stockOf(file).holdings.values()) {
      const successor = successorOf?.(holding)
      if (successor !== undefined) {
        const next = this.stockOf(successor)
        holding.stock = next
        next.holdings.set(holding.position, holding)
        next.count(holding, holding.values)
      } else {
        this.goneKeys += holding.values
        holding.values = 0
        this.holdings--
      }
    }
    this.stocks.delete(file)
    if (4 * this.goneKeys > this.byKey.size) this.sweep()
  }

  private offer(key: string, holding: Holding): void {
    const standing = this.byKey.get(key)
    if (standing === undefined) this.keyBytes += KEY_OVERHEAD_BYTES + key.length
    else if (standing === holding) return
    else if (standing.values === 0) this.goneKeys--
    else if (compareRanks(holding.rank, standing.rank) <= 0) return
    else this.supersedeOneOf(standing)
    this.byKey.set(key, holding)
    holding.values++
  }

  private supersedeOneOf(holding: Holding): void {
    holding.stock.count(holding, -1)
    if (--holding.values > 0) return
    holding.stock.holdings.delete(holding.position)
    this.holdings--
  }

  /** A file is deleted unread, so its keys are only found by looking at all. */
  private sweep(): void {
    for (const [key, { values }] of this.byKey) {
      if (values > 0) continue
      this.byKey.delete(key)
      this.keyBytes -= KEY_OVERHEAD_BYTES + key.length
    }
    this.goneKeys = 0
  }
}
