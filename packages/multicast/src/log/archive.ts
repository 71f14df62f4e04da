import { insertBefore, type History, type Schema } from '@siftcast/schema'
import { run, wait, type Steps } from '../base/steps.js'
import type { Batch } from '../model/batch.js'
import type { Context } from '../runtime/context.js'
import { LatestIndex, type Succession } from './latest-index.js'
import type { Found, LogStore } from './log-store.js'
import type { LogEntry, Positions, SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** History leaves a file at a time, so a file is a small share of the bound. */
const FILES_PER_BOUND = 128
/** And it leaves when its youngest entry is past its age, so it spans a small share of that. */
const FILES_PER_AGE = 16
const MIN_SPAN_MS = 30_000
const MAX_FILE_BYTES = 8 * 1024 * 1024
/** Sets the rest between two indexings of a log, so that they take about a tenth of the time at most. */
const INDEXED_BYTES_PER_MS = 1024
const KEEP_ALL: History = { ageMs: undefined, bytes: undefined, latestBy: [] }

export function fileBytesOf(bound = Infinity): number {
  return Math.min(MAX_FILE_BYTES, bound / FILES_PER_BOUND)
}

export function fileSpanOf(ageMs = Infinity): number {
  return Math.max(Math.min(MIN_SPAN_MS, ageMs / 4), ageMs / FILES_PER_AGE)
}

export interface ArchiveUsage {
  history: number
  keyIndexes: number
}

/** The log, as its archive sees it. */
export interface ArchiveOwner {
  readonly segments: readonly Segment[]
  readonly schema: Schema | undefined
  readonly historyAgeMs: number
  readonly isKeyCell: boolean
  batchOf: (entry: LogEntry) => Batch
  forget: (segment: Segment, to: number) => void
  changed: () => void
}

/** The history of one log: which files it has, what they take, and where its latest values are. */
export class Archive {
  history = KEEP_ALL
  latest: LatestIndex | undefined
  bytes = 0
  /** A file is being cut into smaller ones. */
  isRecutting = false
  /** The index still goes by a former `latestBy`, so it cannot tell what is superseded. */
  isIndexStale = false
  /** While retention is behind, new entries do not become safe, which holds their publishers back. */
  private heldBack: (() => void)[] | undefined
  private awaitingIndex: (() => void)[] = []
  private indexBytes = 0
  private nextIndexMs = -Infinity
  private isClosed = false

  constructor(
    private readonly context: Context,
    readonly store: LogStore,
    private readonly usage: ArchiveUsage,
    private readonly log: ArchiveOwner,
  ) {}

  get bound(): number {
    return Math.min(this.history.bytes ?? Infinity, this.context.settings.maxHistoryBytes)
  }

  get fileBytes(): number {
    return fileBytesOf(this.bound)
  }

  /** How long it keeps whole entries: for history, or for repairs. */
  get ageMs(): number {
    return Math.max(this.context.retentionMs, this.log.historyAgeMs)
  }

  get isIndexing(): boolean {
    return this.latest?.isReady === false
  }

  /** It cannot yet tell what should go. */
  get isBusy(): boolean {
    return this.isIndexing || this.isRecutting
  }

  follow(history: History): void {
    if (history !== this.history) this.reconsider()
    this.history = history
    const { latestBy } = history
    this.isIndexStale = JSON.stringify(latestBy) !== JSON.stringify(this.latest?.latestBy ?? [])
    if (!this.isIndexStale) return
    // A new index reads the whole log, and anyone can change an open domain's schema, so each is followed by a rest.
    if (latestBy.length > 0 && this.context.nowMs < this.nextIndexMs) return
    if (latestBy.length > 0) this.nextIndexMs = this.context.nowMs + this.bytes / INDEXED_BYTES_PER_MS
    this.reconsider()
    this.reindex()
  }

  /** Builds the index of latest values anew, in the background. */
  reindex(): void {
    const { latestBy } = this.history
    const latest = (this.latest = latestBy.length === 0 ? undefined : new LatestIndex(latestBy))
    this.isIndexStale = false
    this.countIndex()
    run(this.index(latest))
  }

  whenIndexed(done: () => void): void {
    if (this.isIndexing) this.awaitingIndex.push(done)
    else done()
  }

  /** Whether the entry may go at the end of this file. */
  takes(file: SegmentFile, { appendedMs }: LogEntry): boolean {
    const hasRoom = file.state === 'open' && file.size < this.fileBytes
    return hasRoom && this.maySpan(file.oldestMs, appendedMs) && this.store.isInTime(file)
  }

  /** Whether entries of these times may share a file. What is past its age may span any time. */
  maySpan(oldestMs: number, newestMs: number): boolean {
    const { ageMs } = this
    return newestMs - Math.max(oldestMs, this.context.nowMs - ageMs) < fileSpanOf(ageMs)
  }

  write(segment: Segment, entry: LogEntry, batch: Batch): Uint8Array {
    const { store } = this
    let file = segment.files.at(-1)
    if (file !== undefined && this.takes(file, entry)) this.count(-file.bytes)
    else {
      if (file !== undefined) store.seal(segment, file)
      segment.files.push((file = store.create(segment, this.fileBytes)))
    }
    const bytes = store.write(segment, file, entry, batch, this.log.schema)
    this.count(file.bytes)
    store.checkpoint(segment, file)
    this.indexEntry(segment, entry, batch)
    return bytes
  }

  /** Calls back once a start would find the segment as long as it is now. */
  whenKept(segment: Segment, leaps: boolean, done: () => void): void {
    const { store } = this
    const { length } = segment
    if (leaps) segment.leapsTo = length
    // A trim must be on disk by the time that a later record vouches for what follows it.
    if (leaps) store.saveSegment(segment)
    const kept = (): void => (this.heldBack === undefined ? done() : void this.heldBack.push(done))
    store.whenSynced(() => {
      if (this.isClosed || segment.isDropped) return
      segment.syncedLength = length
      store.saveSegment(segment)
      // Beyond its stored length, a start takes only entries that follow each other.
      if (segment.leapsTo > segment.safeLength) store.whenSynced(kept)
      else kept()
    })
  }

  holdBack(holds: boolean): void {
    const { heldBack = [] } = this
    this.heldBack = holds ? heldBack : undefined
    if (!holds) for (const done of heldBack) done()
  }

  /** A file that was made apart from the segment, or found at a start. */
  add(segment: Segment, file: SegmentFile): void {
    insertBefore(segment.files, ({ from }) => from > file.from, file)
    this.count(file.bytes)
  }

  indexEntry(segment: Segment, entry: LogEntry, batch: Batch): void {
    const file = this.latest && segment.fileFrom(entry.position)
    if (file === undefined) return
    this.latest?.add(segment, file, this.log.isKeyCell ? entry : { ...entry, stamp: undefined }, batch)
    this.countIndex()
  }

  /** From now on it is kept only for its latest values. */
  expire(segment: Segment, file: SegmentFile): void {
    this.store.seal(segment, file)
    if (file.state === 'sealed') file.state = 'expired'
  }

  /** From now on it counts as no more than `share` of itself. */
  expectToShrink(file: SegmentFile, share: number | undefined): void {
    if (file.state === 'retired') return
    this.count(-file.bytes)
    file.remnant = share
    this.count(file.bytes)
  }

  /** A reader that has not read the file has a gap, unless all in it has expired. In a key cell, that was a marker. */
  noteLoss(
    segment: Segment,
    { to, newestMs, ttlMs = Infinity }: { to: number; newestMs: number; ttlMs?: number },
  ): void {
    const { nowMs } = this.context
    if (this.log.isKeyCell || nowMs - newestMs < ttlMs) segment.noteTrim(to, newestMs, nowMs)
    this.store.saveSegment(segment)
  }

  /** For a segment's first file. */
  trim(segment: Segment, file: SegmentFile): void {
    segment.fillHoles({ from: 0, to: file.to })
    this.remove(segment, file)
    this.log.forget(segment, file.to)
    this.noteLoss(segment, file)
  }

  trimUpTo(segment: Segment, appendedMs: number): void {
    for (let [file] = segment.files; file && file.newestMs <= appendedMs; [file] = segment.files)
      this.trim(segment, file)
  }

  /**
   * Turns the files up to this time into a hole, for another holder to fill with what still stands: markers outstay
   * younger values. If they `areFresh` from that holder, files of markers alone stay.
   */
  doubtUpTo(segment: Segment, appendedMs: number, areFresh: boolean): void {
    for (const file of segment.files.filter(({ newestMs }) => newestMs <= appendedMs)) {
      const stock = this.isIndexing ? undefined : this.latest?.stockOf(file)
      if (areFresh && stock !== undefined && stock.markers === stock.values) continue
      this.remove(segment, file)
      segment.noteHole({ from: file.from, to: file.to, newestMs: file.newestMs })
      this.store.saveSegment(segment)
    }
  }

  remove(segment: Segment, file: SegmentFile, successorOf?: Succession): void {
    segment.files.splice(segment.files.indexOf(file), 1)
    this.count(-file.bytes)
    this.latest?.remove(file, successorOf)
    this.countIndex()
    this.store.retire(segment, file)
  }

  dropSegment(segment: Segment): void {
    segment.isDropped = true
    for (const file of [...segment.files]) this.remove(segment, file)
    this.store.deleteSegment(segment)
  }

  /** The log keeps history no more. What memory has of it stays. */
  close(): void {
    this.isClosed = true
    this.follow(KEEP_ALL)
    this.holdBack(false)
    for (const segment of this.log.segments) {
      const { from, oldest } = segment.tail
      for (const file of [...segment.files]) {
        const newestMs = Math.min(file.newestMs, oldest?.appendedMs ?? Infinity)
        if (file.from < from) segment.noteTrim(Math.min(file.to, from), newestMs, this.context.nowMs)
        this.remove(segment, file)
      }
      for (const { to, newestMs } of segment.holes.splice(0)) segment.noteTrim(to, newestMs, this.context.nowMs)
      segment.syncedLength = 0
      this.store.deleteSegment(segment)
    }
  }

  /** Visits the entries at these positions, a block in each turn, for as long as `goesOn`. Holes are passed over. */
  *scan(segment: Segment, { from, to }: Positions, goesOn: () => boolean, visit: (entry: LogEntry) => void): Steps {
    for (let position = from; position < to && goesOn();) {
      const next = segment.blocksFrom(position).next().value
      if (next === undefined || next.block.from >= to) return
      const { entries, to: end } = yield* wait<Found>((done) => this.store.read(segment, next, position, done))
      if (!goesOn()) return
      for (const entry of entries) {
        if (entry.position >= Math.min(end, to)) break
        visit(entry)
      }
      position = end
      if (position < to) yield* wait((done) => this.context.after('readNextBlock', 0, done))
    }
  }

  private *index(latest: LatestIndex | undefined): Steps {
    const isWanted = (): boolean => this.latest === latest
    for (const segment of latest === undefined ? [] : [...this.log.segments]) {
      yield* this.scan(segment, { from: 0, to: segment.length }, isWanted, (entry) =>
        this.indexEntry(segment, entry, this.log.batchOf(entry)),
      )
    }
    if (!isWanted()) return
    if (latest !== undefined) latest.isReady = true
    for (const done of this.awaitingIndex.splice(0)) done()
    if (this.bytes > 0) this.log.changed()
  }

  private reconsider(): void {
    for (const { files } of this.log.segments) for (const file of files) if (file.isExpired) file.state = 'sealed'
  }

  private count(bytes: number): void {
    this.bytes += bytes
    this.usage.history += bytes
  }

  private countIndex(): void {
    const bytes = this.latest?.bytes ?? 0
    this.usage.keyIndexes += bytes - this.indexBytes
    this.indexBytes = bytes
  }
}
