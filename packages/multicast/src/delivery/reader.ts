import type { Filter } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import { eventsIn } from '../routing/link.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { batchIn } from '../wire/entries.js'
import type { Answer, Entry, Head, Span, Trim } from '../wire/messages.js'
import { Cursor, type Mark } from './cursor.js'
import { GAPS } from './gaps.js'
import { ANY_AGE_MS, trimIsGap, wantedAgeMs } from './owed.js'
import type { Terms } from './terms.js'
import { greatestShownAgeMs } from '../log/segment.js'

/** Live spans that a reader keeps while it catches up, so that it can go on from them instead of pulling for ever. */
const MAX_EARLY_BYTES = 8 * 1024 * 1024
const SPAN_OVERHEAD_BYTES = 128
/** After this many events from kept spans, the rest wait until the world has had a turn. */
const EVENTS_PER_TURN = 2048
/** A missing segment is waited for during the recovery window, and half as long again for the repair. */
export const PATIENCE_IN_WINDOWS = 1.5

/** Whether something concerns the subscription with these terms. Those that share a reader began at different times. */
export type Concerns = (terms: Terms) => boolean

/** The feed, as its readers see it. */
export interface ReaderOwner {
  /** The application has enough waiting. */
  readonly paused: boolean
  /** The terms of its oldest subscription. Later ones are owed less, so pulls go by these. */
  readonly terms: Terms
  readonly keepsHistory: boolean
  /** Covers all its subscriptions. */
  readonly pullFilter: Filter
  readonly isOneOfMany: boolean
  /** Bytes of early spans in all its readers. */
  earlyBytes: number
  /** The batch's age is not sure if its segment has come back from a disk. */
  onBatch: (batch: Batch, concerns: Concerns, isAgeSure: boolean) => void
  /** A page had the entry, and it is too old for all. */
  onPassedOver?: (reader: Reader, epoch: string, position: number) => void
  onGap: (reason: string, concerns: Concerns) => void
  onRefused: (limit: string) => void
  /** After a no, the reader is told to catch up once the other logs of its home cell have come as far. */
  mayRead: (reader: Reader, mark: Mark) => boolean
  /** After a no, the reader is told to catch up once another's pull has ended. */
  askToPull: () => boolean
  onPullEnded: (reader: Reader) => void
  /** The reader has learned where the log stands, or has moved on in it. */
  onAdvanced: (reader: Reader) => void
}

/**
 * Reads one home log, a cell's or a shard's, for a feed, in order and without holes. The tree is the fast path: a span that starts
 * where the cursor stands is taken as it is. Anything else is pulled from the root, page by page. That one mechanism
 * serves a new parent, a new root, a healed partition, a slow application and history.
 */
