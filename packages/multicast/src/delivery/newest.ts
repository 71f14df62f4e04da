import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { placeOf, type EventPlace } from '../model/place.js'
import { SeenEvents } from './seen-events.js'

/** Enough to tell a publisher's resends. */
const SEEN_WORDS = 16_384

/** Counts events from the newest back, until it has a number of them. */
export class Newest {
  /** The events so far, newest batch first, for as long as they fit in memory. */
  kept: { batch: Batch; events: BatchEvent[] }[] | undefined = []
  oldest: EventPlace | undefined
  private readonly seen = new SeenEvents(SEEN_WORDS)

  constructor(
    public lacking: number,
    private roomBytes: number,
  ) {}

  /** `offered` are some of the batch's events, in order. */
  offer(batch: Batch, offered: readonly BatchEvent[]): void {
    const { first, timeMs } = batch.header
    BatchEvent.decodeAhead(offered)
    const counts = ({ data, place }: BatchEvent): boolean =>
      data !== undefined && this.seen.add(batch.source, first + place, timeMs) !== 'repeat'
    const events = offered.filter(counts).slice(-this.lacking)
    if (events[0] === undefined) return
    this.lacking -= events.length
    this.oldest = { batch: placeOf(batch.header, batch.provenance?.turn), leaf: events[0].place }
    this.roomBytes -= batch.footprint
    if (this.roomBytes < 0) this.kept = undefined
    this.kept?.push({ batch, events })
  }
}
