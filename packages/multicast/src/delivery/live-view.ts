import { bindFilter, EVERYTHING, filterBeyond, filterCovers, formatBytes, type Filter } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { cellsOf } from '../model/cell.js'
import { BatchEvent } from '../model/event.js'
import { keyCellOf, keyReaderOf } from '../model/latest-key.js'
import { mayHavePublished } from '../model/schema-record.js'
import { REQUEST_TIMEOUT_MS } from '../routing/requests.js'
import type { Entry } from '../wire/messages.js'
import type { Feeds } from './feeds.js'
import { GAPS } from './gaps.js'
import { KeyCellWatch, type WatchOwner } from './key-cell-watch.js'
import { KeyFollower, type FollowerOwner } from './key-follower.js'
import { originOf, type Picked } from './latest-picker.js'
import { LatestRead, type Coverage } from './latest-read.js'
import { Subscription, type SubscribeInput } from './subscription.js'
import { Terms } from './terms.js'
import { ViewValues } from './view-values.js'

/** How long the first read waits for the trees, one of which may lie behind the first release. */
const JOIN_PATIENCE_MS = 1000
/** The least time between two reads of all values. */
const REST_MS = 100

/**
 * The latest value of each key, if it matches. It reads them once, and then follows the key cells. Whatever it cannot
 * follow, it makes up for by reading again. While the key cells lack writes, the home logs tell it when.
 */
export class LiveView extends Subscription implements FollowerOwner, WatchOwner {
  private readonly values = new ViewValues(this.context, this.filter, () =>
    this.context.defer('deliverEvents', this.flush),
  )
  private readonly watch: KeyCellWatch = new KeyCellWatch(this.feeds.parts, this)
  private keyed: { index: string; latestBy: readonly string[] } | undefined
  private followers: KeyFollower[] = []
  private read: LatestRead | undefined
  /** What the last read of all values found. Until there is one, the application is told nothing. */
  private coverage: Coverage | undefined
  private isReadDue = true
  private restsUntilMs = 0
  private advancedMs = this.context.nowMs
  /** The farthest that a read has come. Beginning again is no progress, or a cell out of reach could keep `view` waiting for ever. */
  private mostSteps = 0
  /** Those of the last read, which the next need not repeat. */
  private gaps = new Set<string>()

  constructor(feeds: Feeds, input: SubscribeInput) {
    super(feeds, input, new Terms(feeds.parts.context, Math.floor(feeds.parts.context.wallMs)))
  }

  override get ended(): boolean {
    return this.followers.length === 0
  }

  get isReading(): boolean {
    return this.read !== undefined
  }

  protected override get waitedMs(): number {
    return this.subscribed ? 0 : this.context.nowMs - this.advancedMs
  }

  get gathers(): boolean {
    return this.coverage === 'partial'
  }

  override begin(): void {
    const { record, domain, context } = this
    const index = record?.schema.history && record.keyIndex
    if (index === this.keyed?.index) return this.readSoon()
    if (index === undefined)
      return this.end({
        kind: 'noHistory',
        message: `${domain} keeps no latest values any more; its schema has changed`,
      })
    this.close()
    const { latestBy } = (this.keyed = { index, latestBy: record?.schema.history?.latestBy ?? [] })
    this.coverage = undefined
    this.values.rekey(index)
    this.followers = cellsOf(domain, index).map((cell) => new KeyFollower(this.feeds.parts, this, cell, latestBy))
    this.restsUntilMs = context.nowMs + JOIN_PATIENCE_MS
    this.readSoon()
  }

  override rebind(): void {
    if (this.ended) return
    this.stopReading()
    this.begin()
  }

  override tick(): void {
    this.values.tick()
    if (this.keyed !== undefined && this.coverage !== undefined) this.watch.tick(this.keyed.index)
    // It may be asking for a segment that no peer has any more.
    if (this.subscribed && this.isReading && this.context.nowMs - this.advancedMs > REQUEST_TIMEOUT_MS) this.onUpset()
    super.tick()
  }

