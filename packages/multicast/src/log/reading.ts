import { WIRE_LIMITS } from '../base/settings.js'
import type { Batch } from '../model/batch.js'
import type { Context } from '../runtime/context.js'
import type { Entry, Span, Trim } from '../wire/messages.js'
import type { Archive } from './archive.js'
import type { Block, LogEntry, Positions } from './segment-file.js'
import type { FiledBlock, Hole, Segment } from './segment.js'

export interface Reading extends Positions {
  /** It stops once it has looked at this much. */
  readonly maxBytes: number
  /** What to take of each entry. If it asks for latest values among those that are not past their age, say `latestOnly`. */
  readonly pick?: ((entry: LogEntry, batch: Batch) => Batch | undefined) | undefined
  readonly latestOnly?: boolean | undefined
  /** True for a block of which `pick` would take nothing. */
  readonly skips?: ((block: Block) => boolean) | undefined
}

export interface Page {
  span: Span
  trim: Trim
  scannedBytes: number
}

interface Source {
  readonly archive: Archive | undefined
  readonly historyAgeMs: number
  batchOf: (entry: LogEntry) => Batch
}

/** Reads on until the end of a block, or up to a hole. A page that begins in a hole is that hole, and says so. */
export function readSpan(
  context: Context,
  log: Source,
  segment: Segment,
  reading: Reading,
  done: (page: Page) => void,
): void {
  const { archive } = log
  const { from, to, pick, latestOnly } = reading
  const again = (): void => readSpan(context, log, segment, reading, done)
  // It went to other peers while the disk was being read, so nothing can be said of it here.
  if (segment.isDropped) return done(pageOf(context, log, segment, [], { ...reading, to: from }))
  const { next, hole } = lookAhead(segment, reading)
  if (hole !== undefined && hole.from <= from) return done(damagedPage(context, segment, hole, reading))
  const end = Math.min(to, hole?.from ?? Infinity)
  const give = (entries: Iterable<LogEntry>, until: number): void =>
    done(pageOf(context, log, segment, entries, { ...reading, to: Math.min(end, until) }))

  if (archive === undefined) return give(segment.tail.entriesFrom(from), end)
  if (next === undefined || next.block.from >= end) return give([], end)
  const { holes } = segment
  archive.store.read(segment, next, from, (found) => {
    const mayPickLatest = latestOnly === true || context.nowMs - next.file.oldestMs > log.historyAgeMs
    if (pick !== undefined && mayPickLatest && archive.isIndexing) archive.whenIndexed(again)
    else if (next.file.state === 'retired' || segment.holes !== holes) again()
    else give(found.entries, found.to)
  })
}

/** The first block that is wanted, and the first hole that lies in no unwanted one. */
function lookAhead(
  segment: Segment,
  { from, to, skips }: Reading,
): { next: FiledBlock | undefined; hole: Hole | undefined } {
  let holes = segment.holes.filter((hole) => hole.to > from)
  for (const next of segment.blocksFrom(from)) {
    const { block } = next
    if (block.from >= to || skips?.(block) !== true) return { next, hole: holes[0] }
    holes = holes.filter((hole) => hole.from < block.from || hole.to > block.to)
  }
  return { next: undefined, hole: holes[0] }
}

function pageOf(context: Context, log: Source, segment: Segment, found: Iterable<LogEntry>, reading: Reading): Page {
  const { from, maxBytes, pick } = reading
  const entries: Entry[] = []
  let scannedBytes = 0
  let { to } = reading
  for (const entry of found) {
    const { position, appendedMs, stamp, bytes } = entry
    if (position >= to) break
    if (scannedBytes >= maxBytes || entries.length === WIRE_LIMITS.entriesPerMessage) {
      to = position
      break
    }
    scannedBytes += bytes.length
    const batch = pick === undefined ? log.batchOf(entry) : pick(entry, log.batchOf(entry))
    if (batch !== undefined)
      entries.push({ position, ageMs: ageOf(context, appendedMs), batch, ...(stamp !== undefined && { stamp }) })
  }
  return { span: { epoch: segment.epoch, from, to, entries }, trim: trimOf(context, segment), scannedBytes }
}

/** To a peer that does not know of damage, it reads as a trim that has just happened. */
function damagedPage(context: Context, segment: Segment, hole: Hole, { from, to }: Positions): Page {
  const end = Math.min(to, hole.to)
  const trim = { ...trimOf(context, segment), to: end, ageMs: ageOf(context, hole.newestMs), quietMs: 0, damaged: true }
  return { span: { epoch: segment.epoch, from, to: end, entries: [] }, trim, scannedBytes: 0 }
}

export function trimOf(context: Context, segment: Segment): Trim {
  const { trimmedTo, trimmedAtMs, restoredAtMs, quietSinceMs, fed, follows, sharding } = segment
  return {
    to: trimmedTo,
    ageMs: trimmedTo === 0 ? 0 : ageOf(context, trimmedAtMs),
    restoredAgeMs: restoredAtMs === -Infinity ? undefined : ageOf(context, restoredAtMs),
    quietMs: trimmedTo === 0 ? undefined : ageOf(context, quietSinceMs),
    ...(fed && { fed }),
    ...(follows && { follows }),
    ...(sharding && { sharding }),
  }
}

function ageOf({ nowMs }: Context, sinceMs: number): number {
  return Math.max(0, Math.floor(nowMs - sinceMs))
}
