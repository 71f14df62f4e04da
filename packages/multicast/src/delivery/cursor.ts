import { firstWhere, insertBefore } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { CellPosition } from '../format/generated/siftcast.js'
import { lengthUpTo } from '../model/epoch.js'
import { generationsOf } from '../model/sharding.js'
import type { Head } from '../wire/messages.js'

/** Segments that the root no longer names are remembered for a while, in case a returning holder brings them back. */
const MAX_ABSENT = 64
/** No honest root leaves this many in doubt, so past it they are given up at once. */
const MAX_MARKS = 4 * WIRE_LIMITS.headsPerMessage

export type KeptCursor = Omit<CellPosition, 'number' | 'generation'>

export interface Mark {
  readonly epoch: string
  /** Of its home cell's sharding. */
  generation: number
  /** It only proclaims its generation, and has nothing to read. */
  isMarker: boolean
  /** All before this has been read. */
  position: number
  /** The greatest length that any root has named. */
  known: number
  /** The length that the present root names, or undefined if it does not have the segment. */
  supplied: number | undefined
  /** No root has yet named it as closed, so it may have entries beyond `known`. */
  open: boolean
  /** Its length when a root first named it as open. Later entries were appended after `liveSinceMs`, that moment. */
  liveFrom: number
  liveSinceMs: number
  /** A trim up to here has been dealt with. */
  trimSeenTo: number
  /** A trim up to here has been reported as a gap. */
  gapTo: number
  doubtSinceMs: number | undefined
  /** How long it was in doubt in the earlier runs of a durable subscription. */
  earlierDoubtMs: number
}

/**
 * How far a reader has come in each segment of a log. A root names only the newest heads unasked. Older ones are
 * listed a page at a time and forgotten once they are read, so a cursor's size does not grow with the log.
 */
export class Cursor {
  /** The newest generation whose marker it has seen. */
  markedAt = 0
  /** In order of epoch, which within a generation is the order to read them in. */
  private marks: Mark[] = []
  /** The segments before this epoch have been read, and have no marks. */
  private floor = ''
  /** The heads are known up to `listedTo`, and again from `newestFrom` on. */
  private listedTo = ''
  private newestFrom = ''

  /** A cursor that has read up to a root's newest `heads`. */
  static after(heads: Head[]): Cursor {
    return Cursor.resume({ cursors: heads, floor: startOf(heads) })
  }

  /** Goes on from a `snapshot`. */
  static resume({ cursors, floor = '' }: KeptCursor): Cursor {
    const cursor = new Cursor()
    cursor.floor = cursor.listedTo = floor
    for (const { epoch, length, open, known = length, waitedMs = 0 } of cursors)
      Object.assign(cursor.add(epoch, open), { position: length, known, earlierDoubtMs: waitedMs })
    return cursor
  }

  /** A cursor of its own for a reader that goes on from here, once a root has named the heads to it. */
  copy(): Cursor {
    return Object.assign(new Cursor(), this, { marks: this.marks.map((mark) => ({ ...mark, supplied: undefined })) })
  }

  get lag(): number {
    return this.marks.reduce((sum, mark) => sum + Math.max(0, mark.known - mark.position), 0)
  }

  get hasDoubts(): boolean {
    return this.marks.some((mark) => mark.doubtSinceMs !== undefined)
  }

  /** The epochs whose heads must be asked for before any later segment is read. */
  get unlisted(): { from: string; to: string } | undefined {
    return this.listedTo < this.newestFrom ? { from: this.listedTo, to: this.newestFrom } : undefined
  }

  /** The first segment that has more to read, of the earliest generation that has one. */
  next(): Mark | undefined {
    let next: Mark | undefined
    for (const mark of this.marks) {
      if (mark.position >= (mark.supplied ?? 0) || this.isBeyondListing(mark)) continue
      if (next === undefined || mark.generation < next.generation) next = mark
      if (this.markedAt === 0) break
    }
    return next
  }

  find(epoch: string): Mark | undefined {
    const mark = this.marks[firstWhere(this.marks, (other) => other.epoch >= epoch)]
    return mark?.epoch === epoch ? mark : undefined
  }

  hasRead(epoch: string, position: number): boolean {
    return epoch < this.floor || position < (this.find(epoch)?.position ?? 0)
  }

