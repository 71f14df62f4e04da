import { obtain } from '@siftcast/schema'
import { wait, type Steps } from '../base/steps.js'
import { StoredFile, type StoredSegment } from '../format/generated/siftcast.js'
import { cellAt, type Cell } from '../model/cell.js'
import type { FoundFile } from '../runtime/inputs.js'
import { findRecords, NONE, type FoundRecord } from '../store/file-records.js'
import { segmentKey } from '../store/keys.js'
import { discard } from './log-store.js'
import type { Log, LogParts } from './log.js'
import { SegmentFile, type Positions } from './segment-file.js'
import type { Segment } from './segment.js'

/** A file, as far as its summary and a look at the rest tell. */
interface Exhibit extends FoundFile, Positions {
  readonly stored: StoredFile | undefined
  /** It was made from other files, and has no summary to say that it took their place. */
  readonly isDraft: boolean
  /** The summary's blocks that lie within the file. */
  readonly blocks: StoredFile['blocks']
  /** Where the entries that those leave out begin. */
  readonly restAt: number
}

interface Evidence {
  readonly cell: Cell
  readonly epoch: string
  stored: StoredSegment | undefined
  /** Something on the disk says that this much was synced. */
  syncedLength: number
  readonly files: Exhibit[]
}

/**
 * Puts the logs back at a start, from their summaries and the last block of each unsealed file. What is missing below a
 * segment's synced length is a hole. Beyond it nothing need have been acknowledged, so the first fault there is its end.
 */
export class Recovery {
  private readonly summaries = new Map<string, StoredFile>()
  private readonly segments = new Map<string, Evidence>()

  constructor(
    private readonly parts: LogParts,
    private readonly logOf: (cell: Cell) => Log,
  ) {}

  noteFile(name: string, stored: StoredFile): void {
    this.summaries.set(name, stored)
  }

  noteSegment(cell: Cell, epoch: string, stored: StoredSegment): void {
    Object.assign(this.evidenceOf(cell, epoch), { stored, syncedLength: stored.length })
  }

  *recover(found: FoundFile[]): Steps {
    const sizes = new Map([...this.summaries.keys()].map((name) => [name, 0]))
    for (const { name, size } of found) sizes.set(name, size)
    for (const [name, size] of sizes) yield* this.examine({ name, size })
    const logs = new Set<Log>()
    for (const evidence of this.segments.values()) {
      const log = this.logOf(evidence.cell)
      logs.add(log)
      yield* this.restore(log, evidence)
    }
    this.summaries.clear()
    this.segments.clear()
    for (const log of logs) log.archive?.reindex()
    for (const log of logs) log.followSchema()
    this.parts.context.emit({ type: 'recovered' })
  }

  private evidenceOf(cell: Cell, epoch: string): Evidence {
    const create = (): Evidence => ({ cell, epoch, stored: undefined, syncedLength: 0, files: [] })
    return obtain(this.segments, segmentKey(cell, epoch), create)
  }

  private *examine({ name, size }: FoundFile): Steps {
    const stored = this.summaries.get(name)
    if (stored?.retired === true) return this.discard(name)
    const blocks = stored?.blocks.filter(({ offset, bytes }) => offset + bytes <= size) ?? []
    const last = blocks.at(-1)
    const isWhole = stored?.sealed === true && blocks.length === stored.blocks.length
    const restAt = isWhole ? size : last === undefined ? 0 : last.offset + last.bytes
    const records = yield* this.recordsOf({ name, size, restAt })
    const title = stored ?? (records[0]?.position === NONE ? StoredFile.decode(records[0].body) : undefined)
    const entries = records.filter(({ position }) => position !== NONE)
    const from = stored?.blocks[0]?.from ?? entries[0]?.position
    if (title === undefined || from === undefined) return this.discard(name)

    const evidence = this.evidenceOf(cellAt(title.domain, title.index, title.number), title.epoch)
    const summedUpTo = stored?.blocks.at(-1)?.to ?? 0
    const to = Math.max(summedUpTo, 1 + (entries.at(-1)?.position ?? -1))
    evidence.files.push({ name, size, from, to, stored, isDraft: title.draft, blocks, restAt })
    evidence.syncedLength = entries.reduce(
      (length, { syncedLength }) => Math.max(length, syncedLength),
      Math.max(evidence.syncedLength, summedUpTo),
    )
  }

