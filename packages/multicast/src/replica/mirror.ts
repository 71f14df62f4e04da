import { firstWhere, obtain } from '@siftcast/schema'
import type { Quota } from '../base/quota.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Segment } from '../log/segment.js'
import type { Link } from '../routing/link.js'
import type { Head, HolderMessage } from '../wire/messages.js'

/** Unacknowledged copies per link, for all logs together. */
const WINDOW_BYTES = 4 * 1024 * 1024
/** Beyond the window, for logs that have little under way, so that they need not wait for a busy one. */
const RESERVE_BYTES = 1024 * 1024
const QUIET_BYTES = 64 * 1024
/** So that copies of stubs, which have no bytes, fill the window too. */
const COPY_OVERHEAD_BYTES = 128

class CopyWindow {
  bytes = 0
  /** Those that found the window full, in turn. */
  readonly waiting = new Set<Mirror>()

  free(bytes: number): void {
    this.bytes -= bytes
    for (const mirror of [...this.waiting]) {
      if (this.bytes >= WINDOW_BYTES) return
      this.waiting.delete(mirror)
      mirror.push()
    }
  }
}

const windows = new WeakMap<Link, CopyWindow>()

/** One side of a session between a root and a holder, in which each sends what the other's log lacks. */
export class Mirror {
  /** Whether this side sends. A root sends only to the peers that it has chosen as holders. */
  feeds: boolean
  /** The other side has said all that it has. */
  answered = false
  /** How much of each segment it has. */
  private readonly theirs = new Map<string, number>()
  /** The segments of which it had more, less those at the end that have come since. */
  private readonly expected: string[] = []
  private readonly sent = new Map<string, number>()
  /** The segments before this epoch have been sent, so that an append need not look at them. */
  private sentBefore = ''
  private inFlight: { epoch: string; to: number; bytes: number }[] = []
  private owed: { epoch: string; length: number }[] = []
  private readonly window: CopyWindow
  /** How many of their heads count against the other side's quota. */
  private counted = 0

  constructor(
    private readonly sessionHeads: Quota,
    private readonly log: Log,
    readonly link: Link,
    readonly session: number,
    private readonly toRoot: boolean,
  ) {
    this.feeds = toRoot
    this.window = obtain(windows, link, () => new CopyWindow())
  }

  get epochs(): string[] {
    return [...this.theirs.keys()]
  }

  /** The other side has entries that have not arrived yet. */
  get expectsMore(): boolean {
    return this.lastExpected() !== undefined
  }

  get copiesInFlight(): number {
    return this.inFlight.length
  }

  get awaitsDisk(): boolean {
    return this.owed.length > 0
  }

  get sentAll(): boolean {
    return this.answered && this.nextToSend() === undefined
  }

  get hasAll(): boolean {
    return this.log.segments.every(({ epoch, length }) => this.lengthOf(epoch) >= length)
  }

  lengthOf(epoch: string): number {
    return this.theirs.get(epoch) ?? 0
  }

  /** Tells the other side what this one has. */
  open(type: 'hold' | 'holding'): void {
    const { cell, segments } = this.log
    const rest = segments.slice(this.firstShared)
    do {
      const page = rest.splice(0, WIRE_LIMITS.headsPerMessage)
      const heads = page.map(({ epoch, safeLength }) => ({ epoch, length: safeLength, open: false }))
      this.link.send({ type, cell, session: this.session, heads, ...(rest.length > 0 && { more: true }) })
    } while (rest.length > 0)
  }

  learn({ heads, more }: { heads: Head[]; more?: boolean | undefined }): void {
    for (const { epoch, length } of heads) {
      if (this.theirs.has(epoch)) continue
      this.theirs.set(epoch, length)
      // They need not be sent what both have. What only they have counts as sent once it has come.
      this.sent.set(epoch, Math.min(length, this.log.segment(epoch)?.length ?? 0))
      if (this.expects(epoch)) this.expected.push(epoch)
    }
    this.answered = more !== true
    this.count(1 + this.sent.size)
  }

  onGrown(epoch: string): void {
    if (epoch < this.sentBefore) this.sentBefore = epoch
  }

