import type { SiftcastEvent } from '../api/domain.js'
import type { BulkSubscription } from '../api/internal.js'

type Step = IteratorResult<SiftcastEvent, undefined>

export interface EventSource extends Pick<BulkSubscription, 'read' | 'consumed' | 'close'> {
  readonly isClosed: boolean
}

/**
 * Hands out a subscription's events one by one; an event is consumed when the next is asked for. It is written out
 * because an async generator costs several promises an event.
 */
export class EventIterator implements AsyncIterableIterator<SiftcastEvent> {
  private events: readonly SiftcastEvent[] = []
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
    if (this.at < this.events.length && !this.source.isClosed) return Promise.resolve(this.step())
    this.refilling = this.refill()
    return this.refilling
  }

  /** A loop may be left because its body threw, so the event that it had is not consumed. */
  async return(): Promise<Step> {
    await this.source.close()
    return { done: true, value: undefined }
  }

  private async refill(): Promise<Step> {
    this.events = []
    this.at = 0
    try {
      this.events = (await this.source.read()) ?? []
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
