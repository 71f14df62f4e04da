import type { Log } from '../log/log.js'
import type { Rewriter } from '../log/rewriter.js'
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
            store.readFile(segment, { file, block }, block.to, () => {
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
