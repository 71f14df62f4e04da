import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { Rewriter } from '../log/rewriter.js'
import type { Link } from '../routing/link.js'
import type { Context } from '../runtime/context.js'
import type { HolderMessage, Span, Trim } from '../wire/messages.js'

/** A root may since have had from another holder what it lacked. */
const ASK_ROOT_AGAIN_MS = 3000
/** Past this many stretches, the other side is taken to lack all the rest. */
const MAX_LACKED = 1024

type Stretch = Omit<Span, 'entries'>

/** The session, as its mender sees it. */
export interface MendTarget {
  readonly link: Link
  readonly session: number
  readonly toRoot: boolean
  readonly answered: boolean
  lengthOf: (epoch: string) => number
}

/** Fills a log's holes from the other side of one session, a page at a time, and serves that side in turn. */
export class Mender {
  private asked: Stretch | undefined
  private isFilling = false
  private isServing = false
  /** What the other side has said that it lacks too. */
  private lacked: Stretch[] = []
  private answeredMs = -Infinity

  constructor(
    private readonly context: Context,
    private readonly rewriter: Rewriter,
    private readonly log: Log,
    private readonly target: MendTarget,
  ) {}

  /** The other side may have entries that this one has lost. */
  get mayGiveAny(): boolean {
    return this.firstWanted() !== undefined
  }

  private get canAsk(): boolean {
    return !this.target.link.isFirstRelease && this.log.failure === undefined
  }

  private get isOtherSideStale(): boolean {
    const { segment, to = 0 } = this.log.missedTrim ?? {}
    return segment?.isDropped === false && this.target.lengthOf(segment.epoch) < to
  }

  mayGive(epoch: string, position: number): boolean {
    if (!this.canAsk) return false
    return !this.target.answered || this.wantedOf({ epoch, from: position, to: position + 1 }) !== undefined
  }

  /** It looks at every segment, so it is not for each append. */
  advance(): void {
    const { link, session, toRoot, answered } = this.target
    if (this.asked !== undefined || this.isFilling || !answered || !this.canAsk) return
    this.asked = this.firstWanted()
    if (this.asked !== undefined) link.send({ type: 'mend', cell: this.log.cell, session, toRoot, ...this.asked })
    else if (toRoot && this.context.nowMs - this.answeredMs > ASK_ROOT_AGAIN_MS) this.lacked = []
  }

  onMend({ epoch, from, to }: Extract<HolderMessage, { type: 'mend' }>): void {
    if (this.isServing) return
    const { link, session, toRoot } = this.target
    const send = ({ span, trim }: { span: Span; trim: Trim }): void => {
      this.isServing = false
      link.send({ type: 'mended', cell: this.log.cell, session, toRoot, span, trim })
    }
    const segment = this.log.segment(epoch)
    if (segment === undefined || from >= segment.length)
      return send({ span: { epoch, from, to, entries: [] }, trim: { to: 0, ageMs: 0, damaged: true } })
    this.isServing = true
    this.log.read(segment, { from, to: Math.min(to, segment.length), maxBytes: WIRE_LIMITS.batchBytes }, send)
  }

  onMended(span: Span, trim: Trim): void {
    const { asked } = this
    if (asked?.epoch !== span.epoch || asked.from !== span.from) return
    this.asked = undefined
    this.answeredMs = this.context.nowMs
    const isSound = span.to > span.from && span.to <= asked.to
    if (trim.damaged === true || !isSound) {
      this.noteLacked({ ...asked, to: isSound ? span.to : asked.to })
      return this.advance()
    }
    this.isFilling = true
    this.noteTrim(span, trim)
    this.rewriter.mend(this.log, span, () => {
      this.isFilling = false
      this.advance()
    })
  }

  private firstWanted(): Stretch | undefined {
    for (const { epoch, holes } of this.log.segments) {
      for (const { from, to } of holes) {
        const wanted = this.wantedOf({ epoch, from, to })
        if (wanted !== undefined) return wanted
      }
    }
    return undefined
  }

  private wantedOf({ epoch, from, to }: Stretch): Stretch | undefined {
    if (this.lacked.length >= MAX_LACKED || this.isOtherSideStale) return undefined
    const end = Math.min(to, this.target.lengthOf(epoch))
    let start = from
    const coversStart = (lacked: Stretch): boolean =>
      lacked.epoch === epoch && lacked.from <= start && lacked.to > start
    for (let lacked; (lacked = this.lacked.find(coversStart));) start = lacked.to
    return start < end ? { epoch, from: start, to: end } : undefined
  }

  /** What retention has taken from the other side is gone, and must not pass for never having been. */
  private noteTrim({ epoch, from, to }: Span, trim: Trim): void {
    const segment = this.log.segment(epoch)
    if (segment === undefined || trim.to <= Math.max(from, segment.trimmedTo)) return
    this.log.archive?.noteLoss(segment, { to: Math.min(to, trim.to), newestMs: this.context.nowMs - trim.ageMs })
  }

  private noteLacked(stretch: Stretch): void {
    const last = this.lacked.at(-1)
    if (last?.epoch === stretch.epoch && last.to === stretch.from) last.to = stretch.to
    else this.lacked.push(stretch)
  }
}
