import { createCache, obtain, type Cache } from '@siftcast/schema'
import { run, type Steps } from '../base/steps.js'
import type { Batch } from '../model/batch.js'
import type { Archive } from './archive.js'
import type { LogEntry, Positions } from './segment-file.js'
import type { Segment } from './segment.js'

const MAX_STORED_IDS = 8192
/** What a publisher has in flight at most, and where to look for it. */
const RECALLED_BYTES = 4 * 1024 * 1024
const RECALLED_SEGMENTS = 4
const RECALLED_FILES = 64

/** The newest batch of one publisher's run. */
export interface RunMark extends Omit<EntryPlace, 'segment'> {
  first: number
  length: number
  epoch: string
}

export interface EntryPlace {
  readonly segment: Segment
  readonly position: number
  readonly appendedMs: number
  readonly stamp: number | undefined
  /** Of its batch. An outbox dates a resend anew. */
  readonly timeMs: number
}

/** As much of a batch as tells it from any other. */
type Named = Pick<Batch, 'source' | 'length'> & { readonly header: { readonly first: number } }

interface Source {
  readonly segments: readonly Segment[]
  readonly archive: Archive | undefined
  segment: (epoch: string) => Segment | undefined
  batchOf: (entry: LogEntry) => Batch
  changed: () => void
}

/** Recognises the batches that one log already has, when they are sent again. */
export class Resends {
  /** By id, those that are in memory, and some of those that are not. */
  private readonly recent = new Map<string, EntryPlace>()
  /** By position, the entries in memory whose batch was in a later segment too, and where it was. */
  private readonly resent = new WeakMap<Segment, Map<number, EntryPlace>>()
  private stored: Cache<EntryPlace> | undefined
  private hasRecalled: boolean | undefined

  constructor(
    private readonly log: Source,
    /** All the peer's logs share these, each under its own `logId`. */
    private readonly runs: Cache<RunMark>,
    private readonly logId: number,
  ) {}

  /** Where this very batch lies, if it is a resend of a recent one, or of the last of its run, as an outbox may send much later. */
  find(batch: Named): EntryPlace | undefined {
    return this.recent.get(idOf(batch)) ?? this.findStored(batch) ?? this.findNewest(batch)
  }

  /** A key cell keeps the events that needed a stamp in entries apart, so `find` knows no part by the whole. */
  hasStampedPartOf({ source, header, length: whole }: Named): boolean {
    if ((this.newestOf(source)?.first ?? -1) < header.first) return false
    for (let length = 1; length < whole; length++)
      if (this.find({ source, header, length })?.stamp !== undefined) return true
    return false
  }

  wasResent(segment: Segment, position: number): boolean {
    return this.resent.get(segment)?.has(position) === true
  }

  newestOf(source: string): RunMark | undefined {
    return this.runs.get(`${this.logId}/${source}`)
  }

  /** For an entry that is in memory, until `forgetRecent`. */
  noteRecent(segment: Segment, { position, appendedMs, stamp }: LogEntry, batch: Batch): void {
    const { source, length, header } = batch
    const { first, timeMs } = header
    const id = idOf(batch)
    const place = { segment, position, appendedMs, stamp, timeMs }
    const twin = this.recent.get(id)
    if (twin !== undefined) this.noteTwins(this.resent.get(twin.segment)?.get(twin.position) ?? twin, place)
    this.recent.set(id, place)
    if (first > (this.newestOf(source)?.first ?? -1))
      this.runs.set(`${this.logId}/${source}`, {
        first,
        length,
        epoch: segment.epoch,
        position,
        appendedMs,
        stamp,
        timeMs,
      })
  }

  /** One that `staysKnown` is still on disk, and may yet be sent again or be asked a receipt for. */
  forgetRecent(id: string, segment: Segment, position: number, staysKnown = false): void {
    const place = this.recent.get(id)
    if (place?.segment === segment && place.position === position) {
      this.recent.delete(id)
      if (staysKnown) this.keepStored(id, place)
    }
    this.resent.get(segment)?.delete(position)
  }

  /** For a batch that is not in memory, and may still be sent again. After a start, its age cannot tell. */
  noteStored(segment: Segment, { position, appendedMs, stamp }: LogEntry, batch: Batch): void {
    this.keepStored(idOf(batch), { segment, position, appendedMs, stamp, timeMs: batch.header.timeMs })
  }

  /** A start reads only the last block, and a publisher may have had more under way. Says whether `find` knows those. */
  recallNewest(): boolean {
    if (this.hasRecalled === undefined) {
      this.hasRecalled = false
      run(this.recalling())
    }
    return this.hasRecalled
  }

  private keepStored(id: string, place: EntryPlace): void {
    this.stored ??= createCache(MAX_STORED_IDS)
    this.stored.set(id, place)
  }

  private noteTwins(one: EntryPlace, other: EntryPlace): void {
    if (one.segment === other.segment) return
    const [earlier, later] = one.segment.epoch < other.segment.epoch ? [one, other] : [other, one]
    if (earlier.position < earlier.segment.tail.from) return
    obtain(this.resent, earlier.segment, () => new Map()).set(earlier.position, later)
  }

  private findStored(batch: Named): EntryPlace | undefined {
    const place = this.stored?.get(idOf(batch))
    return place?.segment.isDropped === false && place.position >= place.segment.trimmedTo ? place : undefined
  }

  private findNewest(batch: Named): EntryPlace | undefined {
    const last = this.newestOf(batch.source)
    if (last?.first !== batch.header.first || last.length !== batch.length) return undefined
    const segment = this.log.segment(last.epoch)
    const isLost = ({ from, to }: Positions): boolean => from <= last.position && last.position < to
    const isKept = segment !== undefined && segment.trimmedTo <= last.position && last.position < segment.length
    return isKept && !segment.holes.some(isLost) ? { ...last, segment } : undefined
  }

  private *recalling(): Steps {
    const { log } = this
    const { archive } = log
    let bytes = 0
    for (const segment of log.segments.slice(-RECALLED_SEGMENTS).reverse()) {
      if (archive === undefined || segment.restoredAtMs === -Infinity) continue
      const to = segment.tail.from
      const blocks = segment.files.slice(-RECALLED_FILES).flatMap((file) => file.blocks)
      const from = blocks.findLast((block) => (bytes += block.bytes) > RECALLED_BYTES)?.to ?? blocks[0]?.from ?? to
      const note = (entry: LogEntry): void => this.noteStored(segment, entry, log.batchOf(entry))
      yield* archive.scan(segment, { from, to }, () => log.archive === archive, note)
    }
    this.hasRecalled = true
    log.changed()
  }
}

export function idOf({ source, header, length }: Named): string {
  return `${source}/${header.first}/${length}`
}
