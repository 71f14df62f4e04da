import type { Filter } from '@siftcast/schema'
import type { Feed } from '../delivery/feed.js'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import type { Context } from '../runtime/context.js'

const MAX_CLAIMS = 16
/** An entry must be this much younger than a filter, for its age to count against what the root said. */
const MARGIN_MS = 1000
/** A slow copy makes an entry look this much younger at its holder, at most. */
const SLOW_COPY_MS = 10_000

/** A witness's entry. It was appended between the two times, if its segment was never on a disk. */
export interface Exhibit {
  readonly batch: Batch
  readonly epoch: string
  readonly position: number
  readonly earliestMs: number
  readonly latestMs: number
  readonly isRestored: boolean
  readonly generation: number
}

/** When a filter came into force, and how long the segments then were. */
interface Start {
  readonly atMs: number
  readonly wallMs: number
  readonly lengths: ReadonlyMap<string, number>
}

/** One subscription's last filters, which say what it can claim of a witness. */
export class Claims {
  private readonly claims: { filter: Filter; start: Start | undefined }[] = []

  constructor(private readonly context: Context) {}

  /** When the first of them came into force. */
  get sinceMs(): number {
    return this.claims.find(({ start }) => start !== undefined)?.start?.atMs ?? Infinity
  }

  onFilter(filter: Filter): void {
    if (this.claims.at(-1)?.filter.text === filter.text) return
    if (this.claims.push({ filter, start: undefined }) > MAX_CLAIMS) this.claims.shift()
  }

  onInForce({ readers }: Feed): void {
    const last = this.claims.at(-1)
    if (last === undefined || last.start !== undefined) return
    const { nowMs, wallMs } = this.context
    const marks = readers.flatMap(({ cursor }) => cursor?.snapshot(nowMs).cursors ?? [])
    const lengths = new Map(marks.map(({ epoch, length, known = length }) => [epoch, known]))
    last.start = { atMs: nowMs, wallMs, lengths }
  }

  /**
   * Promise 1: it was appended once a filter was in force, and matches that and all later ones. If the entry `hasCome`
   * and was judged too old, that stands unless it is clearly younger.
   */
  covers(exhibit: Exhibit, { data }: BatchEvent, hasCome: boolean): boolean {
    for (const { filter, start } of this.claims.toReversed()) {
      if (data === undefined || !filter.matches(data)) return false
      if (start === undefined || exhibit.latestMs < start.atMs + (hasCome ? SLOW_COPY_MS : 0)) continue
      if (follows(exhibit, start)) return true
    }
    return false
  }
}

function follows(exhibit: Exhibit, { atMs, wallMs, lengths }: Start): boolean {
  if (exhibit.position >= (lengths.get(exhibit.epoch) ?? 0)) return true
  // The lengths are the root's word, and it may have overstated them.
  return !exhibit.isRestored && exhibit.earliestMs > atMs + MARGIN_MS && exhibit.batch.header.timeMs > wallMs
}
