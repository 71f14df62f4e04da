import { obtain } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import type { Place } from '../model/place.js'
import { compareRanks, type Rank } from '../model/write-order.js'

/** An entry as it came. All its values share this. */
export interface Origin {
  readonly batch: Batch
  readonly place: Place
  readonly rank: Rank
}

interface Picked {
  readonly origin: Origin
  readonly event: BatchEvent
}

/** The last write to each key, of those that a reader has been shown. Removed and expired values count too. */
export class LatestPicker {
  private readonly values = new Map<string, Picked>()

  offer(key: string, origin: Origin, event: BatchEvent): void {
    const standing = this.values.get(key)
    const lead = standing && (compareRanks(origin.rank, standing.origin.rank) || event.place - standing.event.place)
    if ((lead ?? 1) > 0) this.values.set(key, { origin, event })
  }

  /** For a write that its key cell had not ranked yet. It will come last there, unless it is a resend. */
  offerAsLast(key: string, origin: Origin, event: BatchEvent): void {
    const { rank } = origin
    const standing = this.values.get(key)?.origin.rank
    if (standing?.source === rank.source && standing.first > rank.first) return
    this.offer(key, { ...origin, rank: { ...rank, stamp: Number.MAX_SAFE_INTEGER } }, event)
  }

  /** In the order of a fetch. */
  oldestFirst(isWanted: (event: BatchEvent) => boolean): { batch: Batch; events: BatchEvent[] }[] {
    const byPlace = new Map<Place, Picked[]>()
    for (const value of this.values.values())
      if (isWanted(value.event)) obtain(byPlace, value.origin.place, () => []).push(value)
    const runs: { batch: Batch; events: BatchEvent[] }[] = []
    for (const place of [...byPlace.keys()].sort()) {
      const values = byPlace.get(place)?.sort((a, b) => a.event.place - b.event.place) ?? []
      // The parts of one batch share their header and their age.
      if (values[0] !== undefined)
        runs.push({ batch: values[0].origin.batch, events: values.map(({ event }) => event) })
    }
    return runs
  }
}
