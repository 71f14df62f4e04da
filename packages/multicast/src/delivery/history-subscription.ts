import { HOME_CELLS, LIMITS } from '@siftcast/schema'
import type { Position } from '../format/generated/siftcast.js'
import { DurablePosition } from './durable-position.js'
import { Feed } from './feed.js'
import type { Feeds } from './feeds.js'
import type { Reader } from './reader.js'
import { startAt, type Start } from './readers.js'
import { Subscription, type SubscribeInput } from './subscription.js'
import { Terms } from './terms.js'

/** A subscription with `since`, `latest` or `durable`. It starts in the past, so it has a feed of its own. */
export class HistorySubscription extends Subscription {
  protected readonly isFetch: boolean
  protected advancedMs: number

  constructor(
    feeds: Feeds,
    input: SubscribeInput,
    private readonly start: Position,
  ) {
    const { context } = feeds.parts
    const awayMs = input.durable?.position && timeAwayMs(start, context.wallMs)
    const terms = new Terms(context, start.startedAtMs, start.sinceMs, awayMs)
    terms.phase = start.latestPending ? 'latest' : 'live'
    super(feeds, input, terms, input.durable && new DurablePosition(start))
    this.isFetch = input.fetch === true
    this.advancedMs = context.nowMs
  }

  protected override get waitedMs(): number {
    const waits = !this.subscribed || (this.terms.phase !== 'live' && !this.paused)
    return waits ? this.context.nowMs - this.advancedMs : 0
  }

  override begin(): void {
    this.goLive(startAt(this.start.cells, this.terms))
  }

  override onInForce(): void {
    // Its readers say when it has begun.
    this.confirmFilter(this.filterCall)
  }

  override tick(): void {
    // The time spent waiting for a lost log is part of the position, or short runs would never see it out.
    for (const reader of this.feed?.readers ?? []) if (reader.cursor?.hasDoubts === true) this.notePosition(reader)
    super.tick()
  }

  override onRefused(limit: string): void {
    if (this.terms.phase === 'live') super.onRefused(limit)
    else this.end({ kind: 'refused', message: limit })
  }

  protected goLive(start: Start): Feed {
    const { feeds, domain, filter } = this
    const feed = new Feed(feeds.parts, domain, this.terms, start, this.onAdvanced)
    feed.set(this, filter)
    feed.follow(feeds.cellFor(domain, filter, this))
    return feed
  }

  protected override resume(): void {
    this.advancedMs = this.context.nowMs
    super.resume()
  }

  private readonly onAdvanced = (reader: Reader): void => {
    this.advancedMs = this.context.nowMs
    this.notePosition(reader)
    if (!this.subscribed) this.context.defer('checkReplay', this.checkProgress)
  }

  private notePosition(reader: Reader): void {
    const { durable } = this.outlet
    const position = durable && this.terms.phase === 'live' ? this.feed?.positionOf(reader) : undefined
    if (position !== undefined) durable?.noteCursor(position, reader.hasDelivered)
  }

  private readonly checkProgress = (): void => {
    const { feed, outlet } = this
    if (!feed?.readers.every((reader) => reader.started)) return
    // A first position that lacked a replay's start would take what had left before it for a gap.
    if (outlet.durable !== undefined && !feed.readers.every((reader) => reader.hasFoundStart)) return
    if (!this.start.latestPending) this.confirm()
  }
}

/** How long ago a durable subscription first began. Only the wall clock can tell, and it may have been set back. */
export function timeAwayMs({ startedAtMs, cells }: Pick<Position, 'startedAtMs' | 'cells'>, wallMs: number): number {
  // With a kept cursor in every cell, a generous age brings nothing unwanted.
  const setBackMs = cells.length >= HOME_CELLS ? 2 * LIMITS.clockSkewMs : 0
  return Math.max(0, wallMs - startedAtMs + setBackMs)
}
