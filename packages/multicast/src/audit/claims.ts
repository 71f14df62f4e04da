import { createCache, type Cache, type Filter } from '@siftcast/schema'
import type { Feed } from '../delivery/feed.js'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import type { Context } from '../runtime/context.js'

const MAX_CLAIMS = 16
/** An entry must be this much younger than a filter, for its age to count against what the root said. */
const MARGIN_MS = 1000
/** A slow copy makes an entry look this much younger at its holder, at most. */
const SLOW_COPY_MS = 10_000
/** An age is counted by other peers' clocks, which may run fast by this share. */
const DRIFT = 0.001
const MAX_FETCHED_RUNS = 1024

/** A witness's entry. It was appended between the two times, if its segment was never on a disk. */
export interface Exhibit {
  readonly batch: Batch
  readonly epoch: string
  readonly position: number
  readonly earliestMs: number
  readonly latestMs: number
  readonly isRestored: boolean
  readonly generation: number
  /** Its witness has lately left out entries that it has only on its disk. */
  readonly followsHole: boolean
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
  private beganMs = Infinity
  /** For each publisher's run, the last event that a witness has supplied. */
  private fetched: Cache<{ sequence: number; atMs: number }> | undefined

  constructor(
    private readonly context: Context,
    /** It is also owed events from before it began. */
    readonly startsInPast: boolean,
  ) {}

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
    this.beganMs = Math.min(this.beganMs, nowMs)
  }

  onFetched({ source, header, events }: Batch): void {
    const sequence = header.first + (events.at(-1)?.place ?? 0)
    this.fetched ??= createCache(MAX_FETCHED_RUNS)
    if (sequence > (this.fetched.get(source)?.sequence ?? -1))
      this.fetched.set(source, { sequence, atMs: this.context.nowMs })
  }

  hasFetchedFrom(source: string): boolean {
    return this.fetched?.get(source) !== undefined
  }

  /**
   * A witness has supplied a later event of its publisher, and promise 1 does not cover this one: it was published before
   * the subscription began, or under a filter that it does not match. Its reader comes to it only now.
   */
  forgoes(batch: Batch, event: BatchEvent, isAgeSure: boolean): boolean {
    const { data } = event
    const overtakenMs = this.overtakenMs(batch, event)
    if (overtakenMs === undefined || data === undefined) return false
    const takenMs = isAgeSure ? batch.provenance?.takenMs : undefined
    const appendedByMs = takenMs === undefined ? Infinity : takenMs + 1 + DRIFT * (this.context.nowMs - takenMs)
    const publishedByMs = Math.min(overtakenMs, appendedByMs)
    if (publishedByMs < this.beganMs && !this.startsInPast) return true
    const inForce = this.claims.findLastIndex(({ start }) => start !== undefined && start.atMs <= publishedByMs)
    return this.claims.slice(Math.max(0, inForce)).some(({ filter }) => !filter.matches(data))
  }

  /**
   * Promise 1: it was appended once a filter was in force, and matches that and all later ones. If the entry `hasCome`
   * and was judged too old, or a later event was fetched past it, that stands unless it is clearly younger.
   */
  covers(exhibit: Exhibit, event: BatchEvent, hasCome: boolean): boolean {
    const { data } = event
    const marginMs = hasCome || this.overtakenMs(exhibit.batch, event) !== undefined ? SLOW_COPY_MS : 0
    for (const { filter, start } of this.claims.toReversed()) {
      if (data === undefined || !filter.matches(data)) return false
      if (start === undefined || exhibit.latestMs < start.atMs + marginMs) continue
      if (follows(exhibit, start)) return true
    }
    return false
  }

  /** The root had it before a filter began, by its word. A witness that was frozen meanwhile takes it for younger. */
  mayPrecede({ epoch, position, latestMs }: Exhibit): boolean {
    const { recoveryWindowMs } = this.context.settings
    return this.claims.some(
      ({ start }) =>
        start !== undefined && position < (start.lengths.get(epoch) ?? 0) && latestMs < start.atMs + recoveryWindowMs,
    )
  }

  /** When a witness supplied a later event of the same publisher, if one has. */
  overtakenMs({ source, header }: Batch, { place }: BatchEvent): number | undefined {
    const later = this.fetched?.get(source)
    return later !== undefined && header.first + place < later.sequence ? later.atMs : undefined
  }
}

function follows(exhibit: Exhibit, { atMs, wallMs, lengths }: Start): boolean {
  if (exhibit.position >= (lengths.get(exhibit.epoch) ?? 0)) return true
  // The lengths are the root's word, and it may have overstated them.
  return !exhibit.isRestored && exhibit.earliestMs > atMs + MARGIN_MS && exhibit.batch.header.timeMs > wallMs
}
