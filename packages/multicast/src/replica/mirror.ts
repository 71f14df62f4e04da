import { obtain } from '@siftcast/schema'
import type { Quota } from '../base/quota.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Rewriter } from '../log/rewriter.js'
import type { Segment } from '../log/segment.js'
import type { Link } from '../routing/link.js'
import type { Context } from '../runtime/context.js'
import type { Head, HolderMessage, Span, Trim } from '../wire/messages.js'
import { CopyStream, type CopyTarget } from './copy-stream.js'
import { BacklogWindow, CopyWindow } from './copy-window.js'
import { Mender, type MendTarget } from './mender.js'

export interface MirrorParts {
  context: Context
  rewriter: Rewriter
  sessionHeads: Quota
}

const windows = new WeakMap<Link, { live: CopyWindow; backlog: BacklogWindow }>()

/** One side of a session between a root and a holder, in which each sends what the other's log lacks. */
export class Mirror implements CopyTarget, MendTarget {
  readonly mender: Mender
  /** Whether this side sends. A root sends only to the peers that it has chosen as holders. */
  feeds: boolean
  /** The other side has said all that it has. */
  answered = false
  /** How much of each segment it has. */
  private readonly theirs = new Map<string, number>()
  /** The segments of which it had more, less those at the end that have come since. */
  private readonly expected: string[] = []
  private readonly sent = new Map<string, number>()
  /** What this side has said that it has, until the other has answered. A stub may be dropped in between. */
  private readonly told = new Map<string, number>()
  private streams: CopyStream[] = []
  /** If a holder lacks much, that has a stream of its own, so that new entries need not wait for it. */
  private backlog: CopyStream | undefined
  private owed: { epoch: string; length: number }[] = []
  /** How many of their heads count against the other side's quota. */
  private counted = 0
  /** Roots number their sessions each by itself. */
  private readonly id: number

  constructor(
    private readonly parts: MirrorParts,
    private readonly log: Log,
    readonly link: Link,
    readonly session: number,
    readonly toRoot: boolean,
  ) {
    this.mender = new Mender(parts.context, parts.rewriter, log, this)
    this.feeds = toRoot
    this.id = parts.context.nextId()
  }

  get epochs(): string[] {
    return [...this.theirs.keys()]
  }

  /** The other side has entries that have not arrived yet. */
  get expectsMore(): boolean {
    return this.lastExpected() !== undefined
  }

  get copiesInFlight(): number {
    return this.streams.reduce((sum, stream) => sum + stream.copiesInFlight, 0)
  }

  get awaitsDisk(): boolean {
    return this.owed.length > 0
  }

  get sentAll(): boolean {
    return this.answered && this.streams.every((stream) => stream.sentAll)
  }

  get hasBacklog(): boolean {
    const { backlog } = this
    return this.feeds && backlog !== undefined && (!backlog.sentAll || backlog.copiesInFlight > 0)
  }

  get hasAll(): boolean {
    return this.log.segments.every((segment) => this.lengthOf(segment.epoch) >= this.dueOf(segment).all)
  }

  isInBacklog(epoch: string): boolean {
    return this.backlog?.covers(epoch) === true && this.hasBacklog
  }

  lengthOf(epoch: string): number {
    return this.theirs.get(epoch) ?? 0
  }

  reachOf(epoch: string): number {
    return Math.max(this.sentTo(epoch), this.lengthOf(epoch))
  }

  /** A root counts the sender of a copy as its holder, so it is sent only what is on the disk. */
  dueOf({ length, safeLength }: Segment): { now: number; all: number } {
    if (!this.toRoot) return { now: length, all: length }
    return { now: safeLength, all: this.log.failure === undefined ? length : safeLength }
  }

  /** Tells the other side what this one has. */
  open(type: 'hold' | 'holding'): void {
    const { firstShared } = this
    const rest = this.log.segments.filter(({ epoch }) => epoch >= firstShared)
    do {
      const page = rest.splice(0, WIRE_LIMITS.headsPerMessage)
      const heads = page.map(({ epoch, safeLength }) => ({ epoch, length: safeLength, open: false }))
      if (!this.answered) for (const { epoch, length } of heads) this.told.set(epoch, length)
      const { cell } = this.log
      this.link.send({ type, cell, session: this.session, heads, ...(rest.length > 0 && { more: true }) })
    } while (rest.length > 0)
  }