  /** Sends what the other side lacks, and acknowledges what has become safe here. */
  push(): void {
    const { cell } = this.log
    const { session, toRoot, window } = this
    this.owed = this.owed.filter(({ epoch, length }) => {
      if ((this.log.segment(epoch)?.safeLength ?? length) < length) return true
      this.link.send({ type: 'copied', cell, session, toRoot, epoch, length })
      return false
    })
    if (!this.feeds || !this.answered) return
    for (let segment = this.nextToSend(); segment !== undefined; segment = this.nextToSend()) {
      const { epoch, length } = segment
      for (let from = Math.max(this.sentTo(epoch), this.lengthOf(epoch)); from < length; from = this.sentTo(epoch)) {
        const excess = window.bytes - WINDOW_BYTES
        if (excess >= RESERVE_BYTES || (excess >= 0 && !this.isQuiet)) return void window.waiting.add(this)
        const { span, trim, scannedBytes } = this.log.read(segment, {
          from,
          to: length,
          maxBytes: WIRE_LIMITS.batchBytes,
        })
        this.sent.set(epoch, span.to)
        const bytes = COPY_OVERHEAD_BYTES + scannedBytes
        this.inFlight.push({ epoch, to: span.to, bytes })
        window.bytes += bytes
        this.link.send({ type: 'copy', cell, session, toRoot, span, trim })
      }
    }
  }

  onCopy({ span, trim }: Extract<HolderMessage, { type: 'copy' }>): void {
    this.log.absorb(span, trim)
    this.noteTheirs(span.epoch, span.to)
    this.owed.push({ epoch: span.epoch, length: span.to })
  }

  onCopied(epoch: string, length: number): void {
    if (length === 0 || length > this.sentTo(epoch)) return
    this.noteTheirs(epoch, length)
    const isDone = (copy: { epoch: string; to: number }): boolean => copy.epoch === epoch && copy.to <= length
    const done = this.inFlight.filter(isDone)
    this.inFlight = this.inFlight.filter((copy) => !isDone(copy))
    this.window.free(done.reduce((sum, copy) => sum + copy.bytes, 0))
  }

  close(): void {
    const missed = this.lastExpected()
    if (missed !== undefined) this.log.noteMissed(missed, this.lengthOf(missed))
    this.feeds = false
    this.count(0)
    this.window.waiting.delete(this)
    this.window.free(this.inFlight.splice(0).reduce((sum, copy) => sum + copy.bytes, 0))
  }

  private get isQuiet(): boolean {
    return this.inFlight.reduce((sum, copy) => sum + copy.bytes, 0) < QUIET_BYTES
  }

  /** The first release would drop all but the newest segments, and must not pass for a holder of the others. */
  private get firstShared(): number {
    return this.link.isFirstRelease ? Math.max(0, this.log.segments.length - WIRE_LIMITS.headsPerMessage) : 0
  }

  private nextToSend(): Segment | undefined {
    const { segments } = this.log
    const first = firstWhere(segments, ({ epoch }) => epoch >= this.sentBefore)
    for (let index = Math.max(first, this.firstShared), segment; (segment = segments[index]); index++) {
      const { epoch, length } = segment
      this.sentBefore = epoch
      if (Math.max(this.sentTo(epoch), this.lengthOf(epoch)) < length) return segment
    }
    return undefined
  }

  private lastExpected(): string | undefined {
    const { expected } = this
    expected.length = 1 + expected.findLastIndex((epoch) => this.expects(epoch))
    return expected.at(-1)
  }

  private count(heads: number): void {
    this.sessionHeads.add(this.link.peer, heads - this.counted)
    this.counted = heads
  }

  private expects(epoch: string): boolean {
    return this.lengthOf(epoch) > (this.log.segment(epoch)?.length ?? this.sentTo(epoch))
  }

  private sentTo(epoch: string): number {
    return this.sent.get(epoch) ?? 0
  }

  private noteTheirs(epoch: string, length: number): void {
    this.theirs.set(epoch, Math.max(length, this.lengthOf(epoch)))
    this.sent.set(epoch, Math.max(length, this.sentTo(epoch)))
    this.count(1 + this.sent.size)
    if (this.sent.size <= this.log.segments.length + this.expected.length + WIRE_LIMITS.headsPerMessage) return
    const expected = new Set(this.expected)
    for (const known of this.sent.keys()) {
      if (this.log.segment(known) !== undefined || expected.has(known)) continue
      this.sent.delete(known)
      this.theirs.delete(known)
    }
  }
}
