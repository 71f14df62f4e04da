import { joinRanges, mayMatchWithin, rangesOf } from '@siftcast/schema'
import type { Filter, Ranges, Schema } from '@siftcast/schema'
import type { StoredSummary } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { ALL_PLACES, placeBefore, type Places } from '../model/place.js'
import { cover } from './stretches.js'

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

  add(batch: Batch, schema: Schema | undefined, turn?: number): void {
    this.widenRanges(batch, schema?.attributes ?? [])
    this.events += batch.length
    this.leastTimeMs = Math.min(this.leastTimeMs, batch.header.timeMs)
    this.greatestTimeMs = Math.max(this.greatestTimeMs, batch.header.timeMs)
    const from = placeBefore(batch.header, turn)
    cover(this.stretches, { from, to: [from, ALL_PLACES.to].join('') })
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
}
