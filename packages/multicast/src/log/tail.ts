import { firstWhere } from '@siftcast/schema'
import type { LogEntry } from './segment-file.js'

export interface RecentEntry extends LogEntry {
  /** A resend of its batch has the same id. */
  readonly id: string
  readonly expiresMs: number
}

/** The end of a segment, which is in memory. Without history, that is all there is of it. */
export class Tail {
  /** It has all the segment's entries from this position on. */
  from = 0
  private entries: (RecentEntry | undefined)[] = []
  private first = 0

  get size(): number {
    return this.entries.length - this.first
  }

  get oldest(): RecentEntry | undefined {
    return this.entries[this.first]
  }

  push(entry: RecentEntry): void {
    this.entries.push(entry)
  }

  /** Gives up the entries below `position`. */
  cut(position: number): RecentEntry[] {
    const cut: RecentEntry[] = []
    for (let entry = this.oldest; entry !== undefined && entry.position < position; entry = this.oldest) {
      cut.push(entry)
      this.entries[this.first++] = undefined
    }
    this.from = Math.max(this.from, position)
    if (this.first > this.size) {
      this.entries = this.entries.slice(this.first)
      this.first = 0
    }
    return cut
  }

  *entriesFrom(position: number): Generator<RecentEntry, undefined> {
    const { entries } = this
    for (let at = firstWhere(entries, (entry) => (entry?.position ?? -1) >= position); at < entries.length; at++) {
      const entry = entries[at]
      if (entry !== undefined) yield entry
    }
  }

  /** Those at its end that were appended from `sinceMs` on. */
  since(sinceMs: number): RecentEntry[] {
    const older = this.entries.findLastIndex((entry) => entry === undefined || entry.appendedMs < sinceMs)
    return this.entries.slice(older + 1).filter((entry) => entry !== undefined)
  }
}
