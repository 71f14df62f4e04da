import type { History, Schema } from '@siftcast/schema'
import { Batch } from '../batch/batch.js'
import type { BatchEvent } from '../batch/event.js'
import { firstWhere } from '../core/binary-search.js'
import { BoundedMap } from '../core/bounded-map.js'
import type { Context } from '../core/context.js'
import { WIRE_LIMITS } from '../core/settings.js'
import { HOME_INDEX, type Cell } from '../domain/cell.js'
import type { Journal } from '../store/journal.js'
import type { Entry, Span, Trim } from '../wire/messages.js'
import { LatestValues } from './latest-values.js'
import { LogStore } from './log-store.js'
import { Segment, type LogEntry } from './segment.js'

/** What an entry costs in memory beside its bytes. */
const ENTRY_OVERHEAD_BYTES = 512
const MAX_RUNS = 2048

/** The bytes in all of a peer's logs. */
export interface LogUsage {
  recent: number
  history: number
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
  /** Expired entries that were kept for a latest value, which has since been superseded. */
  readonly superseded = new Set<LogEntry>()
  private latest: LatestValues<LogEntry> | undefined
  private schema: Schema | undefined
  private store: LogStore | undefined
  private readonly byId = new Map<string, LogEntry>()
  private readonly runs = new BoundedMap<string, RunMark>(MAX_RUNS)

  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
    private readonly usage: LogUsage,
    readonly cell: Cell,
    /** Called at the end of an input in which the log grew, or more of it became safe. */
    private readonly onGrown: () => void,
  ) {
    this.followSchema()
  }

  get keepsLatest(): boolean {
    return this.latest !== undefined
  }

  /** Why this log can take no more entries, if so. */
  get failure(): string | undefined {
    return this.store && this.history && this.journal.failure
  }

  /** Takes up the history that the domain's schema asks for now. */
  followSchema(): void {
    const schema = this.context.records.get(this.cell.domain)?.schema
    if (schema === undefined || schema === this.schema || this.cell.index !== HOME_INDEX) return
    const { bytes } = this
    this.account(-bytes)
    this.schema = schema
    this.history = schema.history
    this.account(bytes)

    this.latest = schema.history?.latestBy.length ? new LatestValues(schema) : undefined
    const startsStoring = schema.history !== undefined && this.journal.enabled && this.store === undefined
    if (startsStoring) this.store = new LogStore(this.context, this.journal, this.cell)
    for (const segment of this.segments) {
      segment.expiredTo = 0
      if (startsStoring) this.store?.saveSegment(segment)
      for (const entry of segment.from(0)) {
        if (this.latest !== undefined) this.indexLatest(entry, this.batchOf(entry))
        if (startsStoring) this.store?.saveEntry(entry)
      }
    }
  }

  segment(epoch: string): Segment | undefined {
    return this.segments.findLast((segment) => segment.epoch === epoch)
  }

  addSegment(epoch: string): Segment {
    const segment = new Segment(epoch)
    this.segments.splice(
      firstWhere(this.segments, (other) => other.epoch > epoch),
      0,
      segment,
    )
    return segment
  }

  /** The entry that holds this very batch, if it is a resend. */
  find(batch: Batch): LogEntry | undefined {
    return this.byId.get(idOf(batch))
  }

  newestOf(source: string): RunMark | undefined {
    return this.runs.get(source)
  }

  append(segment: Segment, batch: Batch): LogEntry {
    const entry = this.insert(segment, segment.length, batch, this.context.nowMs)
    this.store?.saveEntry(entry)
    this.grow(segment, segment.length + 1)
    return entry
  }

  /** Takes in another peer's copy of part of a segment. */
  absorb({ epoch, from, to, entries }: Span, trim: Trim): void {
    const { nowMs } = this.context
    const segment = this.segment(epoch) ?? this.addSegment(epoch)
    if (to <= segment.length) return
    if (from > segment.length) segment.noteTrim(from, nowMs)
    if (trim.to > segment.length) segment.noteTrim(trim.to, nowMs - trim.ageMs)
    for (const { position, batch, ageMs } of entries) {
      if (position < segment.length) continue
      const entry = this.insert(segment, position, batch, nowMs - ageMs)
      this.store?.saveEntry(entry)
    }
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
    const trim = { to: segment.trimmedTo, ageMs: segment.trimmedTo === 0 ? 0 : ageOf(segment.trimmedAtMs) }
    return { span: { epoch: segment.epoch, from: range.from, to, entries }, trim, scannedBytes }
  }

  batchOf({ bytes }: LogEntry): Batch {
    if (bytes === undefined) throw new Error('read an entry that was dropped')
    return Batch.readTrusted(this.context.cryptography, bytes)
  }

  /** The events of an entry that are the newest of their `latestBy` value. */
  latestIn(entry: LogEntry, batch: Batch): BatchEvent[] {
    return batch.events.filter((event) => {
      const key = this.latest?.keyOf(event)
      return key !== undefined && this.latest?.valueOf(key, batch, event) === entry
    })
  }

  /** Keeps only the latest values of an entry. A reader that misses the rest has a gap only if `isGap`. */
  compact(entry: LogEntry, isGap: boolean): void {
    this.superseded.delete(entry)
    const batch = this.batchOf(entry)
    const kept = this.latestIn(entry, batch)
    if (kept.length === batch.events.length) return
    if (isGap || batch.events.some((event) => this.latest?.keyOf(event) === undefined)) this.noteLoss(entry)
    this.replace(entry, kept.length === 0 ? undefined : batch.subset(kept))
  }

  trim(entry: LogEntry): void {
    if (this.latest !== undefined) {
      for (const event of this.latestIn(entry, this.batchOf(entry))) this.latest.forget(this.latest.keyOf(event) ?? '')
    }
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
    segment.noteTrim(trimmedTo, trimmedAtMs)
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
    if (first > (this.runs.get(batch.source)?.first ?? -1)) this.runs.set(batch.source, { first, epoch: segment.epoch })
    if (this.latest !== undefined) this.indexLatest(entry, batch)
    return entry
  }

  private indexLatest(entry: LogEntry, batch: Batch): void {
    for (const event of batch.events) {
      const key = this.latest?.keyOf(event)
      const displaced = key === undefined ? undefined : this.latest?.offer(key, batch, event, entry)
      if (displaced?.bytes !== undefined && displaced.position < displaced.segment.expiredTo)
        this.superseded.add(displaced)
    }
  }

  private grow(segment: Segment, length: number): void {
    segment.length = length
    const markSafe = (): void => {
      segment.safeLength = Math.max(segment.safeLength, length)
      this.context.defer(this.onGrown)
    }
    this.store?.saveSegment(segment)
    if (this.store === undefined || this.history === undefined) markSafe()
    else this.store.whenSynced(markSafe)
    this.context.defer(this.onGrown)
  }

  private noteLoss({ segment, position, appendedMs }: LogEntry): void {
    segment.noteTrim(position + 1, appendedMs)
    this.store?.saveSegment(segment)
  }

  private replace(entry: LogEntry, batch: Batch | undefined): void {
    const before = entry.bytes?.length ?? 0
    if (batch === undefined) {
      entry.segment.drop(entry)
      this.superseded.delete(entry)
      if (this.byId.get(entry.id) === entry) this.byId.delete(entry.id)
    } else {
      entry.bytes = new Uint8Array(batch.bytes)
    }
    this.account((entry.bytes?.length ?? -ENTRY_OVERHEAD_BYTES) - before)
    this.store?.saveEntry(entry)
  }

  private account(bytes: number): void {
    this.bytes += bytes
    this.usage[this.history === undefined ? 'recent' : 'history'] += bytes
  }
}

function idOf({ source, header, events }: Batch): string {
  return `${source}/${header.first}/${events.length}`
}