  override close(): void {
    this.feeds.leanViews.delete(this)
    this.stopReading()
    for (const follower of this.followers.splice(0)) follower.close()
    super.close()
  }

  override onBatch({ events }: Batch): void {
    BatchEvent.decodeAhead(events)
    const concerns = (event: BatchEvent): boolean =>
      this.isShown(this.keyOf(event) ?? '') || (event.data !== undefined && this.filter.matches(event.data))
    if (this.isReading || events.some(concerns)) this.readSoon()
  }

  override onInForce(): void {
    this.readSoon()
  }

  override onGap(): void {
    this.readSoon()
  }

  onEntry(follower: KeyFollower, entry: Entry, from: number): void {
    const { batch } = entry
    if (!mayHavePublished(this.record, batch.header)) return void (this.context.counters.unauthorised += batch.length)
    if (this.gathers) return this.onBatch(batch)
    const origin = originOf(entry, this.context.nowMs)
    BatchEvent.decodeAhead(batch.events)
    for (const event of batch.events) {
      const key = this.keyOf(event)
      if (key === undefined || keyCellOf(key) !== follower.cell.number) continue
      const write = { origin, event }
      if (this.values.concerns(key, write)) follower.follow(key, event.data ?? {}, from)
      else follower.keys.noteWaste(batch.size / batch.length)
      this.values.offer(key, write)
    }
  }

  onUpset(): void {
    this.stopReading()
    this.readSoon()
  }

  onJoined(): void {
    if (this.coverage === undefined && this.followers.every(({ heads }) => heads !== undefined)) this.restsUntilMs = 0
  }

  isShown(key: string): boolean {
    return this.values.isShown(key)
  }

  onForgotten(key: string): void {
    this.values.forget(key)
  }

  protected override applyFilter(): void {
    this.context.defer('readValues', this.advance)
  }

  private keyOf(event: BatchEvent): string | undefined {
    return this.keyed && keyReaderOf(this.keyed.latestBy)(event)
  }

  readSoon(): void {
    this.isReadDue = true
    this.context.defer('readValues', this.advance)
  }

  /** One read at a time, so a new filter waits for the last, and of several only the newest counts. */
  private readonly advance = (): void => {
    const { context, filter: before } = this
    if (this.isReading || this.ended || (!this.isReadDue && this.filterCall === undefined)) return
    const readsAll = this.isReadDue || this.coverage !== 'whole' || this.followers.some(({ heads }) => !heads)
    const restMs = this.restsUntilMs - context.nowMs
    const filter = (this.filter = bindFilter(this.givenFilter, this.record?.schema))
    if (filter.text !== before.text) {
      this.values.setFilter(filter)
      for (const follower of this.followers) follower.doubtAll(follower.position)
    } else if (this.isReadDue && restMs > 0) return context.onceAfter('readValuesAgain', restMs, this.advance)
    if (this.isReadDue || !filterCovers(before, filter)) return this.startReading(readsAll ? undefined : before)
    // Nothing can enter.
    this.flush()
    this.confirmFilter(this.filterCall)
  }

