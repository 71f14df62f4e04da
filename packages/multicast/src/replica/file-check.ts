import type { Log } from '../log/log.js'
import type { Rewriter } from '../log/rewriter.js'
import type { LogEntry, Positions } from '../log/segment-file.js'
import type { Segment } from '../log/segment.js'
import type { Context } from '../runtime/context.js'

const BYTES_PER_HEARTBEAT = 1024 * 1024
/** A read has a cost of its own, however small the block. */
const MIN_READ_BYTES = 16 * 1024

type BlockCheck = (done: (bytes: number) => void) => void

/** Reads all stored history slowly in the background, so that damage is found while another holder has a copy. */
export class FileCheck {
  private pass: Iterator<BlockCheck, undefined> | undefined
  private endedMs: number | undefined
  private isReading = false

  constructor(
    private readonly context: Context,
    private readonly rewriter: Rewriter,
    private readonly logs: () => Log[],
  ) {}

  tick(): void {
    const { nowMs, settings } = this.context
    if (nowMs - (this.endedMs ??= nowMs) >= settings.checkFilesEveryMs) this.pass ??= this.checksOf(this.logs())
    if (!this.isReading) this.readOn(BYTES_PER_HEARTBEAT)
  }

  private readOn(allowedBytes: number): void {
    this.isReading = false
    if (this.pass === undefined || allowedBytes <= 0) return
    const check = this.pass.next().value
    if (check === undefined) {
      this.pass = undefined
      this.endedMs = this.context.nowMs
      return
    }
    this.isReading = true
    check((bytes) => this.readOn(allowedBytes - Math.max(bytes, MIN_READ_BYTES)))
  }

  private *checksOf(logs: Log[]): Generator<BlockCheck, undefined> {
    for (const log of logs) {
      for (const segment of [...log.segments]) {
        for (const { file, block } of segment.blocksFrom(0)) {
          const store = log.archive?.store
          if (store === undefined || file.state === 'retired' || block.offset >= file.synced.size) continue
          yield (done) =>
            store.readFile(segment, { file, block }, block.from, ({ entries }) => {
              if (segment.holes.length > 0) reclaim(log, segment, block, [...entries])
              this.mendFromMemory(log, segment)
              done(block.bytes)
            })
        }
      }
    }
  }

  private mendFromMemory(log: Log, { epoch, holes, tail }: Segment): void {
    for (const { from, to } of holes.filter((hole) => hole.from >= tail.from)) {
      const kept = [...tail.entriesFrom(from)].filter(({ position }) => position < to)
      if (kept.length < to - from) continue
      const entries = kept.map((entry) => ({
        position: entry.position,
        ageMs: this.context.nowMs - entry.appendedMs,
        stamp: entry.stamp,
        batch: log.batchOf(entry),
      }))
      this.rewriter.mend(log, { epoch, from, to, entries }, () => undefined)
    }
  }
}

/** A read may have failed only for a while, or the file may have been put back from a backup. */
function reclaim(log: Log, segment: Segment, block: Positions, entries: LogEntry[]): void {
  for (const hole of segment.holes) {
    const [from, to] = [Math.max(hole.from, block.from), Math.min(hole.to, block.to)]
    const found = entries.filter(({ position }) => position >= from && position < to)
    if (found.length === 0 || found.length < to - from) continue
    segment.fillHoles({ from, to })
    log.archive?.store.saveSegment(segment)
    for (const entry of found) log.archive?.indexEntry(segment, entry, log.batchOf(entry))
    log.changed()
  }
}
