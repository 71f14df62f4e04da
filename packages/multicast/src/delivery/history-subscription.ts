import { EVERYTHING, HOME_CELLS, LIMITS, readsOnly } from '@siftcast/schema'
import type { Position } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import { LatestValues } from '../model/latest-values.js'
import { Cursor } from './cursor.js'
import { DurablePosition } from './durable-position.js'
import { Feed } from './feed.js'
import type { Feeds } from './feeds.js'
import type { Reader } from './reader.js'
import { Subscription, type SubscribeInput } from './subscription.js'
import { Terms } from './terms.js'

/** A fetch, or a subscription with `since`, `latest` or `durable`. It starts in the past, so it has a feed of its own. */
export class HistorySubscription extends Subscription {
  private readonly isFetch: boolean
  private latest: LatestValues<{ batch: Batch; event: BatchEvent }> | undefined
  private advancedMs: number

  constructor(
    feeds: Feeds,
    input: SubscribeInput,
    private readonly start: Position,
  ) {
    const { context } = feeds.parts
    const awayMs = input.durable?.position && timeAwayMs(start, context.wallMs)
    const terms = new Terms(context, start.startedAtMs, start.sinceMs, awayMs)
    terms.phase = start.latestPending ? 'latest' : input.fetch === true ? 'stored' : 'live'
    super(feeds, input, terms, input.durable && new DurablePosition(start))
    this.isFetch = input.fetch === true
    this.advancedMs = context.nowMs
  }

  protected override get waitedMs(): number {
    const waits = !this.subscribed || (this.terms.phase !== 'live' && !this.paused)
    return waits ? this.context.nowMs - this.advancedMs : 0
  }

  override begin(): void {
    const { feeds, domain, terms } = this
    const feed = new Feed(feeds.parts, domain, terms, (home) => this.cursorAtStart(home), this.onAdvanced)
    if (terms.phase === 'live') return this.goLive(feed)
    const schema = this.record?.schema
    if (this.start.latestPending && schema !== undefined) this.latest = new LatestValues(schema)
    // The latest event is picked first and filtered second, so a holder may filter only by the value it is picked by.
    const mayFilter = this.latest === undefined || readsOnly(this.filter, schema?.history?.latestBy ?? [])
    feed.set(this, mayFilter ? this.filter : EVERYTHING)
    for (const reader of feed.readers) reader.survey()
  }

  /** For all but the latest values, its readers say when it has begun. */
  override onInForce(): void {
    if (this.start.latestPending) this.confirm()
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

  protected override take(batch: Batch): void {
    if (this.latest === undefined) return super.take(batch)
    for (const event of batch.events) {
      const key = this.latest.keyOf(event)
      if (key !== undefined) this.latest.offer(key, batch, event, { batch, event })
    }
  }

  protected override resume(): void {
    this.advancedMs = this.context.nowMs
    super.resume()
  }

  private readonly onAdvanced = (reader: Reader): void => {
    this.advancedMs = this.context.nowMs
    this.notePosition(reader)
    if (!this.subscribed || this.terms.phase !== 'live') this.context.defer('checkReplay', this.checkProgress)
  }

  private notePosition({ cell, cursor, hasDelivered }: Reader): void {
    if (this.terms.phase !== 'live' || cursor === undefined) return
    this.outlet.durable?.noteCursor(cell.number, cursor.snapshot(this.context.nowMs), hasDelivered)
  }

  private readonly checkProgress = (): void => {
    const { feed, terms, outlet } = this
    if (!feed?.readers.every((reader) => reader.started)) return
    // A first position that lacked a replay's start would take what had left before it for a gap.
    if (outlet.durable !== undefined && !feed.readers.every((reader) => reader.hasFoundStart)) return
    // Until the latest values are picked, a new event could be dropped in favour of a newer one.
    if (!this.start.latestPending || this.isFetch) this.confirm()
    if (terms.phase === 'live' || !feed.readers.every((reader) => reader.caughtUp)) return
    if (terms.phase === 'latest') {
      terms.phase = 'changes'
      return feed.readers.forEach((reader) => reader.survey())
    }

    for (const { batch, event } of this.latest?.oldestFirst() ?? []) {
      if (event.data !== undefined && this.filter.matches(event.data)) outlet.put(batch, [event])
    }
    this.latest = undefined
    if (this.isFetch) return this.end()
    // The same readers go on from where they stopped, so there is no hole and no repeat.
    terms.phase = 'live'
    this.goLive(feed)
    feed.readers.forEach(this.onAdvanced)
    outlet.durable?.noteLatestDone()
  }

  private goLive(feed: Feed): void {
    feed.set(this, this.filter)
    feed.follow(this.feeds.cellFor(this.domain, this.filter))
  }

  private cursorAtStart(home: number): Cursor | undefined {
    if (this.terms.phase !== 'live') return new Cursor()
    const kept = this.start.cells.find(({ number }) => number === home)
    // A resumed subscription with no cursor yet reads from the start, where the entries' ages tell what it is owed.
    const readsFromStart = this.start.sinceMs !== undefined || this.terms.isResumed
    return kept !== undefined || readsFromStart ? Cursor.resume(kept ?? { cursors: [] }) : undefined
  }
}

/** How long ago a durable subscription first began. Only the wall clock can tell, and it may have been set back. */
function timeAwayMs({ startedAtMs, cells }: Position, wallMs: number): number {
  // With a kept cursor in every cell, a generous age brings nothing unwanted.
  const setBackMs = cells.length === HOME_CELLS ? 2 * LIMITS.clockSkewMs : 0
  return Math.max(0, wallMs - startedAtMs + setBackMs)
}
