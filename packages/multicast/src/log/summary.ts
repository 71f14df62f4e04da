import { firstWhere, joinRanges, mayMatchWithin, rangesOf } from '@siftcast/schema'
import type { Filter, Ranges, Schema } from '@siftcast/schema'
import type { StoredSummary } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { ALL_PLACES, placeBefore, timeAt, type Place, type Places } from '../model/place.js'

/** So many clocks can be far apart in one block before a fetch has to read it for the times between them. */
const MAX_STRETCHES = 16
/** Batches closer in time than this share a stretch. */
const NEAR_MS = 250

/** What a reader is looking for. */
export interface Sought {
  readonly filter: Filter
  readonly sinceMs?: number | undefined
  readonly untilMs?: number | undefined
}

/** What a block of entries may hold, so that a reader can pass over it. */
export class Summary {
  events = 0
  leastTimeMs = Infinity
  greatestTimeMs = -Infinity
  /** Ascending and disjoint. Every batch lies in one of them. */
  stretches: Places[] = []
  /** Of the declared attributes. Once saved they are kept as JSON, which takes far less memory. */
  private ranges: Ranges | string = ''

  static load({ events, leastTimeMs, greatestTimeMs, stretches, ranges }: StoredSummary): Summary {
    const known = { events, leastTimeMs, greatestTimeMs, ranges }
    return Object.assign(new Summary(), known, { stretches: stretches.length > 0 ? stretches : [ALL_PLACES] })
  }

  add(batch: Batch, schema: Schema | undefined): void {
    this.widenRanges(batch, schema?.attributes ?? [])
    this.events += batch.length
    this.leastTimeMs = Math.min(this.leastTimeMs, batch.header.timeMs)
    this.greatestTimeMs = Math.max(this.greatestTimeMs, batch.header.timeMs)
    this.cover(placeBefore(batch.header))
  }

  /** True only if no event in the block is sought. */
  rulesOut({ filter, sinceMs = 0, untilMs = Infinity }: Sought): boolean {
    if (this.greatestTimeMs < sinceMs || this.leastTimeMs >= untilMs) return true
    return filter.text !== '' && !mayMatchWithin(filter, this.readRanges())
  }

  /** Only once a batch has been added. */
  save(): StoredSummary {
    if (typeof this.ranges !== 'string') this.ranges = JSON.stringify(this.ranges)
    const { events, leastTimeMs, greatestTimeMs, stretches, ranges } = this
    return { events, leastTimeMs, greatestTimeMs, stretches: [...stretches], ranges }
  }

  private readRanges(): Ranges {
    if (typeof this.ranges !== 'string') return this.ranges
    return this.ranges === '' ? [] : (JSON.parse(this.ranges) as Ranges)
  }

  /** With no attribute to bound, no event is parsed. */
  private widenRanges(batch: Batch, attributes: Schema['attributes']): void {
    const known = this.events === 0 ? undefined : this.readRanges()
    if (attributes.length === 0 || known?.length === 0) return void (this.ranges = '')
    BatchEvent.decodeAhead(batch.events)
    const objects = batch.events.map((event) => event.data ?? event.removed?.data).filter((data) => data !== undefined)
    const ranges = rangesOf(attributes, objects)
    this.ranges = known === undefined ? ranges : joinRanges(known, ranges)
  }

  private cover(from: Place): void {
    const { stretches } = this
    const at = firstWhere(stretches, ({ to }) => to > from)
    if ((stretches[at]?.from ?? ALL_PLACES.to) <= from) return
    stretches.splice(at, 0, { from, to: [from, ALL_PLACES.to].join('') })
    if (this.gapAfter(at) < NEAR_MS) this.joinNext(at)
    if (this.gapAfter(at - 1) < NEAR_MS) this.joinNext(at - 1)
    if (stretches.length <= MAX_STRETCHES) return
    const gaps = stretches.map((_, each) => this.gapAfter(each))
    this.joinNext(gaps.indexOf(Math.min(...gaps)))
  }

  private gapAfter(at: number): number {
    const [one, next] = [this.stretches[at], this.stretches[at + 1]]
    return one && next ? timeAt(next.from) - timeAt(one.to) : Infinity
  }

  private joinNext(at: number): void {
    const [one, next] = [this.stretches[at], this.stretches[at + 1]]
    if (one && next) this.stretches.splice(at, 2, { from: one.from, to: next.to })
  }
}
