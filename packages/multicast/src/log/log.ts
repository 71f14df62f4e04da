import { createCache, firstWhere, insertBefore, obtain, type History, type Schema } from '@siftcast/schema'
import { Batch } from '../model/batch.js'
import { GROUPS_INDEX, HOME_INDEX, PIECES_INDEX, type Cell } from '../model/cell.js'
import { GROUP_HISTORY } from '../model/group.js'
import { replicasOf, type KnownSchemas, type SchemaRecord } from '../model/schema-record.js'
import { newerOf, WHOLE, type Sharding } from '../model/sharding.js'
import type { Context } from '../runtime/context.js'
import type { Files } from '../store/files.js'
import type { Journal } from '../store/journal.js'
import type { Fed, Span, Trim } from '../wire/messages.js'
import { Archive, type ArchiveUsage } from './archive.js'
import { LogStore } from './log-store.js'
import { readSpan, type Page, type Reading } from './reading.js'
import type { LatestIndex } from './latest-index.js'
import { idOf, Resends, type EntryPlace, type RunMark } from './resends.js'
import type { LogEntry, Positions } from './segment-file.js'
import { Segment } from './segment.js'

/** What an entry costs in memory beside its bytes. */
const ENTRY_OVERHEAD_BYTES = 512
const MAX_RUNS = 262_144
/** An archive tells a new history by its identity. */
const pieceHistories = new WeakMap<History, History>()

/** What all of a peer's logs hold together. */
export class LogUsage implements ArchiveUsage {
  logs = 0
  /** In memory, for logs with no history, and for those with one. */
  recent = 0
  cached = 0
  history = 0
  keyIndexes = 0
  /** By log and run. These outlive their entries, so the bounds on bytes do not limit them. */
  readonly runs = createCache<RunMark>(MAX_RUNS)
}

export interface LogParts {
  context: Context
  schemas: KnownSchemas
  journal: Journal
  files: Files
  usage: LogUsage
}

/** What this peer has of one cell's events, as the root or as a holder. */
export class Log {
  /** In order of epoch. */
  readonly segments: Segment[] = []
  /** Those with entries in memory, and what these take. */
  readonly tailed = new Set<Segment>()
  tailBytes = 0
  readonly resends: Resends
  /** Its files, if it has history. */
  archive: Archive | undefined
  /** In a key cell, a holder that has not come as far as this may have values that are gone. */
  missedTrim: { segment: Segment; to: number } | undefined
  /** Until then, a later schema than the stored one may be on its way, and may keep what that one lets go. */
  doubtsSchemaUntilMs = -Infinity
  /** The newest that any of its segments has named, and how many markers it has had. */
  sharding: Sharding = WHOLE
  markers = 0
  /** When it last took in a copy. */
  absorbedMs = -Infinity
  /** The end of what another peer has shown to have, if their session ended before that came. */
  private missed: { epoch: string; length: number } | undefined
  private readonly newlyFed = new Set<Segment>()
  private keyIndex: string | undefined
  private readonly context: Context

  constructor(
    private readonly parts: LogParts,
    readonly cell: Cell,
    /** Called at the end of an input in which the log changed, or more of it became safe. */
    private readonly onGrown: () => void,
  ) {
    this.context = parts.context
    this.resends = new Resends(this, parts.usage.runs, parts.context.nextId())
    this.followSchema()
  }

  get history(): History | undefined {
    return this.archive?.history
  }

  get latest(): LatestIndex | undefined {
    return this.archive?.latest
  }

  get keepsLatest(): boolean {
    return this.latest !== undefined
  }

  /** It keeps only latest values: a domain's, or the checkpoints of its groups. */
  get isKeyCell(): boolean {
    return this.cell.index !== HOME_INDEX && !this.holdsPieces && this.archive !== undefined
  }

  get holdsPieces(): boolean {
    return this.cell.index === PIECES_INDEX
  }

  get isTotallyOrdered(): boolean {
    return this.cell.index === HOME_INDEX && this.schema?.order === 'total'
  }

  get bytes(): number {
    return this.archive?.bytes ?? this.tailBytes
  }

  /** The age up to which all events are history. With `latestBy` and no age, only the latest values are for long. */
  get historyAgeMs(): number {
    if (this.history === undefined || this.isKeyCell) return 0
    return this.history.ageMs ?? (this.keepsLatest ? this.context.retentionMs : Infinity)
  }

  /** About how large it can grow before a bound on bytes trims it. The largest log gives way, so each has its share. */
  get assuredBytes(): number {
    return this.archive?.bytes ?? Math.max(this.tailBytes, this.context.settings.maxLogBytes / this.parts.usage.logs)
  }

  get schema(): Schema | undefined {
    return this.parts.schemas.get(this.cell.domain)?.schema
  }

  /** Nothing leaves by its age while the schema is lost or may be out of date. */
  get doubtsSchema(): boolean {
    return this.schema === undefined || this.context.nowMs < this.doubtsSchemaUntilMs
  }

  get replicas(): number {
    return replicasOf(this.parts.schemas, this.cell.domain, this.context.settings)
  }

