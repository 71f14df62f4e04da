import type { Schema } from '@siftcast/schema'
import { StoredSegment } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import { findRecords } from '../store/file-records.js'
import type { Files } from '../store/files.js'
import type { Journal } from '../store/journal.js'
import { fileKey, segmentKey } from '../store/keys.js'
import { SegmentFile, type LogEntry } from './segment-file.js'
import type { FiledBlock, Segment } from './segment.js'

/** A file's times all go by one setting of the wall clock. */
const CLOCK_STEP_MS = 1000

export interface Found {
  readonly entries: Iterable<LogEntry>
  readonly to: number
}

/**
 * Keeps one log's files, and the records that describe them. A record claims only what has been synced, so after a
 * crash it tells a tail that was never acknowledged from one that was lost.
 */
export class LogStore {
  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
    private readonly files: Files,
    private readonly cell: Cell,
  ) {}

  get failure(): string | undefined {
    return this.journal.failure
  }

  private get wallOffsetMs(): number {
    return this.context.wallMs - this.context.nowMs
  }

  whenSynced(done: () => void): void {
    this.files.whenSynced(done)
  }

  /** A file that is not yet among the segment's. */
  create({ epoch }: Segment, plannedSize: number, isDraft = false): SegmentFile {
    const file = new SegmentFile(this.context.draw(), this.wallOffsetMs)
    file.plannedSize = plannedSize
    this.files.append(file.name, file.begin(this.context.cryptography, this.cell, epoch, isDraft))
    return file
  }

  /** The wall clock has not been set since the file was made. */
  isInTime(file: SegmentFile): boolean {
    return Math.abs(file.wallOffsetMs - this.wallOffsetMs) < CLOCK_STEP_MS
  }

  /** Gives the entry's bytes within the record, which memory can keep in place of a copy. */
  write(segment: Segment, file: SegmentFile, entry: LogEntry, batch: Batch, schema: Schema | undefined): Uint8Array {
    const record = file.add(this.context.cryptography, entry, batch, schema, segment.syncedLength)
    this.files.append(file.name, record)
    return record.subarray(-entry.bytes.length)
  }

  /** After writes to one of the segment's own files. Its summary leaves out the last block, which a start reads. */
  checkpoint(segment: Segment, file: SegmentFile): void {
    const { size, to, blocks } = file
    const closedBlocks = blocks.length - 1
    const isNewBlock = blocks.at(-1)?.entries === 1
    this.whenSynced(() => {
      file.synced = { size, to }
      if (isNewBlock && file.state === 'open') this.saveFile(segment, file, closedBlocks)
    })
  }

  seal(segment: Segment, file: SegmentFile): void {
    if (file.state !== 'open') return
    file.state = 'sealed'
    const { size, to } = file
    this.whenSynced(() => {
      file.synced = { size, to }
      if (file.state !== 'retired') this.saveFile(segment, file)
    })
  }

  saveFile({ epoch }: Segment, file: SegmentFile, blocks = file.blocks.length): void {
    if (this.journal.enabled) this.journal.put(fileKey(file.name), file.save(this.cell, epoch, blocks))
  }

  /** Its record says so first, so that a start neither brings the file back nor misses it. */
  retire(segment: Segment, file: SegmentFile): void {
    file.state = 'retired'
    this.saveFile(segment, file, 0)
    this.whenSynced(() => discard(this.journal, this.files, file.name))
  }

  /**
   * Gives a block's intact entries from `position` on, and the position up to which it has given all. What is damaged
   * becomes a hole in the segment.
   */
  read(segment: Segment, filed: FiledBlock, position: number, done: (found: Found) => void): void {
    const from = Math.max(position, filed.block.from)
    if (from < segment.tail.from) return this.readFile(segment, filed, position, done)
    done({ entries: segment.tail.entriesFrom(from), to: filed.block.to })
  }

  /** As `read`, even if memory has the entries. */
  readFile(segment: Segment, { file, block }: FiledBlock, position: number, done: (found: Found) => void): void {
    const length = Math.min(block.bytes, file.synced.size - block.offset)
    const to = Math.min(block.to, file.synced.to)
    this.files.read(file.name, block.offset, length, (bytes) => {
      if (file.state === 'retired') return done({ entries: [], to: position })
      const records = findRecords(this.context.cryptography, file.name, bytes)
      let last = { position: block.from - 1, end: 0 }
      for (const next of [...records, { position: to, start: length, end: length }]) {
        if (next.start > last.end) this.noteDamage(segment, last.position + 1, next.position, block.newestMs)
        last = next
      }
      done({
        entries: records.filter((record) => record.position >= position).map((record) => file.entryOf(record)),
        to,
      })
    })
  }

  noteDamage(segment: Segment, from: number, to: number, newestMs: number): void {
    if (!segment.noteHole({ from, to, newestMs })) return
    this.saveSegment(segment)
    const remedy = 'another holder will supply it if one can; check the disk'
    this.context.warn('store', `part of the stored history of ${this.cell.domain} is damaged; ${remedy}`)
  }

  saveSegment(segment: Segment): void {
    const { epoch, syncedLength, trimmedTo, trimmedAtMs, fed, follows, sharding, files, holes } = segment
    if (!this.journal.enabled) return
    const wallOf = (monotonicMs: number): number => Math.max(0, Math.ceil(monotonicMs + this.wallOffsetMs))
    const body = StoredSegment.encode({
      length: syncedLength,
      trimmedTo,
      trimmedAtMs: wallOf(trimmedAtMs),
      fed,
      follows,
      sharding,
      filledTo: files.findLast(({ synced }) => synced.to > 0)?.synced.to,
      holes: holes.map(({ from, to, newestMs }) => ({ from, to, newestAtMs: wallOf(newestMs) })),
    })
    this.journal.put(segmentKey(this.cell, epoch), body)
  }

  /** A start would take a draft that was left behind for all there is of the segment. */
  deleteSegment(segment: Segment): void {
    for (const file of segment.drafts.splice(0)) this.retire(segment, file)
    this.journal.delete(segmentKey(this.cell, segment.epoch))
  }
}

/** Deletes a file, and then its record. */
export function discard(journal: Journal, files: Files, name: string): void {
  files.delete(name)
  files.whenSynced(() => journal.delete(fileKey(name)))
}