  /** Whether it knows of something unread under an earlier generation. */
  lacksBefore(generation: number): boolean {
    const isUnread = (mark: Mark): boolean => mark.generation < generation && mark.position < mark.known
    return this.unlisted !== undefined || this.marks.some(isUnread)
  }

  /** The earliest generation under which these heads have entries that a marker had ruled out, if they have any. */
  lateGenerationIn(heads: Head[]): number {
    const isLate = ({ epoch, length, sharding }: Head): boolean =>
      sharding?.marker !== true && epoch >= this.floor && length > (this.find(epoch)?.known ?? 0)
    const generations = heads.filter(isLate).map(({ sharding }) => sharding?.generation ?? 0)
    return Math.min(...generations.filter((generation) => generation < this.markedAt))
  }

  /** In a total order: whether a segment that is new to it was begun without something that it has read. */
  hasStrayedFrom(heads: Head[]): boolean {
    return heads.some(
      ({ epoch, follows }) =>
        follows !== undefined &&
        this.find(epoch) === undefined &&
        this.marks.some(
          (mark) => !mark.isMarker && mark.epoch < epoch && mark.position > lengthUpTo(follows, mark.epoch),
        ),
    )
  }

  /** The open segment has grown to `length`. */
  reach(epoch: string, length: number): void {
    if (epoch < this.floor) return
    const mark = this.find(epoch) ?? this.add(epoch, true)
    mark.supplied = length
    mark.known = Math.max(mark.known, length)
    if (mark.isMarker) mark.position = length
  }

  /** Takes in a root's newest heads. */
  learn(heads: Head[], nowMs: number): void {
    const start = startOf(heads)
    const followsOn = this.unlisted === undefined && this.find(start) !== undefined
    if (followsOn || start < this.listedTo) this.listedTo = start > this.floor ? start : this.floor
    this.newestFrom = start
    this.raiseFloor()
    if (this.marks.some((mark) => mark.epoch < start && (mark.open || isInDoubt(mark)))) this.listedTo = this.floor
    for (const mark of this.marks) if (mark.epoch >= this.listedTo) mark.supplied = undefined
    this.supply(heads, nowMs)
    this.forgetAbsent(heads)
  }

  /** Takes in the first page of the heads that were `unlisted` up to `askedTo`. */
  learnOlder(heads: Head[], askedTo: string, nowMs: number): void {
    const to = askedTo < this.newestFrom ? askedTo : this.newestFrom
    const last = heads[WIRE_LIMITS.headsPerMessage - 1]?.epoch ?? to
    const end = last > this.listedTo && last < to ? last : to
    const listed = heads.filter(({ epoch }) => epoch >= this.listedTo && epoch < end)
    this.supply(listed, nowMs)
    this.listedTo = end
    this.raiseFloor()
  }

  /** The root has nothing more of this segment. If it is an older one, nobody will say so unasked. */
  doubt(epoch: string): void {
    if (epoch >= this.newestFrom) return
    this.listedTo = this.floor
    for (const mark of this.marks) if (this.isUnlisted(mark)) mark.supplied = undefined
  }

  /** Gives up on the segments before `epoch`. */
  skipTo(epoch: string): void {
    this.marks = this.marks.filter((mark) => mark.epoch >= epoch)
    this.floor = this.listedTo = epoch
  }

  /**
   * Times the segments that the root cannot supply in full, and gives up on those that have been so for `patienceMs`.
   * Says since when the last that was given up had been missing, and when to ask again.
   */
  review(nowMs: number, patienceMs: number): { lostSinceMs: number | undefined; dueMs: number } {
    let lostSinceMs: number | undefined
    let dueMs = Infinity
    for (const mark of this.marks) {
      if (this.isUnlisted(mark) && this.marks.length <= MAX_MARKS) continue
      mark.doubtSinceMs = isInDoubt(mark) ? (mark.doubtSinceMs ?? nowMs) : undefined
      if (mark.doubtSinceMs === undefined) {
        mark.earlierDoubtMs = 0
        continue
      }
      const untilMs = mark.doubtSinceMs + patienceMs - mark.earlierDoubtMs
      if (nowMs < untilMs && this.marks.length <= MAX_MARKS) {
        dueMs = Math.min(dueMs, untilMs)
      } else {
        lostSinceMs = Math.max(lostSinceMs ?? -Infinity, mark.doubtSinceMs)
        Object.assign(mark, { open: false, known: mark.supplied ?? mark.position, doubtSinceMs: undefined })
      }
    }
    return { lostSinceMs, dueMs }
  }

