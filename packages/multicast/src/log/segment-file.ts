import type { Schema } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import { StoredFile } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import type { Places } from '../model/place.js'
import type { Hasher } from '../store/checksum.js'
import { encodeRecord, NONE, type FileRecord, type FoundRecord } from '../store/file-records.js'
import { coverOf } from './stretches.js'
import { Summary } from './summary.js'

/** About what the summary of a file takes, and that of each block. */
const FILE_OVERHEAD_BYTES = 128
const BLOCK_OVERHEAD_BYTES = 256

export interface LogEntry {
  readonly position: number
  readonly appendedMs: number
  readonly stamp: number | undefined
  /** The encoded batch: far smaller than the objects that it decodes to. */
  readonly bytes: Uint8Array
}

/** The positions from `from` up to `to`. */
export interface Positions {
  readonly from: number
  readonly to: number
}

/** Entries that are read together: a page's worth. All that memory holds of them is this. */
export interface Block {
  readonly from: number
  to: number
  readonly offset: number
  bytes: number
  entries: number
  /** When the youngest was appended. */
  newestMs: number
  readonly summary: Summary
}

/** Some of a segment's entries, in the order of their positions. It only grows, until it is deleted or replaced whole. */
export class SegmentFile {
  readonly blocks: Block[] = []
  size = 0
  events = 0
  oldestMs = Infinity
  newestMs = -Infinity
  /** The longest among its entries. */
  ttlMs = 0
  /** What can be read back, and the position after its last entry. */
  synced = { size: 0, to: 0 }
  /** Only an `open` file grows. An `expired` one is kept for its latest values, and then for its `markers` alone. */
  state: 'open' | 'sealed' | 'expired' | 'markers' | 'retired' = 'open'
  /** The size at which it was to end, if that is known. */
  plannedSize = Infinity
  /** The share of it that will be left, while it waits to be rewritten. */
  remnant: number | undefined
  /** How far its stored times reach past `latestMs`. It may be the present clock that is wrong, so its summary keeps that. */
  private aheadMs = 0
  private cover: Places[] | undefined

  constructor(
    readonly name: string,
    /** Turns this peer's monotonic time into that of the wall clock, which is the only one that runs while it is down. */
    readonly wallOffsetMs: number,
    /** No entry was appended later than this, whatever the wall clock once said. */
    private readonly latestMs = Infinity,
  ) {}

  get from(): number {
    return this.blocks[0]?.from ?? 0
  }

  get to(): number {
    return this.blocks.at(-1)?.to ?? 0
  }

  /** What counts toward the bounds on history. */
  get bytes(): number {
    return Math.ceil(
      (this.remnant ?? 1) * (this.size + FILE_OVERHEAD_BYTES + BLOCK_OVERHEAD_BYTES * this.blocks.length),
    )
  }

  get isExpired(): boolean {
    return this.state === 'expired' || this.state === 'markers'
  }

  /** They take in those of all its blocks. */
  get stretches(): readonly Places[] {
    return (this.cover ??= this.coverBlocks())
  }

  /** The bytes that the file begins with. */
  begin(hasher: Hasher, cell: Cell, epoch: string, draft = false): Uint8Array {
    const { domain, index, number } = cell
    const body = StoredFile.encode({ domain, index, number, epoch, draft })
    return this.encode(hasher, { position: NONE, appendedAtMs: 0, stamp: NONE, syncedLength: 0, body })
  }

  /** Gives the bytes to append. */
  add(hasher: Hasher, entry: LogEntry, batch: Batch, schema: Schema | undefined, syncedLength: number): Uint8Array {
    const { position, stamp = NONE, bytes: body } = entry
    const start = this.size
    const appendedAtMs = entry.appendedMs + this.wallOffsetMs
    const bytes = this.encode(hasher, { position, appendedAtMs, stamp, syncedLength, body })
    this.note(entry, batch, schema, start, this.size)
    return bytes
  }

