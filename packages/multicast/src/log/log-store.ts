import { StoredEntry, StoredSegment } from '../format/generated/siftcast.js'
import { own } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import type { Journal } from '../store/journal.js'
import { entryKey, segmentKey } from '../store/keys.js'
import type { LogEntry, Segment } from './segment.js'

/** Writes one log's changes through to the store. */
export class LogStore {
  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
    private readonly cell: Cell,
  ) {}

  /** Writes a new entry, or with `shrink` what is left of an old one, which may be nothing. */
  saveEntry({ segment, position, appendedMs, bytes }: LogEntry, how: 'put' | 'shrink' = 'put'): void {
    const key = entryKey(this.cell, segment.epoch, position)
    if (bytes === undefined) this.journal.delete(key)
    else this.journal[how](key, StoredEntry.encode({ appendedAtMs: this.wallOf(appendedMs), batch: own(bytes) }))
  }

  saveSegment({ epoch, length, trimmedTo, trimmedAtMs }: Segment): void {
    const body = StoredSegment.encode({ length, trimmedTo, trimmedAtMs: this.wallOf(trimmedAtMs) })
    this.journal.put(segmentKey(this.cell, epoch), body)
  }

  deleteSegment({ epoch }: Segment): void {
    this.journal.delete(segmentKey(this.cell, epoch))
  }

  private wallOf(monotonicMs: number): number {
    return Math.max(0, Math.ceil(this.context.wallMs - (this.context.nowMs - monotonicMs)))
  }
}
