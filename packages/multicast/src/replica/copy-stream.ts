import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Page } from '../log/reading.js'
import type { Segment } from '../log/segment.js'
import type { Span, Trim } from '../wire/messages.js'
import type { CopyWindow, Sender } from './copy-window.js'

/** So that copies of stubs, which have no bytes, fill the window too. */
const COPY_OVERHEAD_BYTES = 128

/** The session, as its streams see it. */
export interface CopyTarget {
  readonly feeds: boolean
  /** How much of a segment the other side has, or has been sent. */
  reachOf: (epoch: string) => number
  send: (span: Span, trim: Trim) => void
}

/** Sends what the other side lacks of some of a log's segments, in order. It reads on while earlier copies travel. */
export class CopyStream implements Sender {
  bytesInFlight = 0
  private inFlight: { epoch: string; to: number; bytes: number }[] = []
  /** The segments before this epoch have been sent, so that an append need not look at them. */
  private sentBefore: string
  private isReading = false

  constructor(
    private readonly log: Log,
    private readonly target: CopyTarget,
    private readonly window: CopyWindow,
    /** Its epochs: from the first up to, and without, the second. */
    private readonly from: string,
    private readonly to: string | undefined,
  ) {
    this.sentBefore = from
  }

  get copiesInFlight(): number {
    return this.inFlight.length
  }

  get sentAll(): boolean {
    return this.next() === undefined
  }

  covers(epoch: string): boolean {
    return epoch >= this.from && (this.to === undefined || epoch < this.to)
  }

  onGrown(epoch: string): void {
    if (epoch < this.sentBefore && this.covers(epoch)) this.sentBefore = epoch
  }

  push(): void {
    while (this.target.feeds && !this.isReading) {
      const segment = this.next()
      if (segment === undefined || !this.window.admits(this)) return
      this.copy(segment)
    }
  }

  onCopied(epoch: string, length: number): void {
    const isDone = (copy: { epoch: string; to: number }): boolean => copy.epoch === epoch && copy.to <= length
    const bytes = this.inFlight.reduce((sum, copy) => (isDone(copy) ? sum + copy.bytes : sum), 0)
    this.inFlight = this.inFlight.filter((copy) => !isDone(copy))
    this.free(bytes)
  }

  close(): void {
    this.inFlight = []
    this.window.forget(this)
    this.free(this.bytesInFlight)
  }

  private free(bytes: number): void {
    this.bytesInFlight -= bytes
    this.window.free(bytes)
  }

  private next(): Segment | undefined {
    const { segments } = this.log
    for (let index = firstWhere(segments, ({ epoch }) => epoch >= this.sentBefore); ; index++) {
      const segment = segments[index]
      if (segment === undefined || !this.covers(segment.epoch)) return undefined
      this.sentBefore = segment.epoch
      if (this.target.reachOf(segment.epoch) < segment.length) return segment
    }
  }

  private copy(segment: Segment): void {
    const range = { from: this.target.reachOf(segment.epoch), to: segment.length, maxBytes: WIRE_LIMITS.batchBytes }
    let hasWaited = false
    const done = ({ span, trim, scannedBytes }: Page): void => {
      this.isReading = false
      if (!this.target.feeds) return
      const bytes = COPY_OVERHEAD_BYTES + scannedBytes
      this.inFlight.push({ epoch: span.epoch, to: span.to, bytes })
      this.bytesInFlight += bytes
      this.window.take(bytes)
      this.target.send(span, trim)
      if (hasWaited) this.push()
    }
    this.isReading = true
    this.log.read(segment, range, done)
    hasWaited = true
  }
}
