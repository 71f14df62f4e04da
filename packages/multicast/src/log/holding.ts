import type { Batch } from '../model/batch.js'
import type { Rank } from '../model/write-order.js'
import type { Segment } from './segment.js'

/** What one costs in memory beside its words, and what each of those does. */
const OVERHEAD_BYTES = 320
const WORD_BYTES = 8

/** An entry that holds latest values. It knows which of its events they are, so that none need be parsed again. */
export class Holding {
  /** For how many keys it stands. */
  values = 0
  /** A bit for each place in its batch, 32 to a word. */
  private readonly words: number[]

  constructor(
    readonly id: number,
    readonly segment: Segment,
    readonly position: number,
    readonly rank: Rank,
    /** It has removals, or values that expire. */
    readonly isMarker: boolean,
    places: number,
    public stock: Stock,
  ) {
    this.words = new Array<number>(Math.ceil(places / 32)).fill(0)
  }

  get bytes(): number {
    return OVERHEAD_BYTES + WORD_BYTES * this.words.length
  }

  /** The event at this place begins or ceases to be a latest value. */
  mark(place: number, stands: boolean): void {
    const word = this.words[place >>> 5] ?? 0
    const bit = 1 << (place & 31)
    this.words[place >>> 5] = stands ? word | bit : word & ~bit
    this.values += stands ? 1 : -1
    this.stock.count(this, stands ? 1 : -1)
  }

  /** The part of its batch that is the newest of its keys, if any. Removals and expired values count. */
  latestIn(batch: Batch): Batch | undefined {
    if (this.values === batch.length) return batch
    const events = batch.events.filter(({ place }) => ((this.words[place >>> 5] ?? 0) & (1 << (place & 31))) !== 0)
    return events.length === 0 ? undefined : batch.subset(events)
  }
}

/** What one file holds. */
export class Stock {
  /** By position. */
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