  get isShort(): boolean {
    return this.missed !== undefined
  }

  get minReplicas(): number {
    return this.schema?.minReplicas ?? 1
  }

  /** Why this log can take no more entries, if so. */
  get failure(): string | undefined {
    return this.archive?.store.failure
  }

  /** Takes up the history that the domain's schema asks for now. If the disk has lost that, the files stay as they are. */
  followSchema(): void {
    const record = this.parts.schemas.get(this.cell.domain)
    if (record === undefined) return
    const history = this.historyUnder(record)
    if (history !== undefined) this.openArchive(history).follow(history)
    else if (this.archive !== undefined) this.closeArchive(this.archive)
    const keyIndex = history && record.keyIndex
    if (keyIndex === this.keyIndex) return
    // The key cells of another `latestBy` are given up, so should that come back, they must be fed anew.
    for (const segment of this.segments)
      if (segment.fed && segment.fed.index !== keyIndex) this.noteFed(segment, { ...segment.fed, to: 0 })
    this.keyIndex = keyIndex
  }

  openArchive(history?: History): Archive {
    if (this.archive !== undefined) return this.archive
    const { context, journal, files, usage } = this.parts
    const archive = new Archive(context, new LogStore(context, journal, files, this.cell), usage, this)
    if (history !== undefined) archive.history = history
    this.setArchive(archive)
    for (const segment of this.segments) {
      for (const entry of segment.tail.entriesFrom(0)) archive.write(segment, entry, this.batchOf(entry))
      this.grow(segment, segment.length, true)
    }
    return archive
  }

  segment(epoch: string): Segment | undefined {
    const segment = this.segments[firstWhere(this.segments, (other) => other.epoch >= epoch)]
    return segment?.epoch === epoch ? segment : undefined
  }

  addSegment(epoch: string): Segment {
    return insertBefore(this.segments, (other) => other.epoch > epoch, new Segment(epoch))
  }

  append(
    segment: Segment,
    batch: Batch,
    { ageMs = 0, stamp }: { ageMs?: number; stamp?: number | undefined } = {},
  ): EntryPlace {
    const position = segment.length
    const appendedMs = this.context.nowMs - ageMs
    this.insert(segment, { position, appendedMs, stamp, bytes: batch.bytes }, batch)
    this.grow(segment, position + 1, false)
    return { segment, position, appendedMs, stamp, timeMs: batch.header.timeMs }
  }

  /** News is saved ahead of the segment's entries, since readers order them by it. */
  noteSharding(segment: Segment, sharding: Sharding, isNews = true): void {
    segment.sharding = sharding
    this.sharding = newerOf(this.sharding, sharding)
    if (sharding.marker) this.markers++
    if (isNews) this.archive?.store.saveSegment(segment)
  }

  noteMissed(epoch: string, length: number): void {
    this.missed = { epoch, length }
  }

  /** Below this position, the present key cells hold the segment's latest values. */
  fedTo({ fed }: Segment): number {
    return fed !== undefined && fed.index === this.parts.schemas.get(this.cell.domain)?.keyIndex ? fed.to : 0
  }

  /** It is saved a moment later, since a sync for it would hold up the next entry. */
  noteFed(segment: Segment, fed: Fed): void {
    segment.fed = fed
    this.newlyFed.add(segment)
    this.context.onceAfter('saveFed', this.context.settings.heartbeatMs, this.saveFed)
  }

  /** Takes in another peer's copy of part of a segment. `session` is this peer's own number for where it came from. */
  absorb({ epoch, from, to, entries }: Span, trim: Trim, session?: number): void {
    const { nowMs } = this.context
    if (to <= (this.segment(epoch)?.length ?? 0)) return
    const segment = this.segment(epoch) ?? this.addSegment(epoch)
    const { length } = segment
    segment.copiedIn = length === 0 || segment.copiedIn === session ? session : undefined
    segment.restoredAtMs = Math.max(segment.restoredAtMs, nowMs - (trim.restoredAgeMs ?? Infinity))
    if (from > length) segment.noteTrim(from, nowMs, nowMs)
    // With no history nothing could fill a hole, so there it is a trim.
    if (trim.damaged === true && this.archive !== undefined)
      segment.noteHole({ from: Math.max(from, length), to, newestMs: nowMs - trim.ageMs })
    else if (trim.to > length) this.missTrim(segment, trim, session)
    const news = entries.filter(({ position }) => position >= length)
    for (const { position, batch, ageMs, stamp } of news)
      this.insert(segment, { position, appendedMs: nowMs - ageMs, stamp, bytes: batch.bytes }, batch)
    segment.fed = trim.fed ?? segment.fed
    segment.follows ??= trim.follows
    if (segment.sharding === undefined && trim.sharding !== undefined) this.noteSharding(segment, trim.sharding)
    this.absorbedMs = nowMs
    if (epoch === this.missed?.epoch && to >= this.missed.length) this.missed = undefined
    this.grow(segment, to, news.length < to - length)
  }

  /** Gives a page of at most one block, at once if memory has it. */
  read(segment: Segment, reading: Reading, done: (page: Page) => void): void {
    readSpan(this.context, this, segment, reading, done)
  }