  learn({ heads, more }: { heads: Head[]; more?: boolean | undefined }): void {
    for (const { epoch, length } of heads) {
      if (this.theirs.has(epoch)) continue
      this.theirs.set(epoch, length)
      // They need not be sent what both have. What only they have counts as sent once it has come.
      this.sent.set(epoch, Math.min(length, this.log.segment(epoch)?.length ?? this.told.get(epoch) ?? 0))
      if (this.expects(epoch)) this.expected.push(epoch)
    }
    this.count(1 + this.sent.size)
    this.answered = more !== true
    if (!this.answered) return
    this.told.clear()
    this.openStreams()
  }

  onGrown(epoch: string): void {
    for (const stream of this.streams) stream.onGrown(epoch)
  }

  /** Sends what the other side lacks, and acknowledges what has become safe here. */
  push(): void {
    const { session, toRoot } = this
    this.owed = this.owed.filter(({ epoch, length }) => {
      if ((this.log.segment(epoch)?.safeLength ?? length) < length) return true
      this.link.send({ type: 'copied', cell: this.log.cell, session, toRoot, epoch, length })
      return false
    })
    for (const stream of this.streams) stream.push()
  }

  send(span: Span, trim: Trim): void {
    const { session, toRoot } = this
    this.sent.set(span.epoch, Math.max(span.to, this.sentTo(span.epoch)))
    this.link.send({ type: 'copy', cell: this.log.cell, session, toRoot, span, trim })
  }

  onCopy({ span, trim }: Extract<HolderMessage, { type: 'copy' }>): void {
    this.log.absorb(span, trim, this.id)
    this.noteTheirs(span.epoch, span.to)
    this.owed.push({ epoch: span.epoch, length: span.to })
    // Should this peer become the root now, it must know that its log has a part missing in the middle.
    if (span.epoch > (this.lastExpected() ?? span.epoch)) this.noteMissed()
  }

  onCopied(epoch: string, length: number): void {
    if (length === 0 || length > this.sentTo(epoch)) return
    this.noteTheirs(epoch, length)
    this.streams.find((stream) => stream.covers(epoch))?.onCopied(epoch, length)
  }

  close(): void {
    this.noteMissed()
    this.feeds = false
    this.count(0)
    for (const stream of this.streams) stream.close()
  }

  /** The first release would drop all but the newest segments, and must not pass for a holder of the others. */
  private get firstShared(): string {
    return (this.link.isFirstRelease ? this.log.segments.at(-WIRE_LIMITS.headsPerMessage)?.epoch : undefined) ?? ''
  }

  private openStreams(): void {
    const { log, link } = this
    const { context } = this.parts
    const window = obtain(windows, link, () => ({ live: new CopyWindow(), backlog: new BacklogWindow(context) }))
    // A root of the first release would not know that its log has a part missing in the middle.
    const isFarBehind = !this.toRoot && !link.isFirstRelease && this.lackedBytes() > context.settings.minBacklogBytes
    const liveFrom = isFarBehind ? `${log.segments.at(-1)?.epoch}+` : this.firstShared
    this.streams = [new CopyStream(log, this, window.live, liveFrom, undefined)]
    if (isFarBehind) this.streams.push((this.backlog = new CopyStream(log, this, window.backlog, '', liveFrom)))
  }

  /** An estimate, as if all entries were of one size. */
  private lackedBytes(): number {
    const { history, segments, bytes } = this.log
    if (history === undefined) return 0
    let [kept, lacked] = [0, 0]
    for (const { epoch, length, size } of segments) {
      kept += size
      lacked += Math.min(size, Math.max(0, length - this.lengthOf(epoch)))
    }
    return (bytes * lacked) / Math.max(1, kept)
  }

  private noteMissed(): void {
    const missed = this.lastExpected()
    if (missed !== undefined) this.log.noteMissed(missed, this.lengthOf(missed))
  }

  private lastExpected(): string | undefined {
    const { expected } = this
    expected.length = 1 + expected.findLastIndex((epoch) => this.expects(epoch))
    return expected.at(-1)
  }

  private count(heads: number): void {
    this.parts.sessionHeads.add(this.link.peer, heads - this.counted)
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