  /** What `resume` takes to go on from here. A segment not read to its end counts as open, so its loss is noticed. */
  snapshot(nowMs: number): KeptCursor {
    // A mark beyond the listing would pass for proof that all before it is known.
    const last = this.marks.findLastIndex((mark) => mark.position > 0 || !this.isBeyondListing(mark))
    const cursors = this.marks
      .slice(0, last + 1)
      .filter(({ isMarker }) => !isMarker)
      .map(({ epoch, position, known, open, doubtSinceMs, earlierDoubtMs }) => ({
        epoch,
        length: position,
        open: open || position < known,
        known: position < known ? known : undefined,
        waitedMs: doubtSinceMs === undefined ? undefined : Math.floor(earlierDoubtMs + nowMs - doubtSinceMs),
      }))
    return { cursors, floor: this.floor === '' ? undefined : this.floor }
  }

  private isBeyondListing({ epoch }: Mark): boolean {
    return epoch >= this.listedTo && this.listedTo < this.newestFrom
  }

  private isUnlisted({ epoch }: Mark): boolean {
    return epoch >= this.listedTo && epoch < this.newestFrom
  }

  private supply(heads: Head[], nowMs: number): void {
    const generations = generationsOf(heads)
    for (const [at, { epoch, length, open, sharding }] of heads.entries()) {
      if (sharding?.marker === true) this.markedAt = Math.max(this.markedAt, sharding.generation)
      if (epoch < this.floor) continue
      const mark = this.find(epoch) ?? this.add(epoch, open)
      mark.generation = generations[at] ?? 0
      mark.isMarker = sharding?.marker === true
      if (mark.isMarker) mark.position = Math.max(mark.position, length)
      mark.supplied = length
      mark.known = Math.max(mark.known, length)
      mark.open &&= open
      if (open && length < mark.liveFrom) Object.assign(mark, { liveFrom: length, liveSinceMs: nowMs })
    }
  }

  private raiseFloor(): void {
    const { listedTo } = this
    const unread = this.marks.find(({ open, position, known }) => open || position < known)?.epoch ?? listedTo
    const floor = unread < listedTo ? unread : listedTo
    if (floor <= this.floor) return
    this.floor = floor
    this.marks = this.marks.filter(({ epoch }) => epoch >= floor)
  }

  private forgetAbsent(heads: Head[]): void {
    const absent = this.marks.filter(
      (mark) => mark.supplied === undefined && !isInDoubt(mark) && (mark.position === 0 || !this.isUnlisted(mark)),
    )
    // A new root is given the segments in order, so those after its last may be on their way.
    const copiedTo = heads.findLast(({ open }) => !open)?.epoch ?? ''
    const forgotten = new Set([
      ...absent.filter(({ epoch }) => epoch < copiedTo).slice(0, -MAX_ABSENT),
      ...absent.slice(0, -MAX_ABSENT - WIRE_LIMITS.headsPerMessage),
    ])
    if (forgotten.size > 0) this.marks = this.marks.filter((mark) => !forgotten.has(mark))
  }

  private add(epoch: string, open: boolean): Mark {
    return insertBefore(this.marks, (other) => other.epoch > epoch, {
      epoch,
      generation: 0,
      isMarker: false,
      position: 0,
      known: 0,
      supplied: undefined,
      open,
      liveFrom: Infinity,
      liveSinceMs: -Infinity,
      trimSeenTo: 0,
      gapTo: 0,
      doubtSinceMs: undefined,
      earlierDoubtMs: 0,
    })
  }
}

/** Where a root's newest heads begin, if there may be older ones. */
function startOf(heads: Head[]): string {
  return heads.at(-WIRE_LIMITS.headsPerMessage)?.epoch ?? ''
}

function isInDoubt({ position, known, supplied, open }: Mark): boolean {
  return (open && supplied === undefined) || Math.max(position, supplied ?? 0) < known
}