  batchOf({ bytes }: LogEntry): Batch {
    return Batch.readTrusted(this.context.cryptography, bytes)
  }

  /** The part of an entry that is the newest of its keys, if any. */
  latestOf(segment: Segment, position: number, batch: Batch): Batch | undefined {
    const file = segment.fileFrom(position)
    return file && this.latest?.stockOf(file).holdings.get(position)?.latestIn(batch)
  }

  /** Whether a read of the latest values can pass over a block. Beside a hole, the index may not know all. */
  lacksLatest(segment: Segment, { from, to }: Positions): boolean {
    const file = segment.fileFrom(from)
    if (file === undefined || this.latest?.isReady !== true || segment.holes.length > 0) return false
    const { holdings } = this.latest.stockOf(file)
    for (let position = from; position < to && holdings.size > 0; position++) if (holdings.has(position)) return false
    return true
  }

  /** Keeps an entry in memory. */
  remember(segment: Segment, entry: LogEntry, batch: Batch): void {
    const id = idOf(batch)
    segment.tail.push({ ...entry, id, expiresMs: entry.appendedMs + (batch.header.ttlMs ?? Infinity) })
    this.tailed.add(segment)
    this.resends.noteRecent(segment, entry, batch)
    this.account(ENTRY_OVERHEAD_BYTES + entry.bytes.length)
  }

  /** Takes the entries below `to` out of memory. With no history, that is the end of them. */
  forget(segment: Segment, to: number): void {
    const { nowMs, settings } = this.context
    for (const { id, position, appendedMs, expiresMs, bytes } of segment.tail.cut(to)) {
      const staysKnown =
        this.archive !== undefined && nowMs - Math.max(appendedMs, segment.restoredAtMs) < settings.acknowledgeTimeoutMs
      this.resends.forgetRecent(id, segment, position, staysKnown)
      this.account(-ENTRY_OVERHEAD_BYTES - bytes.length)
      if (this.archive === undefined && expiresMs > nowMs) segment.noteTrim(position + 1, appendedMs, nowMs)
    }
    if (segment.tail.size === 0) this.tailed.delete(segment)
  }

  dropSegment(segment: Segment): void {
    this.archive?.dropSegment(segment)
    this.forget(segment, Infinity)
    this.segments.splice(this.segments.lastIndexOf(segment), 1)
  }

  /** If it `leaps`, some of the new positions have no entry. */
  grow(segment: Segment, length: number, leaps: boolean): void {
    segment.length = length
    const markSafe = (): void => {
      segment.safeLength = Math.max(segment.safeLength, length)
      this.changed()
    }
    if (this.archive === undefined) markSafe()
    else this.archive.whenKept(segment, leaps, markSafe)
    this.changed()
  }

  changed(): void {
    this.context.defer('advanceLog', this.onGrown)
  }

  private historyUnder(record: SchemaRecord): History | undefined {
    const { index } = this.cell
    const history = record.keptHistory(this.doubtsSchema ? 0 : this.context.wallMs)
    if (history === undefined || index === HOME_INDEX || index === record.keyIndex) return history
    if (index === GROUPS_INDEX) return GROUP_HISTORY
    return this.holdsPieces ? obtain(pieceHistories, history, () => ({ ...history, latestBy: [] })) : undefined
  }

  private readonly saveFed = (): void => {
    for (const segment of this.newlyFed) if (!segment.isDropped) this.archive?.store.saveSegment(segment)
    this.newlyFed.clear()
  }

  private insert(segment: Segment, entry: LogEntry, batch: Batch): void {
    // A copy either way, so that the entry does not pin the frame that it came in.
    const bytes = this.archive?.write(segment, entry, batch) ?? new Uint8Array(entry.bytes)
    this.remember(segment, { ...entry, bytes }, batch)
  }

  /** Entries have left another holder before this one had them. In a key cell, they may have replaced any older value. */
  private missTrim(segment: Segment, { to, ageMs, quietMs = 0 }: Trim, session: number | undefined): void {
    const { nowMs } = this.context
    if (this.isKeyCell && to > segment.trimmedTo) {
      this.missedTrim = { segment, to }
      for (const each of this.segments)
        this.archive?.doubtUpTo(each, nowMs - ageMs, session !== undefined && each.copiedIn === session)
    }
    segment.noteTrim(to, nowMs - ageMs, nowMs - quietMs)
  }

  private closeArchive(archive: Archive): void {
    // Stubs would let a key cell pass for whole.
    if (this.isKeyCell) for (const segment of [...this.segments]) this.dropSegment(segment)
    archive.close()
    this.setArchive(undefined)
    for (const segment of this.segments) this.grow(segment, segment.length, false)
  }

  private setArchive(archive: Archive | undefined): void {
    const { tailBytes } = this
    this.account(-tailBytes)
    this.archive = archive
    this.account(tailBytes)
  }

  private account(bytes: number): void {
    this.tailBytes += bytes
    this.parts.usage[this.archive === undefined ? 'recent' : 'cached'] += bytes
  }
}
