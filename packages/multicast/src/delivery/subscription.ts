import { bindFilter, formatDuration, LIMITS, type Filter } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { mayHavePublished, type SchemaRecord } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'
import type { SubscriptionStatus } from '../runtime/status.js'
import type { DurablePosition } from './durable-position.js'
import type { Feed, Taker } from './feed.js'
import type { Feeds } from './feeds.js'
import { GAPS } from './gaps.js'
import { Outlet } from './outlet.js'
import type { Terms } from './terms.js'

export type SubscribeInput = Extract<Input, { type: 'subscribe' }>

/** One `subscribe` to live events: a filter in a feed, and an outlet. */
export class Subscription implements Taker {
  readonly id: number
  readonly domain: string
  readonly outlet: Outlet
  readonly usesNoIndex: boolean
  /** Bound to the domain's present schema. */
  filter: Filter
  feed: Feed | undefined
  protected subscribed = false
  protected givenFilter: Filter
  /** The last call of `setFilter`, until that is answered. */
  protected filterCall: number | undefined
  /** The calls of `setFilter` that the application waits for, oldest first. */
  private awaited: { call: number; askedMs: number }[] = []
  /** It was paused at the last tick, and nothing has been consumed since. */
  private isStalled = false

  constructor(
    protected readonly feeds: Feeds,
    input: SubscribeInput,
    readonly terms: Terms,
    durable?: DurablePosition,
  ) {
    this.id = input.subscription
    this.domain = input.domain
    this.usesNoIndex = input.usesNoIndex === true
    this.givenFilter = input.filter
    this.filter = bindFilter(input.filter, this.record?.schema)
    // The publisher's clock and this one may each be off from the root's.
    const earliestMs = terms.sinceMs === undefined ? terms.startedAtMs - 2 * LIMITS.clockSkewMs : -Infinity
    this.outlet = new Outlet(this.context, this.id, earliestMs, durable, input.lean)
  }

  get ended(): boolean {
    return this.feed === undefined
  }

  get paused(): boolean {
    return this.outlet.paused
  }

  get isLean(): boolean {
    return this.outlet.isLean
  }

  protected get context(): Context {
    return this.feeds.parts.context
  }

  protected get record(): SchemaRecord | undefined {
    return this.feeds.parts.schemas.get(this.domain)
  }

  /** For how long it has been waiting for other peers. */
  protected get waitedMs(): number {
    return this.subscribed ? 0 : this.terms.elapsedMs
  }

  begin(): void {
    this.feeds.share(this.domain, this, this.filter)
  }

  rebind(): void {
    if (this.terms.phase !== 'live') return
    this.filter = bindFilter(this.givenFilter, this.record?.schema)
    this.feed?.set(this, this.filter)
  }

  setFilter(filter: Filter, call: number): void {
    this.givenFilter = filter
    this.filterCall = call
    this.awaited.push({ call, askedMs: this.context.nowMs })
    this.applyFilter()
  }

  onBatch(batch: Batch): void {
    if (!mayHavePublished(this.record, batch.header)) return void (this.context.counters.unauthorised += batch.length)
    this.checkOrder(batch)
    this.take(batch)
  }

  onGap(reason: string): void {
    this.outlet.gap(reason)
  }

  onSplit(reason: string): void {
    this.outlet.gap(reason)
  }

  onInForce(): void {
    this.confirm()
    this.confirmFilter(this.filterCall)
  }

  /** One that has begun keeps its cursors, and goes on when there is room again. */
  onRefused(limit: string): void {
    if (!this.subscribed) this.end({ kind: 'refused', message: limit })
  }

  consume(items: number): void {
    this.isStalled = false
    if (this.outlet.consume(items)) this.resume()
  }

  tick(): void {
    if (this.isStalled) this.feed?.dropEarly()
    this.isStalled = this.isLean && this.paused
    if (this.awaited.length > 0) this.failLateCalls()
    if (this.waitedMs <= this.context.settings.acknowledgeTimeoutMs) return
    const message = `the peers that hold ${this.domain} did not answer; check that the network is up`
    this.end({ kind: 'unanswered', message })
  }

  end(failure?: Failure): void {
    this.outlet.flush()
    this.close()
    this.context.emit({ type: 'ended', subscription: this.id, failure })
  }

  close(): void {
    this.feed?.remove(this)
  }

  status(): SubscriptionStatus {
    const { id: subscription, domain, filter, feed, outlet } = this
    return { subscription, domain, filter: filter.text, lag: feed?.lag ?? 0, queuedBytes: outlet.queuedBytes }
  }

  /** Its cursors stay, and the old filter gives way to the new in one step, so what both match has no hole. */
  protected applyFilter(): void {
    this.rebind()
    this.feeds.regroup([this])
    if (this.feed?.isInForce(this) === true) this.confirmFilter(this.filterCall)
  }

  protected confirmFilter(call: number | undefined): void {
    if (call === undefined) return
    this.context.emit({ type: 'filterSet', subscription: this.id, call })
    this.awaited = this.awaited.filter((each) => each.call > call)
    if (call === this.filterCall) this.filterCall = undefined
  }

  /** Events from before the domain had a total order have no turn. */
  protected checkOrder({ header, provenance }: Batch): void {
    const schema = this.record?.schema
    if (schema?.order !== 'total') return
    if (provenance?.isLate === true) this.outlet.gap(GAPS.disordered)
    else if (provenance?.turn === undefined && header.schemaVersion >= schema.version) this.outlet.gap(GAPS.unordered)
  }

  protected take(batch: Batch): void {
    this.outlet.put(batch)
  }

  protected resume(): void {
    this.feed?.catchUp()
  }

  protected confirm(): void {
    if (!this.subscribed) this.context.emit({ type: 'subscribed', subscription: this.id })
    this.subscribed = true
  }

  /** Only the wait ends. The old filter may have left its trees already, so the new one stays on its way. */
  private failLateCalls(): void {
    const { context, awaited } = this
    const { acknowledgeTimeoutMs } = context.settings
    const late = awaited.findLastIndex(({ askedMs }) => context.nowMs - askedMs > acknowledgeTimeoutMs)
    const call = awaited.splice(0, late + 1).at(-1)?.call
    if (call === undefined) return
    const message = `the peers that hold ${this.domain} did not confirm the new filter within ${formatDuration(acknowledgeTimeoutMs)}; it takes effect once they do`
    context.emit({ type: 'filterSet', subscription: this.id, call, failure: { kind: 'unanswered', message } })
  }
}
