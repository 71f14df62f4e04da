import { obtain } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { keyReaderOf } from '../model/latest-key.js'
import { compareRanks, rankOf } from '../model/write-order.js'
import { Holding, Stock } from './holding.js'
import type { LogEntry, SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** What a key costs in memory beside its text. */
const KEY_OVERHEAD_BYTES = 64
const PLACES = WIRE_LIMITS.batchEvents

/** A holding's id and a place in its batch, as one number. An object for each key would take half as much memory again. */
type Slot = number

/** The file that an entry has moved to, if it was kept. */
export type Succession = (holding: Holding) => SegmentFile | undefined

/** Which event of one log is each key's latest value. It keeps count, so that most questions need no entry read. */
export class LatestIndex {
  /** It has seen all of the log. */
  isReady = false
  /** How many values have left with nothing in their place. */
  shedValues = 0
  /** A key whose holding is no longer among `holdings` is gone. */
  private readonly byKey = new Map<string, Slot>()
  private readonly holdings = new Map<number, Holding>()
  private readonly stocks = new WeakMap<SegmentFile, Stock>()
  private readonly keyOf: (event: BatchEvent) => string | undefined
  private nextId = 0
  private goneKeys = 0
  private keyBytes = 0
  private holdingBytes = 0

  constructor(readonly latestBy: readonly string[]) {
    this.keyOf = keyReaderOf(latestBy)
  }

  get bytes(): number {
    const { size } = this.byKey
    return Math.ceil(this.keyBytes * (1 - this.goneKeys / Math.max(1, size))) + this.holdingBytes
  }

  get(key: string): { holding: Holding; place: number } | undefined {
    const slot = this.byKey.get(key)
    if (slot === undefined) return undefined
    const holding = this.holdingAt(slot)
    return holding && { holding, place: slot % PLACES }
  }

  /** The keys that have a value or a marker. */
  *keys(): Generator<[key: string, holding: Holding]> {
    for (const [key, slot] of this.byKey) {
      const holding = this.holdingAt(slot)
      if (holding !== undefined) yield [key, holding]
    }
  }

  stockOf(file: SegmentFile): Stock {
    return obtain(this.stocks, file, () => new Stock())
  }

  /** Entries may come in any order, and more than once. */
  add(segment: Segment, file: SegmentFile, { position, stamp }: LogEntry, batch: Batch): void {
    const stock = this.stockOf(file)
    if (stock.holdings.has(position)) return
    const { events, header } = batch
    BatchEvent.decodeAhead(events)
    const isMarker = header.ttlMs !== undefined || events.some((event) => event.removed !== undefined)
    const holding = new Holding(this.nextId++, segment, position, rankOf(batch, stamp), isMarker, header.count, stock)
    stock.holdings.set(position, holding)
    this.holdings.set(holding.id, holding)
    this.holdingBytes += holding.bytes
    for (const event of events) {
      const key = this.keyOf(event)
      if (key === undefined) stock.hasKeyless = true
      else this.offer(key, holding, event.place)
    }
    if (holding.values === 0) this.release(holding)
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
        this.shedValues += holding.values
        this.release(holding)
      }
    }
    this.stocks.delete(file)
    if (4 * this.goneKeys > this.byKey.size) this.sweep()
  }

  private holdingAt(slot: Slot): Holding | undefined {
    return this.holdings.get(Math.floor(slot / PLACES))
  }

  private offer(key: string, holding: Holding, place: number): void {
    const slot = this.byKey.get(key)
    const standing = slot === undefined ? undefined : this.holdingAt(slot)
    if (standing !== undefined && standing !== holding && compareRanks(holding.rank, standing.rank) <= 0) return
    this.byKey.set(key, holding.id * PLACES + place)
    holding.mark(place, true)
    if (slot === undefined) this.keyBytes += KEY_OVERHEAD_BYTES + key.length
    else if (standing === undefined) this.goneKeys--
    else {
      standing.mark(slot % PLACES, false)
      if (standing.values === 0) this.release(standing)
    }
  }

  private release(holding: Holding): void {
    holding.stock.holdings.delete(holding.position)
    this.holdings.delete(holding.id)
    this.holdingBytes -= holding.bytes
  }

  /** A file is deleted unread, so its keys are only found by looking at all. */
  private sweep(): void {
    for (const [key, slot] of this.byKey) {
      if (this.holdingAt(slot) !== undefined) continue
      this.byKey.delete(key)
      this.keyBytes -= KEY_OVERHEAD_BYTES + key.length
    }
    this.goneKeys = 0
  }
}
