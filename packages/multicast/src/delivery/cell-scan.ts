import type { Filter } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import type { Batch } from '../model/batch.js'
import { shardOf, type Cell } from '../model/cell.js'
import { Course, placeOf, type Place, type Places } from '../model/place.js'
import { shardingOf } from '../model/sharding.js'
import { isEarlier } from '../replica/scan-page.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Head, Scan, Scanned, Unread } from '../wire/messages.js'
import { GAPS } from './gaps.js'
import { PulledScan } from './pulled-scan.js'
import type { Terms } from './terms.js'

/** The fetch, as its scans see it. */
export interface ScanOwner {
  readonly terms: Terms
  readonly filter: Filter
  readonly untilMs: number | undefined
  readonly paused: boolean
  readonly ended: boolean
  /** Going backwards, how many more events it wants. */
  readonly lacking: number | undefined
  /** The cell has had so many. */
  onShards: (cell: Cell, count: number) => void
  onProgress: () => void
  onGap: (reason: string) => void
  onRefused: (limit: string) => void
}

interface Page {
  /** The farthest first. */
  items: { place: Place; batch: Batch }[]
  /** Where the next page starts, if there is one. */
  rest: Place | undefined
  gaps: string[]
}

/** Reads one home log's stored batches for a fetch, page by page in order of place. */
export class CellScan {
  private course: Course
  /** What has yet to be asked for. */
  private unasked: Places | undefined
  /** No batch still to be taken is nearer than this. */
  private reached: Place | undefined
  /** Two at most. */
  private pages: Page[] = []
  private isAsking = false
  private heads: Head[] | undefined
  private unread: Unread | undefined
  /** When the page that named `unread` was asked for. */
  private unreadSinceMs: number
  private hasMetDamage = false
  private pulled: PulledScan | undefined
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly owner: ScanOwner,
    private readonly cell: Cell,
    places: Places,
  ) {
    this.course = new Course(owner.lacking !== undefined)
    this.unasked = places
    this.reached = this.course.startOf(places)
    this.unreadSinceMs = context.nowMs
  }

  /** It knows where the log stood. */
  get started(): boolean {
    return this.heads !== undefined
  }

  /** The place of the next batch, or if that has yet to come a bound on it. Undefined at the end. */
  get next(): Place | undefined {
    return this.pages[0]?.items.at(-1)?.place ?? this.reached
  }

  take(): Batch | undefined {
    return this.pages[0]?.items.pop()?.batch
  }

  /** Moves on to the first page that has a batch left. */
  advance(): void {
    for (let page = this.pages[0]; page !== undefined; page = this.pages[0]) {
      for (const reason of page.gaps.splice(0)) this.owner.onGap(reason)
      if (page.items.length > 0) return
      this.reached = page.rest
      this.pages.shift()
    }
  }

  /** It stays a page ahead, so that both ends work at once. Going backwards, one page is as a rule enough. */
  askIfDue(): void {
    const { owner, unasked: places } = this
    if (places === undefined || this.isAsking || owner.paused || owner.ended) return
    if (this.pages.length > (this.course.isBackward ? 0 : 1)) return
    this.ask(places)
  }

  /** After going backwards, reads these places forwards in the log as it stood. */
  turnRound(places: Places): void {
    this.course = new Course(false)
    // With no batch from the way back, it has none here either.
    this.unasked = this.unread && places
    this.reached = this.unasked?.from
    this.pages = []
  }

  private ask(places: Places): void {
    const { context, owner, course } = this
    this.isAsking = true
    const askedMs = context.nowMs
    const scan: Scan = {
      type: 'scan',
      filter: owner.filter,
      places,
      sinceMs: owner.terms.sinceMs ?? 0,
      untilMs: owner.untilMs,
      last: owner.lacking,
      elapsedMs: Math.ceil(owner.terms.elapsedMs),
      heads: this.heads ?? [],
      unread: this.course.isBackward ? undefined : this.unread,
    }
    const goOn = (): void => {
      this.isAsking = false
      this.askIfDue()
    }
    const onAnswer = (answer: Answer): void => {
      if (owner.ended || course !== this.course) return goOn()
      if (answer.type === 'refused') return this.onRefused(answer.reason, places)
      if (answer.type !== 'scanned' || !this.onPage(answer, places, askedMs))
        return context.after('pullAgain', this.backoff.next(), goOn)
      this.backoff.reset()
      goOn()
      owner.onProgress()
    }
    if (this.pulled === undefined) this.requests.ask(this.cell, scan, onAnswer)
    else this.pulled.answer(scan, onAnswer)
  }

  /** The way may lead to the first release. If a limit is the cause, the survey is refused too. */
  private onRefused(reason: string, places: Places): void {
    if (this.pulled !== undefined) return this.owner.onRefused(reason)
    this.pulled = new PulledScan(this.context, this.requests, this.owner, this.cell)
    this.ask(places)
  }

  private onPage(answer: Scanned, places: Places, askedMs: number): boolean {
    const { course } = this
    const { rest } = answer
    const items = answer.entries.map(({ batch, ageMs, stamp: turn, late: isLate }) => ({
      place: placeOf(batch.header, turn),
      batch: batch.withProvenance({ takenMs: this.context.nowMs - ageMs, turn, isLate }),
    }))
    const steps = [...items.map(({ place }) => place), rest ?? course.endOf(places)]
    if (!course.leadsThrough(places, steps) || rest === places.from || rest === places.to) return false
    this.context.counters.catchUps++
    const gaps = this.gapsIn(answer)
    this.pages.push({ items: items.reverse(), rest, gaps })
    if (this.heads === undefined && shardOf(this.cell) === 0)
      this.owner.onShards(this.cell, shardingOf(answer.heads).widest)
    this.heads ??= answer.heads
    // The next page must not report the same loss.
    this.noteUnread(answer.unread, gaps.includes(GAPS.overtaken) ? this.context.nowMs : askedMs)
    this.unasked = rest === undefined || this.heads.length === 0 ? undefined : course.beyond(places, rest)
    return true
  }

  private gapsIn({ holdersAbsent, quietMs = Infinity, damaged }: Scanned): string[] {
    const gaps: string[] = []
    if (holdersAbsent) gaps.push(GAPS.holdersAbsent)
    if (quietMs <= this.context.nowMs - this.unreadSinceMs) gaps.push(GAPS.overtaken)
    if (damaged && !this.hasMetDamage) gaps.push(GAPS.damaged)
    this.hasMetDamage ||= damaged
    return gaps
  }

  /** On the way back, it keeps the earliest entry that the way forward would need. */
  private noteUnread(unread: Unread | undefined, askedMs: number): void {
    if (!this.course.isBackward) [this.unread, this.unreadSinceMs] = [unread, askedMs]
    else if (unread !== undefined && isEarlier(unread, this.unread)) this.unread = unread
  }
}
