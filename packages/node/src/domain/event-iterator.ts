import type { SiftcastEvent } from '../api/domain.js'
import type { BulkSubscription } from '../api/internal.js'

type Step = IteratorResult<SiftcastEvent, undefined>

const NONE: readonly SiftcastEvent[] = []

export interface EventSource extends Pick<BulkSubscription, 'read' | 'consumed' | 'close'> {
  readonly isClosed: boolean
  /** Resolves once there is something to read. Undefined if there is now. */
  readonly filled: Promise<undefined> | undefined
  hasExpired(event: SiftcastEvent): boolean
}

/**
 * Hands out a subscription's events one by one; an event is consumed when the next is asked for. It is written out
 * because an async generator costs several promises an event.
 */
export class EventIterator implements AsyncIterableIterator<SiftcastEvent> {
  private events = NONE
  private at = 0
  private isEventOut = false
  private refilling: Promise<Step> | undefined

  constructor(private readonly source: EventSource) {}

  [Symbol.asyncIterator](): this {
    return this
  }

  next(): Promise<Step> {
    if (this.refilling !== undefined) return this.refilling.then(() => this.next())
    if (this.isEventOut) this.source.consumed(1)
    this.isEventOut = false
    for (let event = this.events[this.at]; event && this.source.hasExpired(event); event = this.events[++this.at])
      this.source.consumed(1)
    if (this.at < this.events.length && !this.source.isClosed) return Promise.resolve(this.step())
    this.events = NONE
    this.at = 0
    // Most subscriptions wait most of the time, and this takes far less memory than a suspended `read`.
    this.refilling = this.source.filled?.then(() => this.refill()) ?? this.refill()
    return this.refilling
  }

  /** A loop may be left because its body threw, so the event that it had is not consumed. */
  async return(): Promise<Step> {
    await this.source.close()
    return { done: true, value: undefined }
  }

  private async refill(): Promise<Step> {
    try {
      this.events = (await this.source.read()) ?? NONE
      return this.step()
    } finally {
      this.refilling = undefined
    }
  }

  private step(): Step {
    const value = this.events[this.at++]
    this.isEventOut = value !== undefined
    return value === undefined ? { done: true, value } : { done: false, value }
  }
}
