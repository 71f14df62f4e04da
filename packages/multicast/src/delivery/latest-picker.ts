import { obtain } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import { placeOf, type Place } from '../model/place.js'
import { compareRanks, rankOf, type Rank } from '../model/write-order.js'
import type { Entry } from '../wire/messages.js'

const ABOVE_ALL_STAMPS = 2 ** 50

/** An entry as it came. All its values share this. */
export interface Origin {
  readonly batch: Batch
  readonly place: Place
  readonly rank: Rank
  /** When a root took it, by this peer's monotonic clock. */
  readonly takenMs: number
}

export function originOf({ batch, ageMs, stamp }: Entry, nowMs: number): Origin {
  const takenMs = nowMs - ageMs
  return { batch: batch.withProvenance({ takenMs }), takenMs, place: placeOf(batch.header), rank: rankOf(batch, stamp) }
}

export interface Picked {
  readonly origin: Origin
  readonly event: BatchEvent
}

/** The last write to each key, of those that a reader has been shown. Removed and expired values count too. */
export class LatestPicker {
  private readonly values = new Map<string, Picked>()

  has(key: string): boolean {
    return this.values.has(key)
  }

  offer(key: string, origin: Origin, event: BatchEvent): void {
    const standing = this.values.get(key)
    const lead = standing && (compareRanks(origin.rank, standing.origin.rank) || event.place - standing.event.place)
    if ((lead ?? 1) > 0) this.values.set(key, { origin, event })
  }

  /** For a write that its key cell had not ranked yet. Unless it is a resend, it follows all that were taken before it. */
  offerAsLast(key: string, origin: Origin, event: BatchEvent): void {
    const rank = { ...origin.rank, stamp: ABOVE_ALL_STAMPS + origin.takenMs }
    const standing = this.values.get(key)
    const last = { origin: { ...origin, rank }, event }
    if (standing?.origin.rank.source !== rank.source) this.offer(key, last.origin, event)
    else if (rank.first + event.place > standing.origin.rank.first + standing.event.place) this.values.set(key, last)
  }

  /** Gives its values away. */
  takeOnly(isWanted: (event: BatchEvent) => boolean): Map<string, Picked> {
    for (const [key, { event }] of this.values) if (!isWanted(event)) this.values.delete(key)
    return this.values
  }
}

/** In the order of a fetch. */
export function oldestFirst(picked: Iterable<Picked>): { batch: Batch; events: BatchEvent[] }[] {
  const byPlace = new Map<Place, Picked[]>()
  for (const value of picked) obtain(byPlace, value.origin.place, () => []).push(value)
  const runs: { batch: Batch; events: BatchEvent[] }[] = []
  for (const place of [...byPlace.keys()].sort()) {
    const values = byPlace.get(place)?.sort((a, b) => a.event.place - b.event.place) ?? []
    // The parts of one batch share their header and their age.
    if (values[0] !== undefined) runs.push({ batch: values[0].origin.batch, events: values.map(({ event }) => event) })
  }
  return runs
}
