import { HOME_CELLS } from '@siftcast/schema'
import type { Mark } from '../delivery/cursor.js'
import type { Feed } from '../delivery/feed.js'
import type { Reader } from '../delivery/reader.js'
import type { Subscription } from '../delivery/subscription.js'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import type { Context } from '../runtime/context.js'
import { select } from '../tree/sieve.js'
import { Arrivals, PASSED_OVER } from './arrivals.js'
import type { Claims, Exhibit } from './claims.js'
import { tallyOf } from './statements.js'
import type { Suspicions } from './suspicions.js'

/** A reader that is behind, and has had an event this lately, is catching up. */
const CATCHING_UP_MS = 5000

export interface Claimant {
  readonly subscription: Subscription
  readonly claims: Claims
}

/** `early` if it is too soon to say. A `late` entry may only have been held up by a fault. */
export type Verdict = 'had' | 'early' | 'late' | 'withheld'

/** What one reader has had of its log. It is shown a witness's entries, and delivers those that are owed. */
export class ReaderCheck {
  readonly arrivals: Arrivals
  claimants: Claimant[] = []
  private arrivedMs = -Infinity
  /** When it last had all but the newest entries, from the root or from a witness. */
  private inStepMs = -Infinity
  /** Since when witnesses have had to supply events, with none coming in any other way. */
  private starvedSinceMs: number | undefined
  /** When its checks were first and last put off, with no break in which each witness could have had a turn. */
  readonly spell = { fromMs: -Infinity, toMs: -Infinity }
  private isDelivering = false

  constructor(
    private readonly context: Context,
    private readonly suspicions: Suspicions,
    readonly feed: Feed,
    readonly reader: Reader,
  ) {
    this.arrivals = new Arrivals(context.retentionMs)
  }

  /** What it lacks is not wanted yet, is on its way, or may come after history that no witness has in memory. */
  isBusy(): boolean {
    const { feed, reader } = this
    const { nowMs, settings } = this.context
    if (feed.paused || reader.cursor === undefined) return true
    if (reader.caughtUp) return false
    if (feed.keepsHistory && nowMs - this.inStepMs > settings.recoveryWindowMs) return true
    if (nowMs - this.arrivedMs >= CATCHING_UP_MS) return false
    // A parent can keep it catching up for ever, or just whenever a witness answers.
    this.noteHeldUp()
    return feed.keepsHistory || nowMs - this.spell.fromMs <= settings.recoveryWindowMs
  }

  /** A catch-up, its own or that of a reader that is checked with it, has put off a check. */
  noteHeldUp(): void {
    const { nowMs, settings } = this.context
    if (nowMs - this.spell.toMs > settings.recoveryWindowMs / 2) this.spell.fromMs = nowMs
    this.spell.toMs = nowMs
  }

  /** Whether a pull may yet bring it entries of the segment from before this position. */
  awaitsHistoryBefore(epoch: string, position: number): boolean {
    return this.feed.keepsHistory && this.reader.cursor?.hasRead(epoch, position - 1) === false
  }

  noteInStep(): void {
    this.inStepMs = this.context.nowMs
  }

  /** One that `isTooOld` for some subscription is left to the witnesses, who may know better. */
  onBatch(batch: Batch, isTooOld: boolean): void {
    if (this.isDelivering) return
    this.arrivedMs = this.context.nowMs
    this.starvedSinceMs = undefined
    this.note(batch, isTooOld ? PASSED_OVER : this.tallyOf(batch))
  }

  /** It moves no cursor, so a witness that lies can make it miss nothing. */
  onExhibit(exhibit: Exhibit): Verdict {
    const { nowMs, settings } = this.context
    const { batch, epoch, position } = exhibit
    const { cursor } = this.reader
    const isPassed = cursor?.hasRead(epoch, position) === true
    const shares = this.sharesOf(exhibit, isPassed)
    if (shares.length > 0 && (this.feed.paused || !(isPassed || this.isOverdue(exhibit)))) return 'early'
    if (shares.length > 0) this.deliver(shares)
    // A witness that lies about an entry's age must not keep the others from showing it.
    if (this.claimants.every(({ subscription }) => hasAll(subscription, batch))) this.note(batch, this.tallyOf(batch))
    if (shares.length === 0) return 'had'
    const isSure = shares.some(([{ claims }]) => !claims.mayPrecede(exhibit))
    if (isPassed) return isSure && wasDue(exhibit, cursor.find(epoch)) ? 'withheld' : 'late'
    if (this.suspicions.isNetworkSplit) this.starvedSinceMs = undefined
    return nowMs - (this.starvedSinceMs ??= nowMs) > settings.recoveryWindowMs ? 'withheld' : 'late'
  }

