import { firstWhere, insertBefore } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { KeptMark } from '../format/generated/siftcast.js'
import type { Head } from '../wire/messages.js'

/** Segments that the root no longer names are remembered for a while, in case a returning holder brings them back. */
const MAX_ABSENT = 64
/** No honest root leaves this many in doubt, so past it they are given up at once. */
const MAX_MARKS = 4 * WIRE_LIMITS.segmentsPerLog

export interface Mark {
  readonly epoch: string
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

/** How far a reader has come in each segment of a log. */
export class Cursor {
  /** In order of epoch, which is the order to read them in. */
  private marks: Mark[] = []

  /** A cursor that has read up to `heads`. */
  constructor(heads: Head[] = []) {
    for (const { epoch, length, open } of heads)
      Object.assign(this.add(epoch, open), { position: length, known: length })
  }

  /** Goes on from a `snapshot`. */
  static resume(kept: KeptMark[]): Cursor {
    const cursor = new Cursor(kept)
    for (const { epoch, waitedMs = 0 } of kept) {
      const mark = cursor.find(epoch)
      if (mark !== undefined) mark.earlierDoubtMs = waitedMs
    }
    return cursor
  }

  /** A cursor of its own for a reader that goes on from here, once a root has named the heads to it. */
  copy(): Cursor {
    const copy = new Cursor()
    copy.marks = this.marks.map((mark) => ({ ...mark, supplied: undefined }))
    return copy
  }

  get lag(): number {
    return this.marks.reduce((sum, mark) => sum + Math.max(0, mark.known - mark.position), 0)
  }

  get hasDoubts(): boolean {
    return this.marks.some((mark) => mark.doubtSinceMs !== undefined)
  }

  /** The first segment that has more to read. */
  next(): Mark | undefined {
    return this.marks.find((mark) => mark.position < (mark.supplied ?? 0))
  }

  find(epoch: string): Mark | undefined {
    const mark = this.marks[firstWhere(this.marks, (other) => other.epoch >= epoch)]
    return mark?.epoch === epoch ? mark : undefined
  }

  /** The open segment has grown to `length`. */
  reach(epoch: string, length: number): void {
    const mark = this.find(epoch) ?? this.add(epoch, true)
    mark.supplied = length
    mark.known = Math.max(mark.known, length)
  }

  learn(heads: Head[], nowMs: number): void {
    for (const mark of this.marks) mark.supplied = undefined
    for (const { epoch, length, open } of heads) {
      const mark = this.find(epoch) ?? this.add(epoch, open)
      mark.supplied = length
      mark.known = Math.max(mark.known, length)
      mark.open &&= open
      if (open && length < mark.liveFrom) Object.assign(mark, { liveFrom: length, liveSinceMs: nowMs })
    }
    const absent = this.marks.filter((mark) => mark.supplied === undefined && !isInDoubt(mark))
    const forgotten = new Set(absent.slice(0, -MAX_ABSENT))
    if (forgotten.size > 0) this.marks = this.marks.filter((mark) => !forgotten.has(mark))
  }

  /**
   * Times the segments that the root cannot supply in full, and gives up on those that have been so for `patienceMs`.
   * Says since when the last that was given up had been missing, and when to ask again.
   */
  review(nowMs: number, patienceMs: number): { lostSinceMs: number | undefined; dueMs: number } {
    let lostSinceMs: number | undefined
    let dueMs = Infinity
    for (const mark of this.marks) {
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
  snapshot(nowMs: number): KeptMark[] {
    return this.marks.map(({ epoch, position, known, open, doubtSinceMs, earlierDoubtMs }) => ({
      epoch,
      length: position,
      open: open || position < known,
      waitedMs: doubtSinceMs === undefined ? undefined : Math.floor(earlierDoubtMs + nowMs - doubtSinceMs),
    }))
  }

  private add(epoch: string, open: boolean): Mark {
    return insertBefore(this.marks, (other) => other.epoch > epoch, {
      epoch,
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

function isInDoubt({ position, known, supplied, open }: Mark): boolean {
  return (open && supplied === undefined) || Math.max(position, supplied ?? 0) < known
}