  /** With the filter that the view `had`, it reads only the values which that left out. */
  private startReading(had: Filter | undefined): void {
    const { context, followers, keyed, filterCall } = this
    if (keyed === undefined) return
    const startedMs = context.nowMs
    const gaps = new Set<string>()
    let [enteringBytes, steps] = [0, 0]
    this.isReadDue = false
    if (this.subscribed) this.advancedMs = startedMs
    this.values.beginRound()
    for (const follower of followers) follower.readFrom = follower.position
    const read: LatestRead = (this.read = new LatestRead(this.feeds.parts, {
      domain: this.domain,
      filter: had === undefined ? this.filter : filterBeyond(this.filter, had),
      keyIndex: keyed.index,
      latestBy: keyed.latestBy,
      wholeAt: had && followers.map(({ heads = [] }) => heads.map((head) => ({ ...head }))),
      goesLive: false,
      onProgress: () => {
        if (++steps > this.mostSteps || this.subscribed) this.advancedMs = context.nowMs
        this.mostSteps = Math.max(this.mostSteps, steps)
      },
      // A filter that is far too wide must fail before all that it matches is in memory.
      onFound: (key, value) => {
        enteringBytes += this.values.bytesToEnter(key, value)
        if (read === this.read) this.endIfOver(enteringBytes)
      },
      onGap: (reason) => (reason === GAPS.overtaken ? this.onUpset() : gaps.add(reason)),
      onRefused: (message) => (this.subscribed ? this.restAndRead(startedMs) : this.onRefused(message)),
      onOutdated: () => this.restAndRead(startedMs),
      onDone: (found) => {
        if (read !== this.read) return
        this.stopReading()
        this.adopt(found, had === undefined ? read.coverage : undefined)
        if (had === undefined) this.rest(startedMs)
        this.report(gaps, had === undefined, filterCall)
      },
    }))
    read.begin()
  }

  /** Only a read of all values has a `coverage`. */
  private adopt(found: ReadonlyMap<string, Picked>, coverage: Coverage | undefined): void {
    const { values, followers } = this
    for (const [key, picked] of found) {
      const follower = followers[keyCellOf(key)]
      if (values.concerns(key, picked)) follower?.follow(key, picked.event.data ?? {}, follower.readFrom)
      if (coverage === undefined) values.offer(key, picked)
    }
    if (coverage !== undefined) {
      values.endRound(found)
      this.coverage = coverage
      for (const follower of followers) follower.doubtAll(follower.readFrom)
      if (!this.gathers) this.feed?.remove(this)
      else if (this.feed === undefined) this.feeds.share(this.domain, this, EVERYTHING)
    }
    for (const follower of followers) follower.tidy()
    this.context.defer('readValues', this.advance)
  }

  private report(gaps: Set<string>, isOfAll: boolean, filterCall: number | undefined): void {
    for (const reason of gaps) if (!this.gaps.has(reason)) this.outlet.gap(reason)
    this.gaps = isOfAll ? gaps : new Set([...this.gaps, ...gaps])
    this.flush()
    if (this.ended) return
    this.confirm()
    this.confirmFilter(filterCall)
  }

  /** It spends at most half of its time on reading all values. */
  private rest(startedMs: number): void {
    const { nowMs, settings } = this.context
    this.restsUntilMs = nowMs + Math.min(settings.progressMs, Math.max(REST_MS, nowMs - startedMs))
  }

  private restAndRead(startedMs: number): void {
    this.rest(startedMs)
    this.onUpset()
  }

  private stopReading(): void {
    if (this.read !== undefined) this.read.isOver = true
    this.read = undefined
  }

  private endIfOver(bytes: number): void {
    const { maxViewBytes } = this.context.settings
    if (this.ended) return
    const sharing = this.isLean ? [...this.feeds.leanViews.set(this, bytes).values()] : [bytes]
    if (sharing.reduce((sum, each) => sum + each) <= maxViewBytes) return
    const others = sharing.length > 1 ? `, with the gateway's ${sharing.length - 1} others,` : ''
    const message = `the view of ${this.domain}${others} is over its limit of ${formatBytes(maxViewBytes)} (maxViewBytes); narrow its filter, or raise the limit`
    this.end({ kind: 'viewFull', message })
  }

  private readonly flush = (): void => {
    const { context, values } = this
    this.endIfOver(values.bytes)
    if (this.ended) return
    const changes = this.coverage === undefined ? [] : values.takeChanges()
    if (changes.length > 0) context.emit({ type: 'changed', subscription: this.id, changes })
  }
}
