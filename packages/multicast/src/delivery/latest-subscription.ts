import type { Head } from '../wire/messages.js'
import { Cursor } from './cursor.js'
import { HistorySubscription } from './history-subscription.js'
import { oldestFirst, type Picked } from './latest-picker.js'
import { LatestRead } from './latest-read.js'

/** A fetch of the latest values, or a subscription that goes on from them with no hole and no repeat. */
export class LatestSubscription extends HistorySubscription {
  private read: LatestRead | undefined
  private keyIndex: string | undefined

  override get ended(): boolean {
    return this.read === undefined && super.ended
  }

  override begin(): void {
    const { domain, filter, record } = this
    const keyIndex = (this.keyIndex = record?.schema.history && record.keyIndex)
    this.stopReading()
    if (keyIndex === undefined)
      return this.end({
        kind: 'noHistory',
        message: `${domain} keeps no latest values any more; its schema has changed`,
      })
    this.read = new LatestRead(this.feeds.parts, {
      domain,
      filter,
      keyIndex,
      latestBy: record?.schema.history?.latestBy ?? [],
      goesLive: !this.isFetch,
      onProgress: () => this.onProgress(),
      onGap: (reason) => this.onGap(reason),
      onRefused: (message) => this.end({ kind: 'refused', message }),
      onOutdated: () => this.begin(),
      onDone: (values, heads) => this.onRead(values, heads),
    })
    this.read.begin()
  }

  override rebind(): void {
    if (this.read === undefined) super.rebind()
    else if ((this.record?.schema.history && this.record.keyIndex) !== this.keyIndex) this.begin()
  }

  /** No sooner, since until the values are picked a new event could be dropped in favour of a newer one. */
  override onInForce(): void {
    this.confirm()
    super.onInForce()
  }

  override close(): void {
    this.stopReading()
    super.close()
  }

  private onProgress(): void {
    this.advancedMs = this.context.nowMs
    if (this.isFetch) this.confirm()
  }

  private onRead(values: ReadonlyMap<string, Picked>, heads: ReadonlyMap<number, Head[]>): void {
    const { outlet } = this
    this.stopReading()
    for (const { batch, events } of oldestFirst(values.values())) outlet.put(batch, events)
    if (this.isFetch) return this.end()
    this.terms.phase = 'live'
    this.rebind()
    const cursors = new Map(Array.from(heads, ([log, each]) => [log, Cursor.after(each)]))
    const feed = this.goLive({ cursors, generations: [], isFresh: false })
    for (const [log, each] of heads) feed.onHeads(log, each)
    outlet.durable?.noteLatestDone()
  }

  private stopReading(): void {
    if (this.read !== undefined) this.read.isOver = true
    this.read = undefined
  }
}
