import { obtain, utf8Length, type Filter } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Feed, FeedWatcher, Taker } from '../delivery/feed.js'
import { HistorySubscription } from '../delivery/history-subscription.js'
import { LiveView } from '../delivery/live-view.js'
import type { Reader } from '../delivery/reader.js'
import type { Subscription } from '../delivery/subscription.js'
import type { Batch } from '../model/batch.js'
import type { Cell } from '../model/cell.js'
import { PASSED_OVER } from './arrivals.js'
import { CellCheck, CHECK_EVERY_MS } from './cell-check.js'
import { Claims } from './claims.js'
import type { AuditParts } from './parts.js'
import { ReaderCheck, type Claimant } from './reader-check.js'
import { MAX_FILTERS } from './statements.js'

/** The longest filter fits, with the rest of an inquiry. */
const MAX_FILTER_BYTES = WIRE_LIMITS.inquiryBytes / 2

interface Audited {
  readonly reader: ReaderCheck
  /** The check that it has been in so far, or none while it is left out. */
  check: CellCheck | 'none' | undefined
  busySinceMs: number | undefined
  /** When its application last had enough waiting. */
  pausedMs: number
}

/** The readers of one cell that fit in one inquiry. */
interface Cohort {
  readonly check: CellCheck
  readonly readers: ReaderCheck[]
  bytes: number
}

/** The subscriber's half of an audit. The readers of a cell are checked together, so many subscriptions cost as one does. */
export class Checks implements FeedWatcher {
  private readonly claims = new WeakMap<Taker, Claims>()
  private readonly byReader = new WeakMap<Reader, Audited>()
  /** By the id of their cell. */
  private cohorts = new Map<string, Cohort[]>()

  constructor(private readonly parts: AuditParts) {}

  onFilter(taker: Taker, filter: Filter): void {
    obtain(this.claims, taker, () => new Claims(this.parts.context, taker instanceof HistorySubscription)).onFilter(
      filter,
    )
  }

  onInForce(taker: Taker): void {
    if (taker.feed !== undefined) this.claims.get(taker)?.onInForce(taker.feed)
  }

  inOrder(taker: Taker, share: Batch, isAgeSure: boolean): Batch | undefined {
    const claims = this.claims.get(taker)
    if (claims?.hasFetchedFrom(share.source) !== true) return share
    const events = share.events.filter((event) => !claims.forgoes(share, event, isAgeSure))
    if (events.length === share.events.length) return share
    return events.length === 0 ? undefined : share.subset(events)
  }

  onBatch(feed: Feed, batch: Batch, isTooOld: boolean): void {
    const reader = feed.readers[batch.provenance?.spot?.home ?? -1]
    if (reader !== undefined) this.auditedOf(feed, reader).reader.onBatch(batch, isTooOld)
  }

  onPassedOver(feed: Feed, reader: Reader, epoch: string, position: number): void {
    this.auditedOf(feed, reader).reader.arrivals.note(epoch, position, PASSED_OVER, this.parts.context.nowMs)
  }

  tick(subscriptions: Subscription[]): void {
    const before = this.cohorts
    this.cohorts = new Map()
    for (const [feed, claimants] of this.claimantsByFeed(subscriptions)) {
      const bytes = utf8Length(feed.pullFilter.text)
      for (const each of feed.readers) {
        const audited = this.auditedOf(feed, each)
        const { reader } = audited
        reader.claimants = claimants
        if (each.caughtUp) reader.noteInStep()
        const cohort = this.holdsUpOthers(audited) ? undefined : this.cohortFor(each.cell, bytes, before)
        if (audited.check !== undefined && audited.check !== cohort?.check) cohort?.check.startOver()
        audited.check = cohort?.check ?? 'none'
        cohort?.readers.push(reader)
        if (feed.keepsHistory) this.warnIfUnaudited(audited)
      }
    }
    for (const cohorts of this.cohorts.values()) for (const { check, readers } of cohorts) check.tick(readers)
  }

  private claimantsByFeed(subscriptions: Subscription[]): Map<Feed, Claimant[]> {
    const byFeed = new Map<Feed, Claimant[]>()
    for (const subscription of subscriptions) {
      const { feed, terms } = subscription
      const claims = this.claims.get(subscription)
      if (feed === undefined || claims === undefined || claims.sinceMs === Infinity) continue
      if (terms.phase === 'live' && !(subscription instanceof LiveView))
        obtain(byFeed, feed, () => []).push({ subscription, claims })
    }
    return byFeed
  }

  private holdsUpOthers(audited: Audited): boolean {
    const { nowMs } = this.parts.context
    audited.busySinceMs = audited.reader.isBusy() ? (audited.busySinceMs ?? nowMs) : undefined
    return nowMs - (audited.busySinceMs ?? nowMs) > CHECK_EVERY_MS
  }

  /** With history nothing bounds a catch-up, so a parent can make one last. A slow application is no one's fault. */
  private warnIfUnaudited(audited: Audited): void {
    const { context, suspicions } = this.parts
    const { nowMs, settings } = context
    const { feed, reader, spell } = audited.reader
    if (feed.paused) audited.pausedMs = nowMs
    const heldUpSinceMs = nowMs - spell.toMs <= settings.heartbeatMs ? spell.fromMs : nowMs
    const sinceMs = Math.max(Math.min(audited.busySinceMs ?? nowMs, heldUpSinceMs), audited.pausedMs)
    if (nowMs - sinceMs > settings.recoveryWindowMs) suspicions.noteUnaudited(reader.cell.domain)
  }

  private cohortFor(cell: Cell, bytes: number, before: ReadonlyMap<string, Cohort[]>): Cohort {
    const cohorts = obtain(this.cohorts, cell.id, () => [])
    let cohort = cohorts.at(-1)
    if (cohort === undefined || cohort.readers.length === MAX_FILTERS || cohort.bytes + bytes > MAX_FILTER_BYTES) {
      const check = before.get(cell.id)?.[cohorts.length]?.check ?? new CellCheck(this.parts, cell)
      cohorts.push((cohort = { check, readers: [], bytes: 0 }))
    }
    cohort.bytes += bytes
    return cohort
  }

  private auditedOf(feed: Feed, reader: Reader): Audited {
    return obtain(this.byReader, reader, () => ({
      reader: new ReaderCheck(this.parts.context, this.parts.suspicions, feed, reader),
      check: undefined,
      busySinceMs: undefined,
      pausedMs: -Infinity,
    }))
  }
}