  private *restore(log: Log, evidence: Evidence): Steps {
    const { nowMs, wallMs, settings } = this.parts.context
    const { stored, syncedLength, epoch } = evidence
    const { store } = log.openArchive()
    const segment = log.addSegment(epoch)
    // While a peer is down, only its wall clock runs.
    const monotonicOf = (atMs: number): number => nowMs - Math.max(0, wallMs - atMs)
    segment.length = segment.safeLength = segment.syncedLength = syncedLength
    segment.restoredAtMs = nowMs
    segment.fed = stored?.fed
    segment.follows = stored?.follows
    if (stored?.sharding !== undefined) log.noteSharding(segment, stored.sharding, false)
    segment.noteTrim(stored?.trimmedTo ?? 0, monotonicOf(stored?.trimmedAtMs ?? 0), nowMs)
    for (const hole of stored?.holes ?? []) segment.noteHole({ ...hole, newestMs: monotonicOf(hole.newestAtMs) })

    const exhibits = this.withoutDrafts(evidence.files)
    for (const [at, exhibit] of exhibits.entries()) yield* this.adopt(log, segment, exhibit, exhibits[at + 1]?.from)
    // With no summaries, the last file of every segment has been read whole.
    if (this.parts.usage.cached > settings.maxLogBytes) log.forget(segment, segment.length)
    const [first] = segment.files
    if (stored === undefined && first !== undefined) segment.noteTrim(first.from, first.oldestMs, nowMs)
    const filledTo = Math.max(segment.files.at(-1)?.to ?? 0, segment.trimmedTo)
    store.noteDamage(segment, filledTo, stored?.filledTo ?? 0, nowMs)
    if (segment.length === 0) log.dropSegment(segment)
    else if (segment.length !== stored?.length) log.grow(segment, segment.length, false)
  }

  /**
   * In order. Of two files that overlap, a draft was still being made from the other, which may lack a summary too. Two
   * originals overlap if the second goes on from where the first was torn.
   */
  private withoutDrafts(exhibits: Exhibit[]): Exhibit[] {
    const doubtOf = ({ size, stored, isDraft }: Exhibit): number =>
      size === 0 ? 3 : isDraft ? 2 : stored === undefined ? 1 : 0
    const kept = exhibits.filter((exhibit) => doubtOf(exhibit) === 0)
    for (const exhibit of exhibits.filter(doubtOf).sort((a, b) => doubtOf(a) - doubtOf(b))) {
      const isOriginal = doubtOf(exhibit) === 1
      const displaces = ({ from, to, stored }: Exhibit): boolean =>
        to > exhibit.from && (isOriginal ? stored?.sealed === true && from <= exhibit.from : from < exhibit.to)
      if (kept.some(displaces)) this.discard(exhibit.name)
      else kept.push(exhibit)
    }
    return kept.sort((a, b) => a.from - b.from)
  }

  private *adopt(log: Log, segment: Segment, exhibit: Exhibit, nextFrom?: number): Steps {
    const { context, files } = this.parts
    const archive = log.openArchive()
    const file = new SegmentFile(exhibit.name, context.wallMs - context.nowMs, context.nowMs)
    if (exhibit.stored !== undefined) file.load(exhibit.stored, exhibit.blocks)
    file.size = exhibit.size
    const isWhole = exhibit.restAt === exhibit.size && exhibit.stored?.sealed === true && file.to === exhibit.to
    if (!isWhole) yield* this.adoptRest(log, segment, file, exhibit, nextFrom)
    if (file.blocks.length === 0) return this.discard(file.name)
    file.synced = { size: file.size, to: file.to }
    archive.add(segment, file)
    if (isWhole) {
      file.state = 'sealed'
      return log.forget(segment, file.to)
    }
    // What a killed process wrote can be read, and may still not be on the disk.
    files.append(file.name, new Uint8Array())
    archive.store.seal(segment, file)
  }

  /** These entries stay in memory too, so that a resend and its predecessor are known. */
  private *adoptRest(log: Log, segment: Segment, file: SegmentFile, exhibit: Exhibit, nextFrom?: number): Steps {
    const { store } = log.openArchive()
    const { nowMs } = this.parts.context
    const summed = exhibit.stored?.blocks ?? []
    const from = summed[0]?.from ?? Math.max(segment.files.at(-1)?.to ?? 0, segment.trimmedTo)
    let next = Math.max(from, file.to)
    let end = 0
    log.forget(segment, Math.min(segment.length, Math.max(file.to, exhibit.from)))
    for (const record of yield* this.recordsOf(exhibit)) {
      const { position, start } = record
      if (position > segment.length || position >= (nextFrom ?? Infinity)) break
      if (position !== NONE) {
        const entry = file.entryOf(record)
        const batch = log.batchOf(entry)
        if (start > end) store.noteDamage(segment, next, position, entry.appendedMs)
        file.note(entry, batch, log.schema, exhibit.restAt + start, exhibit.restAt + record.end)
        log.remember(segment, entry, batch)
        next = position + 1
        segment.length = Math.max(segment.length, next)
      }
      end = record.end
    }
    const endsBadly = exhibit.restAt + end < exhibit.size
    const lostTo = Math.max(summed.at(-1)?.to ?? 0, endsBadly ? Math.min(nextFrom ?? 0, segment.syncedLength) : 0)
    store.noteDamage(segment, next, lostTo, nowMs)
  }

  private *recordsOf({ name, size, restAt }: FoundFile & { restAt: number }): Steps<FoundRecord[]> {
    if (restAt >= size) return []
    const { context, files } = this.parts
    const bytes = yield* wait<Uint8Array>((done) => files.read(name, restAt, size - restAt, done))
    return findRecords(context.cryptography, name, bytes)
  }

  private discard(name: string): void {
    discard(this.parts.journal, this.parts.files, name)
  }
}
