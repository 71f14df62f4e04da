import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Block, LogEntry } from '../log/segment-file.js'
import { greatestShownAgeMs, type Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { select } from '../tree/sieve.js'
import type { Question } from '../wire/messages.js'
import type { TotalOrder } from './total-order.js'

export type Pull = Extract<Question, { type: 'pull' }>

/** A filter up to this cost adds little to the cost of parsing an event. */
const ORDINARY_FILTER_COST = 64
const BURST_MS = 250

/** Reads one page of a log for a subscriber that is behind. `length` is how much of the segment may be shown. */
export function readPage(
  context: Context,
  source: { log: Log; length: number; order: TotalOrder } | undefined,
  pull: Pull,
  asker: Link | undefined,
  respond: Respond,
): void {
  const { epoch, from, filter, sinceMs, latestOnly, withTwins = false } = pull
  const segment = source?.log.segment(epoch)
  const to = Math.min(pull.to, source?.length ?? 0)
  if (source === undefined || segment === undefined || from >= to)
    return respond({ type: 'page', span: { epoch, from, to: from, entries: [] }, trim: { to: 0, ageMs: 0 } })
  if (isOverdrawn(context, asker)) return respond(RETRY_BUSY)

  const { log, order } = source
  const maxAgeMs = greatestShownAgeMs(pull.maxAgeMs, context.nowMs - segment.restoredAtMs)
  const owed = (entry: LogEntry, batch: Batch): Batch | undefined => {
    const ageMs = context.nowMs - entry.appendedMs
    // A reader of the latest values needs an expired one, or an older value would take its place.
    if (ageMs >= (batch.header.ttlMs ?? Infinity) && !latestOnly) return undefined
    if (segment.repeats?.has(entry.position) === true && ageMs < maxAgeMs && !latestOnly && !withTwins) return undefined
    if (ageMs < maxAgeMs) return batch
    if (batch.header.timeMs < (sinceMs ?? Infinity)) return undefined
    if (latestOnly && log.keepsLatest) return log.latestOf(segment, entry.position, batch)
    return historyIn(log, segment, entry, batch, ageMs - (pull.elapsedMs ?? 0))
  }
  const pick = (entry: LogEntry, whole: Batch): Batch | undefined => {
    const batch = owed(entry, whole)
    return batch && select(batch, filter, asker !== undefined)
  }
  const skips = (block: Block): boolean => {
    const isRecent = context.nowMs - block.newestMs < maxAgeMs
    if (latestOnly && !isRecent && log.lacksLatest(segment, block)) return true
    return block.summary.rulesOut({ filter, sinceMs: isRecent ? 0 : (sinceMs ?? Infinity) })
  }
  const costFactor = costFactorOf(filter)
  const maxBytes = WIRE_LIMITS.batchBytes / costFactor
  // Paid in advance, since more pulls may come before the disk has answered.
  charge(context, asker, WIRE_LIMITS.batchBytes)
  log.read(segment, { from, to, maxBytes, pick, latestOnly, skips }, ({ span, trim, scannedBytes }) => {
    charge(context, asker, scannedBytes * costFactor - WIRE_LIMITS.batchBytes)
    const shown = withTwins ? span : order.show(span)
    respond(shown === undefined ? RETRY_BUSY : { type: 'page', span: shown, trim })
  })
}

/** Past its age an entry may be here only for repairs, but its latest values are still history. */
export function historyIn(log: Log, segment: Segment, entry: LogEntry, batch: Batch, ageMs: number): Batch | undefined {
  return ageMs <= log.historyAgeMs ? batch : log.latestOf(segment, entry.position, batch)
}

export type Budget = Pick<Link, 'congested' | 'pullsPaidUntilMs'>

export function isOverdrawn({ nowMs }: Context, asker: Budget | undefined): boolean {
  return asker !== undefined && (asker.congested || asker.pullsPaidUntilMs > nowMs + BURST_MS)
}

export function charge({ nowMs, settings }: Context, asker: Budget | undefined, bytes: number): void {
  if (asker === undefined) return
  asker.pullsPaidUntilMs = Math.max(asker.pullsPaidUntilMs, nowMs) + (1000 * bytes) / settings.maxPullBytesPerSecond
}

export function costFactorOf(filter: Pick<Pull['filter'], 'cost' | 'scanCost'>): number {
  return Math.max(1, filter.cost / ORDINARY_FILTER_COST, filter.scanCost)
}
