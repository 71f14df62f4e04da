import { MAX_SET_BACK_MS, SeenEvents } from '@siftcast/multicast'
import type { Filter } from '@siftcast/schema'
import type { FetchOptions, SiftcastEvent } from '../api/domain.js'
import { GapError } from '../api/errors.js'
import type { BulkDomain, BulkSubscription } from '../api/internal.js'
import type { Span } from './span.js'

/** At least two million sequence numbers, in a few megabytes. */
const SEEN_WORDS = 131_072

/**
 * A query's events of one domain: the stored ones in the order of a fetch, and then the live ones. It subscribes before
 * it fetches, so no event falls between the two, and drops those that come both ways.
 */
export class Input {
  /** The time of the last stored event so far. */
  storedToMs = -Infinity
  /** The peer has stopped, or the query was closed. */
  hasEnded = false
  private stored: BulkSubscription | undefined
  private live: BulkSubscription | undefined
  private arrived: SiftcastEvent[][] = []
  private failure: Error | undefined
  private readonly seen = new SeenEvents(SEEN_WORDS)
  private newestStoredMs = -Infinity
  /** No live event is older. */
  private readonly oldestLiveMs = Date.now() - MAX_SET_BACK_MS

  constructor(
    readonly domain: BulkDomain,
    private readonly span: Span,
    private readonly options: Pick<FetchOptions, 'onGap' | 'signal'>,
  ) {}

  get hasStored(): boolean {
    return this.stored !== undefined
  }

  /** As far as this peer can tell, nothing has been published that it has yet to take. */
  get isCurrent(): boolean {
    return this.arrived.length === 0 && this.live?.isCurrent === true
  }

  get hasNews(): boolean {
    return this.arrived.length > 0 || this.hasEnded
  }

  async subscribe(filter: Filter, onNews: () => void): Promise<void> {
    this.live = await this.domain.subscribe(filter, this.options)
    void this.gather(this.live, onNews)
  }

  async fetch(filter: Filter): Promise<void> {
    const { sinceMs: since, untilMs: until } = this.span
    // `until` alone reads what is stored, as for a fetch. But one that is yet to come has a use without history too.
    const mayLackHistory = this.live !== undefined && (until === undefined || !this.domain.schema?.history)
    if (since === undefined && mayLackHistory) return
    this.stored = await this.domain.openFetch(filter, { ...this.options, since, until })
  }

  async readStored(): Promise<SiftcastEvent[]> {
    const events = (await this.stored?.read()) ?? []
    this.stored?.consumed(events.length)
    if (events.length === 0) this.stored = undefined
    for (const { id, time } of events) {
      if (this.live !== undefined && time >= this.oldestLiveMs) this.seen.mark(...runAndNumberOf(id))
      this.newestStoredMs = Math.max(this.newestStoredMs, time)
      this.storedToMs = time
    }
    return events
  }

  takeLive(): SiftcastEvent[] {
    if (this.failure !== undefined) throw this.failure
    const events = this.arrived.splice(0).flat()
    this.live?.consumed(events.length)
    const { sinceMs = -Infinity, untilMs = Infinity } = this.span
    return events.filter((event) => event.time >= sinceMs && event.time < untilMs && !this.wasStored(event))
  }

  async close(): Promise<void> {
    await Promise.all([this.stored?.close(), this.live?.close()])
  }

  /** Events count as consumed only once they are taken, so the subscription's own bound holds for those that wait here. */
  private async gather(live: BulkSubscription, onNews: () => void): Promise<void> {
    try {
      for (let events; (events = await live.read()); onNews()) this.arrived.push(events)
    } catch (error) {
      this.failure = error as Error
    }
    this.hasEnded = true
    onNews()
  }

  private wasStored({ id, time }: SiftcastEvent): boolean {
    if (time > this.newestStoredMs) return false
    const verdict = this.seen.add(...runAndNumberOf(id), time)
    if (verdict !== 'unknown') return verdict === 'repeat'
    const reason = 'events came too late to be told from repeats'
    if (this.options.onGap === undefined) throw new GapError(`events may have been missed: ${reason}`)
    this.options.onGap({ reason })
    return true
  }
}

function runAndNumberOf(id: string): [run: string, number: number] {
  const dot = id.lastIndexOf('.')
  return [id.slice(0, dot).replace('.', '/'), Number(id.slice(dot + 1))]
}
