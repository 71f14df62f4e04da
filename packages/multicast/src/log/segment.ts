import { firstWhere, insertBefore, LIMITS } from '@siftcast/schema'
import type { LogEnd } from '../model/epoch.js'
import type { Sharding } from '../model/sharding.js'
import type { Fed } from '../wire/messages.js'
import type { Block, Positions, SegmentFile } from './segment-file.js'
import { Tail } from './tail.js'

/** Past this many, a new hole swallows the entries between it and its neighbour. */
const MAX_HOLES = 64

/** Positions whose entries the disk has lost. None was appended after `newestMs`. */
export interface Hole extends Positions {
  readonly newestMs: number
}

export interface FiledBlock {
  readonly file: SegmentFile
  readonly block: Block
}

/** What one root appended in one epoch. Entries are never renumbered, and with none left the segment is a stub. */
export class Segment {
  length = 0
  /** How much of it this peer may vouch for: all of it, or in a stored log what is on disk. */
  safeLength = 0
  /** How much of it has been synced. A start would find as much, up to the first position that has no entry. */
  syncedLength = 0
  /** The end of the last copy that had no entry at some position. */
  leapsTo = 0
  /** Entries below this may have been dropped, the youngest of them appended at `trimmedAtMs`. */
  trimmedTo = 0
  trimmedAtMs = -Infinity
  /** The last of them was dropped no later than this. */
  quietSinceMs = -Infinity
  /** When a holder last read these entries back from its disk. */
  restoredAtMs = -Infinity
  fed: Fed | undefined
  /** In a total order, the end of the log when it began. */
  follows: LogEnd | undefined
  sharding: Sharding | undefined
  isDropped = false
  /** The number of the session that has given all of it, if one has. */
  copiedIn: number | undefined
  /** Positions at which this peer appended an earlier segment's batch again, for the holders' sake alone. */
  repeats: Set<number> | undefined
  /** In order, and only in a log with history. */
  readonly files: SegmentFile[] = []
  /** Files that are being made to take the place of some of those. */
  readonly drafts: SegmentFile[] = []
  holes: Hole[] = []
  readonly tail = new Tail()

  constructor(readonly epoch: string) {}

  /** The number of its entries. */
  get size(): number {
    return this.files.length === 0 ? this.tail.size : this.blocks().reduce((sum, { entries }) => sum + entries, 0)
  }

  get isEmpty(): boolean {
    return this.files.length + this.holes.length + this.tail.size === 0
  }

  /** It proclaims a generation, and never had an entry. */
  get isMarker(): boolean {
    return this.sharding?.marker === true
  }

  blocks(): Block[] {
    return this.files.flatMap((file) => file.blocks)
  }

  /** The first file that reaches past `position`. */
  fileFrom(position: number): SegmentFile | undefined {
    return this.files[firstWhere(this.files, (file) => file.to > position)]
  }

  filesIn({ from, to }: Positions): SegmentFile[] {
    return this.files.filter((file) => file.from < to && file.to > from)
  }

  *blocksFrom(position: number): Generator<FiledBlock, undefined> {
    for (let file = this.fileFrom(position); file !== undefined; file = this.fileFrom(file.to)) {
      for (const block of file.blocks) if (block.to > position) yield { file, block }
    }
  }

  noteTrim(to: number, appendedMs: number, droppedMs: number): void {
    this.quietSinceMs = Math.max(this.quietSinceMs, droppedMs)
    this.trimmedTo = Math.max(this.trimmedTo, to)
    this.trimmedAtMs = Math.max(this.trimmedAtMs, appendedMs)
  }

  /** Returns whether any of it is news. */
  noteHole(hole: Hole): boolean {
    if (hole.from >= hole.to || this.holes.some(({ from, to }) => from <= hole.from && to >= hole.to)) return false
    const touching = this.holes.filter(({ from, to }) => from <= hole.to && to >= hole.from)
    if (touching.length === 0 && this.holes.length >= MAX_HOLES)
      touching.push(this.holes.find(({ from }) => from > hole.to) ?? this.holes.at(-1) ?? hole)
    const all = [hole, ...touching]
    const from = Math.min(...all.map((each) => each.from))
    const to = Math.max(...all.map((each) => each.to))
    this.holes = this.holes.filter((other) => !touching.includes(other))
    insertBefore(this.holes, (other) => other.from > from, {
      from,
      to,
      newestMs: Math.max(...all.map((each) => each.newestMs)),
    })
    return true
  }

  fillHoles({ from, to }: Positions): void {
    this.holes = this.holes
      .flatMap((hole) => [
        { ...hole, to: Math.min(hole.to, from) },
        { ...hole, from: Math.max(hole.from, to) },
      ])
      .filter((hole) => hole.from < hole.to)
  }
}

/** Whether a holder that read its log back `restoredAgeMs` ago, if ever, did so in the last `ageMs`. */
export function restartedWithin(ageMs: number, restoredAgeMs: number | undefined): boolean {
  return restoredAgeMs !== undefined && restoredAgeMs < ageMs
}

/**
 * The greatest age that an entry may show if it is in truth younger than `ageMs`. A holder that has restarted since
 * then told its time away by a wall clock, which may have been set from one end of the allowed skew to the other.
 */
export function greatestShownAgeMs(ageMs: number, restoredAgeMs: number | undefined): number {
  return restartedWithin(ageMs, restoredAgeMs) ? ageMs + 2 * LIMITS.clockSkewMs : ageMs
}
