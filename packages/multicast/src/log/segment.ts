import { firstWhere, LIMITS } from '@siftcast/schema'

export interface LogEntry {
  readonly segment: Segment
  readonly position: number
  /** A resend of its batch has the same id. */
  readonly id: string
  readonly appendedMs: number
  /** The encoded batch: far smaller than the objects that it decodes to. Undefined once the entry is dropped. */
  bytes: Uint8Array | undefined
}

/** What one root appended in one epoch. Entries are never renumbered, and with none left the segment is a stub. */
export class Segment {
  length = 0
  /** How much of it this peer may vouch for: all of it, or in a stored log what is on disk. */
  safeLength = 0
  /** Entries below this may have been dropped, the youngest of them appended at `trimmedAtMs`. */
  trimmedTo = 0
  trimmedAtMs = -Infinity
  /** The last of them was dropped no later than this. */
  quietSinceMs = -Infinity
  /** When a holder last read these entries back from its disk. */
  restoredAtMs = -Infinity
  /** The entries below this have expired. Those that remain hold latest values. */
  expiredTo = 0
  private entries: LogEntry[] = []
  private dropped = 0
  private firstKept = 0

  constructor(readonly epoch: string) {}

  get size(): number {
    return this.entries.length - this.dropped
  }

  push(entry: LogEntry): void {
    this.entries.push(entry)
  }

  drop(entry: LogEntry): void {
    entry.bytes = undefined
    this.dropped++
    while (this.firstKept < this.entries.length && this.entries[this.firstKept]?.bytes === undefined) this.firstKept++
    if (2 * this.dropped < this.entries.length) return
    this.entries = this.entries.filter((kept) => kept.bytes !== undefined)
    this.dropped = this.firstKept = 0
  }

  /** The kept entries from `position` on. It is safe to drop them on the way. */
  *from(position: number): Generator<LogEntry, undefined> {
    const { entries } = this
    const start = firstWhere(entries, (entry) => entry.position >= position)
    for (let index = Math.max(this.firstKept, start); index < entries.length; index++) {
      const entry = entries[index]
      if (entry?.bytes !== undefined) yield entry
    }
  }

  /** The kept entries at its end that were appended from `sinceMs` on. */
  since(sinceMs: number): LogEntry[] {
    const older = this.entries.findLastIndex((entry) => entry.appendedMs < sinceMs)
    return this.entries.slice(older + 1).filter((entry) => entry.bytes !== undefined)
  }

  noteTrim(to: number, appendedMs: number, droppedMs: number): void {
    this.quietSinceMs = Math.max(this.quietSinceMs, droppedMs)
    this.trimmedTo = Math.max(this.trimmedTo, to)
    this.trimmedAtMs = Math.max(this.trimmedAtMs, appendedMs)
  }
}

/** Whether a holder that read its log back `restoredAgeMs` ago, if ever, did so in the last `ageMs`. */
export function restartedWithin(ageMs: number, restoredAgeMs: number | undefined): boolean {
  return restoredAgeMs !== undefined && restoredAgeMs < ageMs
}

/**
 * The greatest age that an entry may show if it is in truth younger than `ageMs`. A holder that has restarted since
 * then told its time away by a wall clock, which may have been set from one end of the allowed skew to the other.
 */
export function greatestShownAgeMs(ageMs: number, restoredAgeMs: number | undefined): number {
  return restartedWithin(ageMs, restoredAgeMs) ? ageMs + 2 * LIMITS.clockSkewMs : ageMs
}