export class Reader {
  /** The reader knows where the log stands. */
  started = false
  /** It has given its owner a batch or a gap. */
  hasDelivered = false
  private early: { span: Span; bytes: number; cameMs: number }[] = []
  /** Pages asked for and not yet read: two at most. */
  pulls = 0
  /** A replay starts where it finds the first kept entry. It looks for that at once, even if the application is behind. */
  private isUnderWay: boolean
  private isHeldBack = false
  private closed = false
  private isResting = false
  private isListing = false
  private reviewDueMs = Infinity
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly owner: ReaderOwner,
    readonly cell: Cell,
    /** Undefined to start from wherever the log stands. */
    public cursor: Cursor | undefined,
  ) {
    this.isUnderWay = owner.terms.isResumed || owner.terms.sinceMs === undefined
  }

  get caughtUp(): boolean {
    return this.started && this.cursor?.next() === undefined && this.cursor?.unlisted === undefined
  }

  get hasFoundStart(): boolean {
    return this.isUnderWay || this.isHeldBack || this.caughtUp
  }

  /** Learns the heads from the root itself, for a reader that joins no tree and stops there. */
  survey(): void {
    if (this.closed) return
    this.started = false
    this.requests.ask(this.cell, { type: 'survey' }, (answer) => {
      if (answer.type === 'refused') return this.owner.onRefused(answer.reason)
      if (answer.type !== 'surveyed') return this.context.after('surveyAgain', this.backoff.next(), () => this.survey())
      if (answer.holdersAbsent && !this.closed) this.gap(GAPS.holdersAbsent)
      this.onHeads(answer.heads)
    })
  }

  onHeads(heads: Head[]): void {
    if (this.closed) return
    this.started = true
    this.cursor ??= Cursor.after(heads)
    if (this.cursor.hasStrayedFrom(heads)) this.gap(GAPS.disordered)
    this.cursor.learn(heads, this.context.nowMs)
    this.onLearned()
  }

  onSpan(span: Span): void {
    if (this.cursor === undefined || this.closed) return
    this.cursor.reach(span.epoch, span.to)
    const bytes = span.entries.reduce((sum, entry) => sum + entry.batch.footprint, SPAN_OVERHEAD_BYTES)
    if (this.owner.earlyBytes > MAX_EARLY_BYTES) this.dropEarly(this.early.length)
    this.early.push({ span, bytes, cameMs: this.context.nowMs })
    this.owner.earlyBytes += bytes
    this.catchUp()
  }

  catchUp(): void {
    const { cursor } = this
    if (cursor === undefined || this.closed || this.isResting) return
    let events = 0
    for (let mark = cursor.next(); mark !== undefined; mark = cursor.next()) {
      this.isHeldBack = !this.owner.mayRead(this, mark)
      if (this.isHeldBack) return
      const unread = this.early.findIndex(({ span }) => span.to > (cursor.find(span.epoch)?.position ?? Infinity))
      this.dropEarly(unread === -1 ? this.early.length : unread)
      const first = this.early[0]?.span.epoch === mark.epoch ? this.early[0] : undefined
      if (first === undefined || first.span.from > mark.position) {
        if (this.pulls === 0) this.pull(mark, mark.position, first?.span.from ?? Infinity)
        return
      }
      const { span, cameMs } = first
      if (this.owner.paused && span.entries.length > 0) return
      if (events >= EVENTS_PER_TURN) return this.rest()
      events += eventsIn(span)
      const hadBegun: Concerns = ({ elapsedMs }) => this.context.nowMs - cameMs < elapsedMs
      for (const entry of span.entries) if (entry.position >= mark.position) this.deliver(mark, entry, cameMs, hadBegun)
      mark.position = span.to
      this.owner.onAdvanced(this)
    }
    this.dropEarly(this.early.length)
    this.listOlderHeads(cursor)
  }

  /** The log should have a marker of this generation, and no root has shown one since `sinceMs`. */
  giveUpMarker(generation: number, sinceMs: number): void {
    if (this.cursor !== undefined) this.cursor.markedAt = generation
    this.gap(GAPS.lost, (terms) => terms.startedMs <= sinceMs)
  }

  close(): void {
    this.closed = true
    this.dropEarly(this.early.length)
  }

  private onLearned(): void {
    this.review()
    this.catchUp()
    this.owner.onAdvanced(this)
  }

  private listOlderHeads(cursor: Cursor): void {
    const { unlisted } = cursor
    if (unlisted === undefined || this.isListing) return
    this.isListing = true
    this.requests.ask(this.cell, { type: 'survey', from: unlisted.from }, (answer) => {
      this.context.after('listOlderHeads', answer.type === 'surveyed' ? 0 : this.backoff.next(), () => {
        this.isListing = false
        if (this.closed || answer.type !== 'surveyed' || cursor.unlisted?.from !== unlisted.from) return this.catchUp()
        // The first release, as the root or on the way to it, knows only the newest heads.
        const from = answer.from ?? unlisted.to
        if (from > unlisted.from) {
          this.gap(GAPS.tooManyRoots)
          cursor.skipTo(from < unlisted.to ? from : unlisted.to)
        }
        cursor.learnOlder(answer.heads, unlisted.to, this.context.nowMs)
        this.onLearned()
      })
    })
  }

  private rest(): void {
    this.isResting = true
    this.context.after('readKeptSpans', 0, () => {
      this.isResting = false
      this.catchUp()
    })
  }

  private deliver({ epoch }: Mark, entry: Entry, cameMs: number, concerns: Concerns, trim?: Trim): void {
    this.hasDelivered = true
    this.owner.onBatch(batchIn(entry, this.cell.number, epoch, cameMs), concerns, trim?.restoredAgeMs === undefined)
  }

  private gap(reason: string, concerns: Concerns = () => true): void {
    this.hasDelivered = true
    this.owner.onGap(reason, concerns)
  }

  dropEarly(count = this.early.length): void {
    for (const { bytes } of this.early.splice(0, count)) this.owner.earlyBytes -= bytes
  }

  private pull(mark: Mark, from: number, until: number): void {
    if (this.closed || (this.owner.paused && this.isUnderWay) || !this.owner.askToPull()) return
    this.pulls++
    const { epoch, supplied = 0, liveFrom } = mark
    const { terms } = this.owner
    const ageMs = terms.ageMs > 0 && from >= liveFrom ? ANY_AGE_MS : terms.ageMs
    // The margin is for the pull's own journey. It only spares the root work: `onPage` draws the exact line.
    const maxAgeMs = ageMs === 0 ? 0 : Math.ceil(ageMs + this.context.settings.recoveryWindowMs)
    const pull = {
      type: 'pull',
      filter: this.owner.pullFilter,
      epoch,
      from,
      to: Math.min(supplied, until, from < liveFrom ? liveFrom : Infinity),
      maxAgeMs,
      sinceMs: this.wantedSinceMs(terms),
      latestOnly: false,
      elapsedMs: terms.sinceMs === undefined ? undefined : Math.ceil(terms.elapsedMs),
    } as const
    this.requests.ask(this.cell, pull, (answer) => {
      if (answer.type === 'page' && this.owner.isOneOfMany)
        for (const { batch } of answer.span.entries) for (const event of batch.events) event.dropDecoded()
      const next = answer.type === 'page' ? answer.span.to : from
      if (this.pulls === 1 && next > from && next < pull.to) this.pull(mark, next, until)
      // The timer lets the next request leave before this page is read. It also keeps a long history in this peer's own
      // log, whose pages come at once, from blocking all else.
      this.context.after('readPage', 0, () => this.onAnswer(answer))
    })
  }

  private onAnswer(answer: Answer): void {
    const goOn = (): void => {
      this.pulls--
      this.owner.onPullEnded(this)
    }
    if (answer.type !== 'page' || this.closed || !this.onPage(answer))
      return this.context.after('pullAgain', this.backoff.next(), goOn)
    this.backoff.reset()
    goOn()
  }

  private onPage({ span, trim }: Extract<Answer, { type: 'page' }>): boolean {
    if (span.to === span.from) this.cursor?.doubt(span.epoch)
    const mark = this.cursor?.next()
    if (mark?.epoch !== span.epoch || span.from > mark.position || span.to <= mark.position) return false
    this.context.counters.catchUps++
    if (trim.to > Math.max(mark.position, mark.gapTo)) this.onTrim(mark, span, trim)
    this.isUnderWay ||= span.to > trim.to || span.entries.length > 0
    for (const entry of span.entries) {
      const { position, ageMs, batch } = entry
      const isOwed: Concerns = (terms) =>
        ageMs < greatestShownAgeMs(wantedAgeMs(terms, mark, position, trim), trim.restoredAgeMs) ||
        batch.header.timeMs >= (this.wantedSinceMs(terms) ?? Infinity)
      if (position >= mark.position && isOwed(this.owner.terms))
        this.deliver(mark, entry, this.context.nowMs, isOwed, trim)
      else this.owner.onPassedOver?.(this, mark.epoch, position)
    }
    mark.position = span.to
    this.owner.onAdvanced(this)
    return true
  }

  private onTrim(mark: Mark, span: Span, trim: Trim): void {
    const isGap: Concerns = (terms) => trimIsGap(terms, mark, trim, this.isUnderWay)
    if (isGap(this.owner.terms)) {
      this.gap(trim.damaged === true ? GAPS.damaged : GAPS.overtaken, isGap)
      mark.gapTo = trim.to
    }
    mark.trimSeenTo = trim.to
    if (trim.to > (span.entries[0]?.position ?? span.to)) return
    // A durable subscriber that stops inside this page must not meet the same trim again.
    mark.position = trim.to
    this.owner.onAdvanced(this)
  }

  /** In a log that may have been on a disk, an event's signed time is a second opinion on its age. */
  private wantedSinceMs({ sinceMs, startedAtMs }: Terms): number | undefined {
    return sinceMs ?? (this.owner.keepsHistory ? startedAtMs : undefined)
  }

  /** Times the segments that are missing. */
  review(): void {
    if (this.cursor === undefined || this.closed) return
    const { nowMs, settings } = this.context
    const { lostSinceMs, dueMs } = this.cursor.review(nowMs, PATIENCE_IN_WINDOWS * settings.recoveryWindowMs)
    if (lostSinceMs !== undefined) {
      this.gap(GAPS.lost, (terms) => terms.startedMs <= lostSinceMs)
      this.owner.onAdvanced(this)
    }
    if (dueMs >= this.reviewDueMs) return
    this.reviewDueMs = dueMs
    this.context.timers.add('awaitMissingSegment', dueMs, () => {
      this.reviewDueMs = Infinity
      this.review()
    })
  }
}