  /** Takes an entry into the blocks. It lies from `start` to `end` in the file. */
  note(
    { position, appendedMs, stamp }: LogEntry,
    batch: Batch,
    schema: Schema | undefined,
    start: number,
    end: number,
  ): void {
    let block = this.blocks.at(-1)
    if (
      block === undefined ||
      block.bytes >= WIRE_LIMITS.batchBytes ||
      block.entries === WIRE_LIMITS.entriesPerMessage
    ) {
      block = {
        from: position,
        to: 0,
        offset: start,
        bytes: 0,
        entries: 0,
        newestMs: -Infinity,
        summary: new Summary(),
      }
      this.blocks.push(block)
    }
    block.to = position + 1
    block.bytes = end - block.offset
    block.entries++
    block.newestMs = Math.max(block.newestMs, appendedMs)
    // In a key cell a stamp is no turn, but nothing scans one.
    block.summary.add(batch, schema, stamp)
    this.cover = undefined
    this.count(batch.length, appendedMs)
    this.ttlMs = Math.max(this.ttlMs, batch.header.ttlMs ?? Infinity)
  }

  entryOf({ position, appendedAtMs, stamp, body }: FoundRecord): LogEntry {
    return {
      position,
      appendedMs: this.monotonicOf(appendedAtMs),
      stamp: stamp === NONE ? undefined : stamp,
      bytes: body,
    }
  }

  /** Its summary, with the first `count` of its blocks. */
  save({ domain, index, number }: Cell, epoch: string, count: number): Uint8Array {
    const blocks = this.blocks.slice(0, count).map(({ newestMs, summary, ...block }) => ({
      ...block,
      newestAtMs: this.wallOf(newestMs),
      summary: summary.save(),
    }))
    const sealed = this.state !== 'open' && count === this.blocks.length
    const oldestAtMs = count === 0 ? 0 : this.wallOf(this.oldestMs)
    return StoredFile.encode({
      domain,
      index,
      number,
      epoch,
      blocks,
      sealed,
      retired: this.state === 'retired',
      oldestAtMs,
      ttlMs: count > 0 && this.ttlMs < Infinity ? this.ttlMs : undefined,
    })
  }

  /** Takes these `blocks` of its summary. */
  load({ oldestAtMs, ttlMs = Infinity }: StoredFile, blocks: StoredFile['blocks']): void {
    if (blocks.length === 0) return
    this.oldestMs = this.monotonicOf(oldestAtMs)
    this.ttlMs = ttlMs
    for (const { newestAtMs, summary, ...block } of blocks) {
      if (summary === undefined) continue
      const newestMs = this.monotonicOf(newestAtMs)
      this.blocks.push({ ...block, newestMs, summary: Summary.load(summary) })
      this.count(summary.events, newestMs)
    }
    // Now, or the first fetch after a start would go through every block of the history.
    this.cover = this.coverBlocks()
  }

  private coverBlocks(): Places[] {
    return coverOf(this.blocks.map(({ summary }) => summary.stretches))
  }

  private count(events: number, appendedMs: number): void {
    this.events += events
    this.oldestMs = Math.min(this.oldestMs, appendedMs)
    this.newestMs = Math.max(this.newestMs, appendedMs)
  }

  private encode(hasher: Hasher, record: FileRecord): Uint8Array {
    const bytes = encodeRecord(hasher, this.name, record)
    this.size += bytes.length
    return bytes
  }

  private wallOf(monotonicMs: number): number {
    return Math.max(0, Math.ceil(monotonicMs + this.wallOffsetMs + this.aheadMs))
  }

  private monotonicOf(wallMs: number): number {
    const monotonicMs = wallMs - this.wallOffsetMs
    this.aheadMs = Math.max(this.aheadMs, monotonicMs - this.latestMs)
    return Math.min(monotonicMs, this.latestMs)
  }
}
