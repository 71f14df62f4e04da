import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import { greatestShownAgeMs, type LogEntry } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { select } from '../tree/sieve.js'
import type { Answer, Question } from '../wire/messages.js'

export type Pull = Extract<Question, { type: 'pull' }>

/** A filter up to this cost adds little to the cost of parsing an event. */
const ORDINARY_FILTER_COST = 64
const BURST_MS = 250

/** Reads one page of a log for a subscriber that is behind. `length` is how much of the segment may be shown. */
export function readPage(
  context: Context,
  source: { log: Log; length: number; historyAgeMs: number } | undefined,
  pull: Pull,
  asker: Link | undefined,
): Answer {
  const { nowMs, settings } = context
  const segment = source?.log.segment(pull.epoch)
  if (source === undefined || segment === undefined || pull.from >= Math.min(pull.to, source.length)) {
    return {
      type: 'page',
      span: { epoch: pull.epoch, from: pull.from, to: pull.from, entries: [] },
      trim: { to: 0, ageMs: 0 },
    }
  }
  if (asker !== undefined && (asker.congested || asker.pullsPaidUntilMs > nowMs + BURST_MS)) return RETRY_BUSY

  const { log, historyAgeMs } = source
  const stored = (entry: LogEntry, ageMs: number): Batch | undefined => {
    if (pull.sinceMs === undefined) return undefined
    // Past its age an entry may be here only for repairs, but its latest values are still history.
    const isWhole = ageMs - (pull.elapsedMs ?? 0) <= historyAgeMs && !(pull.latestOnly && log.keepsLatest)
    const batch = isWhole ? log.batchOf(entry) : log.latestOf(entry)
    return batch !== undefined && batch.header.timeMs >= pull.sinceMs ? batch : undefined
  }
  const maxAgeMs = greatestShownAgeMs(pull.maxAgeMs, nowMs - segment.restoredAtMs)
  const pick = (entry: LogEntry): Batch | undefined => {
    const ageMs = nowMs - entry.appendedMs
    const batch = ageMs < maxAgeMs ? log.batchOf(entry) : stored(entry, ageMs)
    return batch && select(batch, pull.filter, asker !== undefined)
  }
  const costFactor = costFactorOf(pull.filter)
  const range = { from: pull.from, to: Math.min(pull.to, source.length), maxBytes: WIRE_LIMITS.batchBytes / costFactor }
  const { span, trim, scannedBytes } = log.read(segment, range, pick)
  if (asker !== undefined) {
    const priceMs = (1000 * scannedBytes * costFactor) / settings.maxPullBytesPerSecond
    asker.pullsPaidUntilMs = Math.max(asker.pullsPaidUntilMs, nowMs) + priceMs
  }
  return { type: 'page', span, trim }
}

export function costFactorOf(filter: Pull['filter']): number {
  return Math.max(1, filter.cost / ORDINARY_FILTER_COST, filter.scanCost)
}
