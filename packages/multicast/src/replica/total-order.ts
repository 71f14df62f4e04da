import { obtain } from '@siftcast/schema'
import { run, wait, type Steps } from '../base/steps.js'
import type { Log } from '../log/log.js'
import type { Page } from '../log/reading.js'
import type { EntryPlace } from '../log/resends.js'
import type { Segment } from '../log/segment.js'
import { nameOfBatch, type Batch } from '../model/batch.js'
import { lengthUpTo, type LogEnd } from '../model/epoch.js'
import { MAX_SET_BACK_MS, timeAt, TURNS_PER_MS } from '../model/place.js'
import type { Context } from '../runtime/context.js'
import type { Entry, Span } from '../wire/messages.js'
import type { HolderSet } from './holder-set.js'

/** A publisher sends a batch again within half of this. */
const RESEND_PATIENCE_MS = 1000
/** Resends lie at the start of the segments that follow. */
const SEARCHED_SEGMENTS = 8
const SEARCHED_BYTES = 16 * 1024 * 1024
/** A search is made again after so long out of use, or so long after it ended if the log has since been given more. */
const SEARCH_LIFE_MS = 10_000

/** A batch in a later segment, which follows so many entries of the late one. */
interface Twin {
  turn: number | undefined
  follows: number
}

interface Search {
  /** What later segments hold, by the names of the batches. */
  resent: Map<string, Twin[]> | undefined
  endedMs: number
  usedMs: number
}

/**
 * What a root does for `order: total`. Each segment names the end of the log that it follows, so entries that turn up
 * beyond that end are known to be late. Most were never acknowledged and have been sent again, and readers are given only
 * the resend. The others were taken by two roots side by side, and are a gap.
 */
export class TotalOrder {
  private lastTurn: number | undefined
  private readonly sinceMs: number
  private readonly searches = new WeakMap<Segment, Search>()
  private known = { edition: '', lengths: new Map<string, number>() }

  constructor(
    private readonly context: Context,
    private readonly log: Log,
    private readonly holders: HolderSet,
  ) {
    this.sinceMs = context.nowMs
  }

  /** Another peer may have more of the order than this one. */
  get awaitsHolders(): boolean {
    const { log, holders } = this
    return log.isTotallyOrdered && log.failure === undefined && (!holders.answered || holders.expectsMore)
  }

  /** A root that is cut off must not begin a segment, which would make all that the others take late. */
  get mayBegin(): boolean {
    return !this.log.isTotallyOrdered || this.holders.complete
  }

  /** Whether no other root has gone on from this one's open segment. */
  mayContinue(open: Segment): boolean {
    const { log, holders } = this
    if (!log.isTotallyOrdered) return true
    return log.segments.at(-1) === open && !(holders.expectsMore && holders.epochs.some((epoch) => epoch > open.epoch))
  }

  /** Gives what a new segment follows. A marker has no entry, and so no place in the order. */
  begin(isMarker: boolean): LogEnd | undefined {
    this.lastTurn = undefined
    const { epoch = '', length = 0 } = this.log.segments.findLast((segment) => !segment.isMarker) ?? {}
    return this.log.isTotallyOrdered && !isMarker ? { epoch, length } : undefined
  }

  /** Turns only grow, and stay near the batches' times, so that a fetch finds them as it finds any other place. */
  turnFor({ header }: Batch): number | undefined {
    if (!this.log.isTotallyOrdered) return undefined
    return (this.lastTurn = Math.max((this.lastTurn ?? this.lastStoredTurn()) + 1, header.timeMs * TURNS_PER_MS))
  }

  isLate({ segment, position }: EntryPlace): boolean {
    return segment !== this.log.segments.at(-1) && position >= this.orderedLength(segment.epoch)
  }

  /** A page as readers are given it. Undefined while it is not known which of its late entries were sent again. */
  show(span: Span): Span | undefined {
    const ordered = this.orderedLength(span.epoch)
    const segment = this.log.segment(span.epoch)
    if (segment === undefined || span.entries.every(({ position }) => position < ordered)) return span
    const resent = this.resentOf(segment)
    if (resent === undefined) return undefined
    const entries = span.entries.flatMap((entry) => {
      if (entry.position < ordered) return entry
      const twins = resent.get(nameOfBatch(entry.batch)) ?? []
      return twins.some((twin) => !isRepeatOf(entry, twin)) ? [] : { ...entry, late: true }
    })
    return { ...span, entries }
  }

