import { WIRE_LIMITS } from '../base/settings.js'
import type { Context } from '../runtime/context.js'
import type { Archive } from './archive.js'
import type { LatestIndex } from './latest-index.js'
import type { Log } from './log.js'
import type { Rewriter } from './rewriter.js'
import type { SegmentFile } from './segment-file.js'
import type { Segment } from './segment.js'

/** Stubs never expire: they are how a subscriber that was away for any time learns that it missed something. */
const MAX_STUBS = 16
/** Any two neighbours this small are joined. */
const SMALL_FILE_BYTES = 16 * 1024

/** Lets entries go at their age. */
export class Retention {
  constructor(
    private readonly context: Context,
    private readonly rewriter: Rewriter,
  ) {}

  expire(log: Log): void {
    const { nowMs, retentionMs } = this.context
    const { archive } = log
    for (const segment of log.tailed) {
      for (const { position, appendedMs } of segment.tail.entriesFrom(0)) {
        if (appendedMs > nowMs - retentionMs || (archive && position >= segment.syncedLength)) break
        log.forget(segment, position + 1)
      }
    }
    // Pieces leave with their events, which `Sweeper` sees to.
    if (archive === undefined || log.holdsPieces || log.doubtsSchema || archive.isIndexing || archive.isIndexStale)
      return
    const { ageMs } = archive
    for (const segment of log.segments) {
      if (archive.latest === undefined) this.trim(archive, segment, nowMs - ageMs)
      else this.keepLatest(log, archive, archive.latest, segment, nowMs - ageMs)
    }
  }

  /** Drops the oldest stubs and markers, and in the last resort the oldest segments. Neither kind pushes out the other. */
  boundSegments(log: Log): void {
    const empty = log.segments.slice(0, -1).filter((segment) => segment.isEmpty && segment.length > 0)
    if (empty.length > MAX_STUBS) {
      const stubs = empty.filter(({ isMarker }) => !isMarker).reverse()
      stubs.sort((a, b) => b.trimmedAtMs - a.trimmedAtMs)
      const markers = empty.filter(({ isMarker }) => isMarker)
      for (const segment of [...stubs.slice(MAX_STUBS), ...markers.slice(0, -MAX_STUBS)]) log.dropSegment(segment)
    }
    for (const segment of log.segments.slice(0, -maxSegmentsOf(log))) log.dropSegment(segment)
  }

  private trim(archive: Archive, segment: Segment, oldestMs: number): void {
    archive.trimUpTo(segment, oldestMs)
    for (const hole of segment.holes) {
      if (hole.newestMs > oldestMs) return
      segment.fillHoles(hole)
      archive.noteLoss(segment, hole)
    }
  }

  /**
   * A home log's file is rewritten as it passes its age, since no event is to outstay that. From then on, a rewrite waits
   * until it frees half of a file, or joins it to a neighbour of about its size. Until then, only `Bounds` gives up
   * superseded events: the longer that waits, the fewer values are left to be copied.
   */
  private keepLatest(log: Log, archive: Archive, latest: LatestIndex, segment: Segment, oldestMs: number): void {
    const keptBytes = (file: SegmentFile): number =>
      file.newestMs > oldestMs ? file.size : (file.size * latest.stockOf(file).values) / file.events
    const clean = (files: SegmentFile[]): void => this.rewriter.clean({ log, archive, segment, files }, 'values', false)
    let previous: SegmentFile | undefined
    for (const file of segment.files) {
      const isOld = file.newestMs <= oldestMs
      const isDue = isOld && !file.isExpired
      if (isDue) archive.expire(segment, file)
      const { values } = latest.stockOf(file)
      const isSpent = isDue && !log.isKeyCell ? values < file.events : isOld && 2 * values <= file.events
      const joins =
        previous &&
        isFree(previous) &&
        mayShareFile(archive, previous, file) &&
        areWorthJoining(keptBytes(previous), keptBytes(file), archive.fileBytes)
      if (isFree(file) && (joins || isSpent)) clean(previous && joins ? [previous, file] : [file])
      previous = file
    }
  }
}

function isFree({ state, remnant }: SegmentFile): boolean {
  return state === 'expired' && remnant === undefined
}

/** If not, a join would give two files again, which the next tick would join anew. */
function mayShareFile(archive: Archive, one: SegmentFile, other: SegmentFile): boolean {
  return archive.maySpan(Math.min(one.oldestMs, other.oldestMs), Math.max(one.newestMs, other.newestMs))
}

function areWorthJoining(one: number, other: number, maxBytes: number): boolean {
  return one + other <= maxBytes && Math.max(one, other) <= 2 * Math.max(Math.min(one, other), SMALL_FILE_BYTES)
}

export function maxSegmentsOf(log: Log): number {
  return log.history === undefined ? WIRE_LIMITS.headsPerMessage : WIRE_LIMITS.segmentsPerHistory
}