  /** A tree has had time to find its way around a silent peer. After a split or merge, other logs may have to go first. */
  private isOverdue({ latestMs, generation, followsHole }: Exhibit): boolean {
    const { feed } = this
    if (followsHole) return false
    const { nowMs, settings } = this.context
    const home = feed.readers[this.reader.cell.number % HOME_CELLS]
    const isAhead = generation > ((home && feed.positionOf(home)?.generation) ?? 0)
    return (
      nowMs - latestMs >= (isAhead ? settings.recoveryWindowMs : 0) + settings.linkTimeoutMs + 2 * settings.heartbeatMs
    )
  }

  private sharesOf(exhibit: Exhibit, isPassed: boolean): [Claimant, Batch][] {
    const { batch, epoch, position } = exhibit
    const noted = this.arrivals.at(epoch, position)
    // A liar may have shown another batch in its place, or only a part of it.
    const hasCome = noted !== undefined && (noted === PASSED_OVER || noted === this.tallyOf(batch))
    const isLive = position >= (this.reader.cursor?.find(epoch)?.liveFrom ?? Infinity)
    return this.claimants.flatMap((claimant): [Claimant, Batch][] => {
      const { subscription, claims } = claimant
      const { feed, outlet, filter, terms } = subscription
      // What is not owed, but would come with the reader's next pull, must not be overtaken.
      const isNew = !exhibit.isRestored && exhibit.latestMs >= terms.startedMs
      const isReplayed = claims.startsInPast && (isLive || batch.header.timeMs >= (terms.sinceMs ?? terms.startedAtMs))
      const wouldCome = !isPassed && (isNew || isReplayed)
      const isComing = (event: BatchEvent): boolean =>
        wouldCome &&
        event.data !== undefined &&
        filter.matches(event.data) &&
        claims.overtakenMs(batch, event) === undefined
      const owed = batch.events
        .filter((event) => outlet.lacks(batch, event) && (isComing(event) || claims.covers(exhibit, event, hasCome)))
        .filter((event) => !claims.forgoes(batch, event, !exhibit.isRestored))
      return owed.length === 0 || feed !== this.feed ? [] : [[claimant, batch.subset(owed)]]
    })
  }

  private deliver(shares: [Claimant, Batch][]): void {
    const { feed, reader } = this
    this.isDelivering = reader.hasDelivered = true
    for (const [{ subscription, claims }, share] of shares) {
      this.context.counters.recovered += share.length
      feed.onBatch(share, (terms) => terms === subscription.terms, false)
      claims.onFetched(share)
    }
    this.isDelivering = false
    feed.onAdvanced(reader)
  }

  private note(batch: Batch, tally: string | undefined): void {
    const spot = batch.provenance?.spot
    if (spot !== undefined && tally !== undefined)
      this.arrivals.note(spot.epoch, spot.position, tally, this.context.nowMs)
  }

  private tallyOf(batch: Batch): string | undefined {
    const share = select(batch, this.feed.pullFilter, false)
    return share && tallyOf(share)
  }
}

/** An age that has been on a disk may be wrong, so the root may rightly have left the entry out as too old. */
function wasDue({ position, isRestored }: Exhibit, mark: Mark | undefined): boolean {
  return mark !== undefined && position >= mark.gapTo && (!isRestored || position >= mark.liveFrom)
}

function hasAll({ outlet, filter }: Subscription, batch: Batch): boolean {
  return select(batch, filter, false)?.events.some((event) => outlet.lacks(batch, event)) !== true
}
