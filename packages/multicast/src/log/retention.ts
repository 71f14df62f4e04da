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
    if (archive === undefined || archive.isIndexing) return
    const { ageMs } = archive
    for (const segment of log.segments) {
      if (archive.latest === undefined) this.trim(archive, segment, nowMs - ageMs)
      else this.keepLatest(log, archive, archive.latest, segment, nowMs - ageMs)
    }
  }

  /** Drops the oldest stubs, and in the last resort the oldest segments. */
  boundSegments(log: Log): void {
    const stubs = log.segments.slice(0, -1).filter((segment) => segment.isEmpty && segment.length > 0)
    stubs.sort((a, b) => b.trimmedAtMs - a.trimmedAtMs)
    for (const stub of stubs.slice(MAX_STUBS)) log.dropSegment(stub)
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

  /** Rewriting a file waits until that frees half of it, or joins it to a neighbour of about its size. */
  private keepLatest(log: Log, archive: Archive, latest: LatestIndex, segment: Segment, oldestMs: number): void {
    const keptBytes = (file: SegmentFile): number => (file.size * latest.stockOf(file).values) / file.events
    let previous: SegmentFile | undefined
    for (const file of segment.files) {
      if (file.newestMs <= oldestMs) archive.expire(segment, file)
      const isFree = file.state === 'expired' && file.remnant === undefined
      const pair = previous && isFree ? [previous, file] : []
      const [smaller = 0, larger = Infinity] = pair.map(keptBytes).sort((a, b) => a - b)
      if (larger <= 2 * Math.max(smaller, SMALL_FILE_BYTES) && smaller + larger <= archive.fileBytes)
        this.rewriter.clean({ log, archive, segment, files: pair }, 'values', false)
      else if (isFree && 2 * keptBytes(file) <= file.size)
        this.rewriter.clean({ log, archive, segment, files: [file] }, 'values', false)
      previous = isFree && file.remnant === undefined ? file : undefined
    }
  }
}

export function maxSegmentsOf(log: Log): number {
  return log.history === undefined ? WIRE_LIMITS.headsPerMessage : WIRE_LIMITS.segmentsPerHistory
}
