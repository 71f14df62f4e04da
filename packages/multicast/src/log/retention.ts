import { WIRE_LIMITS } from '../base/settings.js'
import type { Context } from '../runtime/context.js'
import type { SpentShare } from './latest-index.js'
import type { Log } from './log.js'
import type { LogEntry } from './segment.js'

/** Stubs never expire: they are how a subscriber that was away for any time learns that it missed something. */
const MAX_STUBS = 16
/** Trimming a little more than is needed spares a search for the largest log at every append. */
const SLACK = 1 / 64
const MiB = 1024 * 1024

/** Decides which entries go: by age, by bytes, and by `latestBy`. */
export class Retention {
  private youngestTrim = { ageMs: Infinity, atMs: -Infinity }

  constructor(private readonly context: Context) {}

  /** The recovery window, or less if a byte bound has lately cut it short. */
  get effectiveWindowMs(): number {
    const { nowMs, settings } = this.context
    const { ageMs, atMs } = this.youngestTrim
    return Math.min(settings.recoveryWindowMs, Math.floor(ageMs + nowMs - atMs))
  }

  /** The age up to which all events are history. With `latestBy` and no age, only the latest values are for long. */
  historyAgeMs(log: Log): number {
    if (log.history === undefined) return 0
    return log.history.ageMs ?? (log.keepsLatest ? this.context.retentionMs : Infinity)
  }

  expire(log: Log): void {
    const oldestMs = this.context.nowMs - Math.max(this.context.retentionMs, this.historyAgeMs(log))
    for (const segment of log.segments) {
      for (const entry of segment.from(segment.expiredTo)) {
        if (entry.appendedMs > oldestMs) break
        this.expireEntry(log, entry)
      }
    }
    this.compact([log], 'half')
  }

  /** Drops the oldest stubs, and in the last resort the oldest segments. */
  boundSegments(log: Log): void {
    const stubs = log.segments.slice(0, -1).filter((segment) => segment.size === 0 && segment.length > 0)
    stubs.sort((a, b) => b.trimmedAtMs - a.trimmedAtMs)
    for (const stub of stubs.slice(MAX_STUBS)) log.dropSegment(stub)
    for (const segment of log.segments.slice(0, -maxSegmentsOf(log))) log.dropSegment(segment)
  }

  /** For logs of one domain's history: the oldest entries go first, whatever their cell. */
  trimOldest(logs: Log[], bound: number): void {
    const maxBytes = bound - workingRoomOf(bound)
    const total = (): number => logs.reduce((sum, log) => sum + log.bytes, 0)
    if (total() <= maxBytes) return
    while (total() > maxBytes * (1 - SLACK) && this.shed(logs));
  }

  /** For logs of many domains: the largest gives way, so that a busy cell does not cost a quiet one its window. */
  trimLargest(logs: Log[], usedBytes: () => number, maxBytes: number): void {
    while (usedBytes() > maxBytes * (1 - SLACK) && logs.length > 0) {
      const largest = logs.reduce((a, b) => (b.bytes > a.bytes ? b : a))
      const target = largest.bytes - maxBytes * SLACK
      if (!this.shed([largest])) return
      while (largest.bytes > target && this.shed([largest]));
    }
  }

  /** Gives up the oldest entry. Latest values go only when nothing else is left. */
  private shed(logs: Log[]): boolean {
    if (this.compact(logs, 'half')) return true
    const unexpired = oldestOf(logs, true)
    if (unexpired === undefined && this.compact(logs, 'eighth')) return true
    const oldest = unexpired ?? oldestOf(logs, false)
    if (oldest === undefined) return false
    const { nowMs } = this.context
    const ageMs = nowMs - oldest.entry.appendedMs
    if (ageMs < this.effectiveWindowMs) this.youngestTrim = { ageMs, atMs: nowMs }
    if (unexpired === undefined) oldest.log.trim(oldest.entry)
    else this.expireEntry(oldest.log, oldest.entry)
    return true
  }

  /** Compacting an entry rewrites it whole, so as a rule it waits until that frees half. Returns whether any was. */
  private compact(logs: Log[], share: SpentShare): boolean {
    const spent = logs.flatMap((log) => Array.from(log.spent(share), (entry) => ({ log, entry })))
    for (const { log, entry } of spent) log.compact(entry, this.isRecent(entry))
    return spent.length > 0
  }

  private expireEntry(log: Log, entry: LogEntry): void {
    entry.segment.expiredTo = entry.position + 1
    if (log.keepsLatest) log.compact(entry, this.isRecent(entry))
    else log.trim(entry)
  }

  /** A live subscriber may still be owed every event of such an entry, superseded or not. */
  private isRecent(entry: LogEntry): boolean {
    return this.context.nowMs - entry.appendedMs < this.context.retentionMs
  }
}

export function maxSegmentsOf(log: Log): number {
  return log.history === undefined ? WIRE_LIMITS.headsPerMessage : WIRE_LIMITS.segmentsPerHistory
}

/**
 * The part of a history's `bytes` that holds no events: a store needs it for what it has yet to clear and what it is
 * rewriting. No store fits in a bound of a megabyte, so that one is not cut.
 */
function workingRoomOf(bound: number): number {
  return Math.min(4 * MiB + bound / 12, Math.max(0, bound - MiB) / 2)
}

function oldestOf(logs: Log[], unexpiredOnly: boolean): { log: Log; entry: LogEntry } | undefined {
  let oldest: { log: Log; entry: LogEntry } | undefined
  for (const log of logs) {
    for (const segment of log.segments) {
      const entry = segment.from(unexpiredOnly ? segment.expiredTo : 0).next().value
      if (entry !== undefined && entry.appendedMs < (oldest?.entry.appendedMs ?? Infinity)) oldest = { log, entry }
    }
  }
  return oldest
}