  private orderedLength(epoch: string): number {
    const { segments, absorbedMs, isTotallyOrdered } = this.log
    if (!isTotallyOrdered) return Infinity
    const edition = `${segments.length}/${segments.at(-1)?.epoch ?? ''}/${absorbedMs}`
    if (edition !== this.known.edition) this.known = { edition, lengths: orderedLengthsOf(segments) }
    return this.known.lengths.get(epoch) ?? Infinity
  }

  private lastStoredTurn(): number {
    let lastMs = 0
    for (const { files, tail, length } of this.log.segments) {
      for (const { stretches } of files) lastMs = Math.max(lastMs, timeAt(stretches.at(-1)?.to ?? '') || 0)
      for (const { stamp = 0 } of tail.entriesFrom(length - 1)) lastMs = Math.max(lastMs, stamp / TURNS_PER_MS)
    }
    return Math.floor(Math.min(lastMs, this.context.wallMs + MAX_SET_BACK_MS) + 1) * TURNS_PER_MS
  }

  private resentOf(segment: Segment): Search['resent'] {
    const { nowMs } = this.context
    let search = this.searches.get(segment)
    if (search === undefined || this.isStale(search)) {
      this.searches.set(segment, (search = { resent: undefined, endedMs: Infinity, usedMs: nowMs }))
      run(this.searching(segment, search))
    }
    search.usedMs = nowMs
    return search.resent
  }

  /** One page may need those of many segments at once, and each of its tries begins only one. */
  private isStale({ endedMs, usedMs }: Search): boolean {
    const sinceMs = this.log.absorbedMs > endedMs ? endedMs : Math.max(endedMs, usedMs)
    return this.context.nowMs - sinceMs > SEARCH_LIFE_MS
  }

  private *searching(late: Segment, search: Search): Steps {
    const { context, log } = this
    const waitMs = Math.max(this.sinceMs, log.absorbedMs) + RESEND_PATIENCE_MS - context.nowMs
    yield* wait((done) => context.after('awaitResends', Math.max(0, waitMs), done))
    const resent = new Map<string, Twin[]>()
    for (const segment of log.segments.filter(({ epoch }) => epoch > late.epoch).slice(0, SEARCHED_SEGMENTS)) {
      // A resend that a crash could take back is no substitute.
      const to = this.holders.heldLength(segment)
      const follows = segment.follows === undefined ? 0 : lengthUpTo(segment.follows, late.epoch)
      for (let [from, bytes] = [0, 0]; from < to && bytes < SEARCHED_BYTES;) {
        const { span, scannedBytes } = yield* wait<Page>((done) =>
          log.read(segment, { from, to, maxBytes: Infinity }, done),
        )
        for (const { batch, stamp: turn } of span.entries)
          obtain(resent, nameOfBatch(batch), () => []).push({ turn, follows })
        from = span.to > from ? span.to : to
        bytes += scannedBytes
        yield* wait((done) => context.after('readNextBlock', 0, done))
      }
    }
    Object.assign(search, { resent, endedMs: context.nowMs })
  }
}

/** What a root appends again for a new holder keeps its turn. Live readers are not given it, so it is no substitute. */
function isRepeatOf({ position, stamp }: Entry, { turn, follows }: Twin): boolean {
  return turn === stamp && position < follows
}

/** For the segments that have late entries, how many come before those. */
function orderedLengthsOf(segments: readonly Segment[]): Map<string, number> {
  const lengths = new Map<string, number>()
  let earliest: LogEnd | undefined
  for (const { epoch, length, follows } of segments.toReversed()) {
    const ordered = earliest === undefined ? Infinity : lengthUpTo(earliest, epoch)
    if (ordered < length) lengths.set(epoch, ordered)
    if (follows !== undefined && (earliest === undefined || follows.length < lengthUpTo(earliest, follows.epoch)))
      earliest = follows
  }
  return lengths
}
