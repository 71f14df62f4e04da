import { Backoff } from '../base/backoff.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Shelf } from '../log/block-walk.js'
import { Summary } from '../log/summary.js'
import type { Cell } from '../model/cell.js'
import { ALL_PLACES } from '../model/place.js'
import { horizonOf, lengthWithin, reachesHorizon } from '../replica/horizon.js'
import { ScanPage, type ScanSource } from '../replica/scan-page.js'
import { RETRY_BUSY, type Requests, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Head, Scan, Span, Trim } from '../wire/messages.js'
import { GAPS } from './gaps.js'
import type { Terms } from './terms.js'

/** After each so many blocks, the next ones are twice as long. */
const BLOCKS_PER_DOUBLING = 4096

interface PullOwner {
  readonly terms: Terms
  readonly ended: boolean
  onProgress: () => void
  onGap: (reason: string) => void
}

interface Block {
  from: number
  to: number
  pages: number
  summary: Summary
}

/**
 * Answers a scan in place of a root of the first release, or one behind a hop of it. It pulls the whole log once and
 * keeps only summaries, and then pulls the blocks that each page needs.
 */
export class PulledScan {
  private shelves: (Shelf & { blocks: Block[] })[] | undefined
  private blocks = 0
  /** The first few pages, by epoch and first position, so that a small result comes only once. */
  private readonly kept = new Map<string, { span: Span; cameMs: number }>()
  private roomBytes: number = WIRE_LIMITS.batchBytes
  private horizon: Head[] = []
  /** Per segment, how far it had been trimmed when that was no loss, or no news. */
  private readonly trims = new Map<string, { to: number; atMs: number }>()
  private isUnderWay = false
  /** What the next answer has to tell. */
  private news = { holdersAbsent: false, damaged: false, overtaken: false }
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly owner: PullOwner,
    private readonly cell: Cell,
  ) {}

  answer(scan: Scan, respond: Respond): void {
    const { shelves } = this
    if (shelves === undefined) return this.survey(scan, respond)
    const read: ScanSource['read'] = (range, done) => this.read(scan, range, (span) => done(span, bytesOf(span)))
    new ScanPage(this.context, { shelves, isRemote: true, read }, scan, ({ entries, rest, unread }) => {
      const { overtaken, ...news } = this.news
      this.news = { holdersAbsent: false, damaged: false, overtaken: false }
      const [heads, quietMs] = [this.horizon, overtaken ? 0 : undefined]
      respond({
        type: 'scanned',
        entries,
        rest,
        heads,
        unread: unread && { ...unread, trimmedTo: 0 },
        quietMs,
        ...news,
      })
    }).gather()
  }

  private read(scan: Scan, range: Omit<Span, 'entries'>, done: (span: Span) => void): void {
    const kept = this.kept.get(`${range.epoch}/${range.from}`)
    if (kept === undefined) return this.pull(scan, range, done)
    const waitedMs = this.context.nowMs - kept.cameMs
    done({ ...kept.span, entries: kept.span.entries.map((entry) => ({ ...entry, ageMs: entry.ageMs + waitedMs })) })
  }

  private survey(scan: Scan, respond: Respond): void {
    this.requests.ask(this.cell, { type: 'survey' }, (answer) => {
      if (answer.type !== 'surveyed') return respond(answer.type === 'refused' ? answer : RETRY_BUSY)
      const { heads } = answer
      if (!reachesHorizon(scan, (epoch) => heads.find((head) => head.epoch === epoch)?.length ?? 0))
        return respond(RETRY_BUSY)
      if (heads.length >= WIRE_LIMITS.headsPerMessage && !this.owner.ended) this.owner.onGap(GAPS.tooManyRoots)
      this.news.holdersAbsent = answer.holdersAbsent && scan.heads.length === 0
      this.horizon = scan.heads.length > 0 ? scan.heads : horizonOf(heads)
      this.summarise(scan, heads, () => this.answer(scan, respond))
    })
  }

  private summarise(scan: Scan, heads: Head[], done: () => void): void {
    const { unread } = scan
    if (unread !== undefined) this.trims.set(unread.epoch, { to: unread.trimmedTo, atMs: this.owner.terms.startedMs })
    this.isUnderWay = unread !== undefined
    const shelves = (this.shelves = heads
      .filter(({ epoch }) => epoch >= (unread?.epoch ?? ''))
      .map(({ epoch, length }) => ({ epoch, length: lengthWithin(this.horizon, epoch, length) }))
      .filter(({ length }) => length > 0)
      .map((head) => ({ ...head, stretches: [ALL_PLACES], blocks: [] as Block[] })))
    const goOn = (at: number, from: number): void => {
      const shelf = shelves[at]
      if (shelf === undefined) return done()
      if (from >= shelf.length) return goOn(at + 1, 0)
      this.pull(scan, { epoch: shelf.epoch, from, to: shelf.length }, (span) => {
        this.note(shelf.blocks, span)
        goOn(at, span.to)
      })
    }
    goOn(0, shelves[0]?.epoch === unread?.epoch ? (unread?.position ?? 0) : 0)
  }

  private note(blocks: Block[], span: Span): void {
    const { epoch, entries } = span
    if (entries[0] === undefined) return
    this.roomBytes -= entries.reduce((sum, { batch }) => sum + batch.footprint, 0)
    if (this.roomBytes >= 0) this.kept.set(`${epoch}/${entries[0].position}`, { span, cameMs: this.context.nowMs })
    let block = blocks.at(-1)
    if (block === undefined || block.pages >= 2 ** Math.floor(this.blocks / BLOCKS_PER_DOUBLING)) {
      blocks.push((block = { from: entries[0].position, to: 0, pages: 0, summary: new Summary() }))
      this.blocks++
    }
    block.pages++
    for (const { position, batch, stamp } of entries) {
      block.summary.add(batch, undefined, stamp)
      block.to = position + 1
    }
  }

  private pull(scan: Scan, range: Omit<Span, 'entries'>, done: (span: Span) => void): void {
    const { owner, context } = this
    if (owner.ended) return
    const { filter, sinceMs } = scan
    const elapsedMs = Math.ceil(owner.terms.elapsedMs)
    const pull = { type: 'pull', ...range, filter, sinceMs, elapsedMs, maxAgeMs: 0, latestOnly: false } as const
    this.requests.ask(this.cell, pull, (answer) => {
      if (!isPageOf(answer, range))
        return context.after('pullAgain', this.backoff.next(), () => this.pull(scan, range, done))
      this.backoff.reset()
      this.noteTrim(answer.span, answer.trim)
      owner.onProgress()
      context.after('readPage', 0, () => done(answer.span))
    })
  }

  private noteTrim({ epoch, from, to, entries }: Span, trim: Trim): void {
    const { nowMs } = this.context
    if (trim.damaged === true) return void (this.news.damaged = true)
    const known = this.trims.get(epoch)
    // Latest values are kept below the trim, and can leave without moving it.
    const hasLeftSince = (trim.quietMs ?? 0) < nowMs - (known?.atMs ?? this.owner.terms.startedMs)
    const isLoss = trim.to > from && (trim.to > (known?.to ?? Infinity) || (this.isUnderWay && hasLeftSince))
    if (isLoss || known === undefined) this.trims.set(epoch, { to: trim.to, atMs: nowMs })
    this.isUnderWay ||= to > trim.to || entries.length > 0
    this.news.overtaken ||= isLoss
  }
}

function bytesOf({ entries }: Span): number {
  return entries.reduce((sum, { batch }) => sum + batch.size, 0)
}

function isPageOf(
  answer: Answer,
  { epoch, from, to }: Omit<Span, 'entries'>,
): answer is Extract<Answer, { type: 'page' }> {
  if (answer.type !== 'page') return false
  const { span } = answer
  return span.epoch === epoch && span.from === from && span.to > from && span.to <= to
}
