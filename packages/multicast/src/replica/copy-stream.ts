import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Page } from '../log/reading.js'
import type { Segment } from '../log/segment.js'
import type { Span, Trim } from '../wire/messages.js'
import type { CopyWindow, Sender } from './copy-window.js'

/** So that copies of stubs, which have no bytes, fill the window too. */
const COPY_OVERHEAD_BYTES = 128
const MAX_READS = 8

interface Read {
  readonly segment: Segment
  readonly from: number
  readonly to: number
  bytes: number
  page: Page | undefined
}

/** The session, as its streams see it. */
export interface CopyTarget {
  readonly feeds: boolean
  /** How much of a segment the other side has, or has been sent. */
  reachOf: (epoch: string) => number
  /** How much of a segment it is to be sent: now, and in the end. */
  dueOf: (segment: Segment) => { now: number; all: number }
  send: (span: Span, trim: Trim) => void
}

/** Sends what the other side lacks of some of a log's segments, in order. It reads several blocks at a time. */
export class CopyStream implements Sender {
  bytesInFlight = 0
  private inFlight: { epoch: string; to: number; bytes: number }[] = []
  /** The segments before this epoch have been sent, so that an append need not look at them. */
  private sentBefore: string
  private readonly reads: Read[] = []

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
    while (this.target.feeds) {
      const spareBytes = this.sendWhatIsRead()
      if (spareBytes > 0) this.free(spareBytes)
      const read = this.nextRead()
      if (read === undefined || !this.window.admits(this)) return
      this.begin(read)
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
    this.reads.length = 0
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
      if (this.target.reachOf(segment.epoch) < this.target.dueOf(segment).all) return segment
    }
  }

  /** What follows the reads under way, if they end where they should. */
  private nextRead(): Read | undefined {
    const last = this.reads.at(-1)
    const segment = last?.segment ?? this.next()
    if (segment === undefined || this.reads.length === MAX_READS) return undefined
    const from = last?.to ?? this.target.reachOf(segment.epoch)
    const due = this.target.dueOf(segment).now
    if (from >= due) return undefined
    const block = segment.blocksFrom(from).next().value?.block
    return { segment, from, to: Math.min(due, block?.to ?? due), bytes: block?.bytes ?? 0, page: undefined }
  }

  private begin(read: Read): void {
    const { segment, from, to } = read
    let hasWaited = false
    this.reads.push(read)
    this.log.read(segment, { from, to, maxBytes: WIRE_LIMITS.batchBytes }, (page) => {
      read.page = page
      if (hasWaited) this.push()
    })
    hasWaited = true
    // One that waits has its room from now on, or all logs would read at once.
    read.bytes = COPY_OVERHEAD_BYTES + (read.page?.scannedBytes ?? read.bytes)
    this.bytesInFlight += read.bytes
    this.window.take(read.bytes)
  }

  /** Returns the room of the reads that were in vain. */
  private sendWhatIsRead(): number {
    for (let [read] = this.reads; read?.page !== undefined; [read] = this.reads) {
      const { span, trim } = read.page
      if (span.to > span.from) {
        this.reads.shift()
        this.inFlight.push({ epoch: span.epoch, to: span.to, bytes: read.bytes })
        this.target.send(span, trim)
      }
      if (span.to !== read.to) return this.reads.splice(0).reduce((sum, { bytes }) => sum + bytes, 0)
    }
    return 0
  }
}
