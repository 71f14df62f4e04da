import { createCache, DEFAULT_REPLICAS, insertBefore, type History, type Schema } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import { Batch } from '../model/batch.js'
import { HOME_INDEX, type Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { Journal } from '../store/journal.js'
import type { Entry, Span, Trim } from '../wire/messages.js'
import { LatestIndex, type SpentShare } from './latest-index.js'
import { LogStore } from './log-store.js'
import { Segment, type LogEntry } from './segment.js'

/** What an entry costs in memory beside its bytes. */
const ENTRY_OVERHEAD_BYTES = 512
/** Sets the rest between two indexings of a log, so that they take about a tenth of the time at most. */
const INDEXED_BYTES_PER_MS = 1024
const MAX_RUNS = 262_144

/** What all of a peer's logs hold together. */
export class LogUsage {
  logs = 0
  recent = 0
  history = 0
  /** By log and run. These outlive their entries, so the bounds on bytes do not limit them. */
  readonly runs = createCache<RunMark>(MAX_RUNS)
}

/** The newest batch of one publisher's run. */
interface RunMark {
  first: number
  epoch: string
}

/** What this peer has of one cell's events, as the root or as a holder. */
export class Log {
  /** In order of epoch. */
  readonly segments: Segment[] = []
  bytes = 0
  history: History | undefined
  /** The end of what another peer has shown to have, if their session ended before that came. */
  private missed: { epoch: string; length: number } | undefined
  private latest: LatestIndex | undefined
  private nextIndexMs = -Infinity
  private schema: Schema | undefined
  private store: LogStore | undefined
  private readonly byId = new Map<string, LogEntry>()
  private readonly id: number

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly journal: Journal,
    private readonly usage: LogUsage,
    readonly cell: Cell,
    /** Called at the end of an input in which the log grew, or more of it became safe. */
    private readonly onGrown: () => void,
  ) {
    this.id = context.nextId()
    this.followSchema()
  }

  get keepsLatest(): boolean {
    return this.latest !== undefined
  }

  /** About how large it can grow before a bound on bytes trims it. The largest log gives way, so each has its share. */
  get assuredBytes(): number {
    return Math.max(this.bytes, this.history === undefined ? this.context.settings.maxLogBytes / this.usage.logs : 0)
  }

  get replicas(): number {
    const asked = this.schemas.get(this.cell.domain)?.schema.replicas ?? DEFAULT_REPLICAS
    return Math.min(asked, this.context.settings.maxReplicas)
  }

  get isShort(): boolean {
    return this.missed !== undefined
  }

  get minReplicas(): number {
    return this.schemas.get(this.cell.domain)?.schema.minReplicas ?? 1
  }

  /** Why this log can take no more entries, if so. */
  get failure(): string | undefined {
    return this.store && this.history && this.journal.failure
  }

  /** Takes up the history that the domain's schema asks for now. */
  followSchema(): void {
    const schema = this.schemas.get(this.cell.domain)?.schema
    if (schema === undefined || schema === this.schema || this.cell.index !== HOME_INDEX) return
    const { bytes } = this
    this.account(-bytes)
    this.schema = schema
    this.history = schema.history
    this.account(bytes)
    for (const segment of this.segments) segment.expiredTo = 0
    this.followLatestBy()

    if (schema.history === undefined || !this.journal.enabled || this.store !== undefined) return
    const store = (this.store = new LogStore(this.context, this.journal, this.cell))
    for (const segment of this.segments) {
      store.saveSegment(segment)
      for (const entry of segment.from(0)) store.saveEntry(entry)
    }
  }

  /** A new index reads the whole log, and anyone can change an open domain's schema, so each is followed by a rest. */
  followLatestBy(): void {
    const { history, context } = this
    const wanted = history !== undefined && history.latestBy.length > 0
    if (wanted && (this.latest?.suits(history) === true || context.nowMs < this.nextIndexMs)) return
    this.account(-(this.latest?.bytes ?? 0))
    this.latest = wanted ? new LatestIndex(history) : undefined
    if (!wanted) return
    this.nextIndexMs = context.nowMs + this.bytes / INDEXED_BYTES_PER_MS
    for (const segment of this.segments) {
      segment.expiredTo = 0
      for (const entry of segment.from(0)) this.updateLatest((latest) => latest.add(entry, this.batchOf(entry)))
    }
  }

  segment(epoch: string): Segment | undefined {
    return this.segments.findLast((segment) => segment.epoch === epoch)
  }

  addSegment(epoch: string): Segment {
    return insertBefore(this.segments, (other) => other.epoch > epoch, new Segment(epoch))
  }

  /** The entry that holds this very batch, if it is a resend. */
  find(batch: Batch): LogEntry | undefined {
    return this.byId.get(idOf(batch))
  }

  newestOf(source: string): RunMark | undefined {
    return this.usage.runs.get(`${this.id}/${source}`)
  }

  append(segment: Segment, batch: Batch): LogEntry {
    const entry = this.insert(segment, segment.length, batch, this.context.nowMs)
    this.store?.saveEntry(entry)
    this.grow(segment, segment.length + 1)
    return entry
  }

  noteMissed(epoch: string, length: number): void {
    this.missed = { epoch, length }
  }

  /** Takes in another peer's copy of part of a segment. */
  absorb({ epoch, from, to, entries }: Span, trim: Trim): void {
    const { nowMs } = this.context
    if (to <= (this.segment(epoch)?.length ?? 0)) return
    const segment = this.segment(epoch) ?? this.addSegment(epoch)
    segment.restoredAtMs = Math.max(segment.restoredAtMs, nowMs - (trim.restoredAgeMs ?? Infinity))
    if (from > segment.length) segment.noteTrim(from, nowMs, nowMs)
    if (trim.to > segment.length) segment.noteTrim(trim.to, nowMs - trim.ageMs, nowMs - (trim.quietMs ?? 0))
    for (const { position, batch, ageMs } of entries) {
      if (position < segment.length) continue
      const entry = this.insert(segment, position, batch, nowMs - ageMs)
      this.store?.saveEntry(entry)
    }
    if (epoch === this.missed?.epoch && to >= this.missed.length) this.missed = undefined
    this.grow(segment, to)
  }

  /** Reads on from `from` until `to`, or until `maxBytes` have been looked at. `pick` says what to take of each entry. */
  read(
    segment: Segment,
    range: { from: number; to: number; maxBytes: number },
    pick: (entry: LogEntry) => Batch | undefined = (entry) => this.batchOf(entry),
  ): { span: Span; trim: Trim; scannedBytes: number } {
    const ageOf = (sinceMs: number): number => Math.max(0, Math.floor(this.context.nowMs - sinceMs))
    const entries: Entry[] = []
    let scannedBytes = 0
    let { to } = range
    for (const entry of segment.from(range.from)) {
      if (entry.position >= to) break
      if (scannedBytes >= range.maxBytes || entries.length === WIRE_LIMITS.entriesPerMessage) {
        to = entry.position
        break
      }
      scannedBytes += entry.bytes?.length ?? 0
      const batch = pick(entry)
      if (batch !== undefined) entries.push({ position: entry.position, ageMs: ageOf(entry.appendedMs), batch })
    }
    const trim = {
      to: segment.trimmedTo,
      ageMs: segment.trimmedTo === 0 ? 0 : ageOf(segment.trimmedAtMs),
      restoredAgeMs: segment.restoredAtMs === -Infinity ? undefined : ageOf(segment.restoredAtMs),
      quietMs: segment.trimmedTo === 0 ? undefined : ageOf(segment.quietSinceMs),
    }
    return { span: { epoch: segment.epoch, from: range.from, to, entries }, trim, scannedBytes }
  }

  batchOf({ bytes }: LogEntry): Batch {
    if (bytes === undefined) throw new Error('read an entry that was dropped')
    return Batch.readTrusted(this.context.cryptography, bytes)
  }

  /** The part of an entry that is the newest of its `latestBy` values, if any. */
  latestOf(entry: LogEntry): Batch | undefined {
    return this.latest?.latestOf(entry, () => this.batchOf(entry))
  }

  /** Expired entries that compacting would shrink by at least this share. */
  spent(share: SpentShare): Iterable<LogEntry> {
    return this.latest?.spent[share] ?? []
  }

  /** Keeps only the latest values of an entry. A reader that misses the rest has a gap only if `isGap`. */
  compact(entry: LogEntry, isGap: boolean): void {
    if (this.latest === undefined || this.latest.isAllLatest(entry)) return
    if (isGap || this.latest.hasKeyless(entry)) this.noteLoss(entry)
    this.replace(entry, this.latestOf(entry))
  }

  trim(entry: LogEntry): void {
    this.noteLoss(entry)
    this.replace(entry, undefined)
  }

  dropSegment(segment: Segment): void {
    for (const entry of segment.from(0)) this.replace(entry, undefined)
    this.segments.splice(this.segments.indexOf(segment), 1)
    this.store?.deleteSegment(segment)
  }

  restoreSegment(epoch: string, length: number, trimmedTo: number, trimmedAtMs: number): void {
    this.store ??= new LogStore(this.context, this.journal, this.cell)
    const segment = this.addSegment(epoch)
    segment.length = segment.safeLength = length
    segment.noteTrim(trimmedTo, trimmedAtMs, this.context.nowMs)
    segment.restoredAtMs = this.context.nowMs
  }

  restoreEntry(epoch: string, position: number, batch: Batch, appendedMs: number): void {
    const segment = this.segment(epoch)
    if (segment === undefined || position >= segment.length) throw new Error('it lies outside any segment')
    this.insert(segment, position, batch, appendedMs)
  }

  private insert(segment: Segment, position: number, batch: Batch, appendedMs: number): LogEntry {
    // A copy, so that the entry does not pin the frame that it came in.
    const bytes = new Uint8Array(batch.bytes)
    const entry = { segment, position, id: idOf(batch), appendedMs, bytes }
    segment.push(entry)
    this.byId.set(entry.id, entry)
    this.account(ENTRY_OVERHEAD_BYTES + bytes.length)
    const { first } = batch.header
    if (first > (this.newestOf(batch.source)?.first ?? -1)) {
      this.usage.runs.set(`${this.id}/${batch.source}`, { first, epoch: segment.epoch })
    }
    this.updateLatest((latest) => latest.add(entry, batch))
    return entry
  }

  private updateLatest(change: (latest: LatestIndex) => void): void {
    if (this.latest === undefined) return
    const before = this.latest.bytes
    change(this.latest)
    this.account(this.latest.bytes - before)
  }

  private grow(segment: Segment, length: number): void {
    segment.length = length
    const markSafe = (): void => {
      segment.safeLength = Math.max(segment.safeLength, length)
      this.context.defer('advanceLog', this.onGrown)
    }
    this.store?.saveSegment(segment)
    if (this.store === undefined || this.history === undefined) markSafe()
    else this.journal.whenSynced(markSafe)
    this.context.defer('advanceLog', this.onGrown)
  }

  private noteLoss({ segment, position, appendedMs }: LogEntry): void {
    segment.noteTrim(position + 1, appendedMs, this.context.nowMs)
    this.store?.saveSegment(segment)
  }

  private replace(entry: LogEntry, batch: Batch | undefined): void {
    const before = entry.bytes?.length ?? 0
    if (batch === undefined) {
      this.updateLatest((latest) => latest.remove(entry, () => this.batchOf(entry)))
      entry.segment.drop(entry)
      if (this.byId.get(entry.id) === entry) this.byId.delete(entry.id)
    } else {
      entry.bytes = new Uint8Array(batch.bytes)
      this.latest?.noteCompacted(entry)
    }
    this.account((entry.bytes?.length ?? -ENTRY_OVERHEAD_BYTES) - before)
    this.store?.saveEntry(entry, 'shrink')
  }

  private account(bytes: number): void {
    this.bytes += bytes
    this.usage[this.history === undefined ? 'recent' : 'history'] += bytes
  }
}

function idOf({ source, header, length }: Batch): string {
  return `${source}/${header.first}/${length}`
}
