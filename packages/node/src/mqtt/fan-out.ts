import type { SiftcastEvent } from '../api/domain.js'
import type { BulkDomain, PositionReader } from '../api/internal.js'
import { markHandled } from '../base/waiting.js'
import type { Backlog } from './backlog.js'
import { Coverage } from './coverage.js'
import type { Message } from './message.js'
import { SubscriptionIndex, type Recipient, type Subscription } from './subscription.js'
import { filterOfParts } from './topic-filter.js'

interface FanOutInit {
  domain: BulkDomain
  backlog: Backlog
  warn: (message: string) => void
  onFailure: (error: Error) => void
}

/** One subscription for all clients that keep up. An event is parsed and held once, however many get it. */
export class FanOut {
  private readonly index = new SubscriptionIndex()
  private readonly coverage = new Coverage()
  private readonly reader: PositionReader
  private readonly backlog: Backlog
  private parts: string[] = []
  private inForce: Promise<void>
  private nextChange: Promise<void> | undefined

  constructor({ domain, backlog, warn, onFailure }: FanOutInit) {
    this.backlog = backlog
    this.reader = domain.readByPosition({
      filter: filterOfParts(this.parts),
      from: undefined,
      onEvents: (events, expiryOf) => this.spread(events, expiryOf),
      onGap: (reason) => warn(`MQTT clients may have missed messages: ${reason}`),
      onFailure,
    })
    this.inForce = this.reader.started()
  }

  get isCurrent(): boolean {
    return this.reader.isCurrent
  }

  readonly position = (): Uint8Array => this.reader.position()

  /** Resolves once the subscriptions so far are in force. */
  ready(): Promise<void> {
    return this.nextChange ?? this.inForce
  }

  add(subscription: Subscription): void {
    this.index.add(subscription)
    this.coverage.count(subscription, 1)
    this.changeSoon()
  }

  remove(subscription: Subscription): void {
    this.index.remove(subscription)
    this.coverage.count(subscription, -1)
    this.changeSoon()
  }

  close(): void {
    this.reader.close()
  }

  private changeSoon(): void {
    this.nextChange ??= new Promise(setImmediate).then(() => this.change())
    markHandled(this.nextChange)
  }

  private change(): Promise<void> {
    this.nextChange = undefined
    const parts = this.coverage.parts()
    if (parts.length !== this.parts.length || parts.some((part, at) => part !== this.parts[at])) {
      this.parts = parts
      this.setFilter()
    }
    return this.inForce
  }

  private setFilter(): void {
    const inForce = (this.inForce = this.reader.setFilter(filterOfParts(this.parts)))
    // Only that wait has failed. Later subscribers must not inherit its error.
    inForce.catch(() => {
      if (this.inForce === inForce && !this.reader.isClosed) this.setFilter()
    })
  }

  private spread(events: readonly SiftcastEvent[], expiryOf: (index: number) => number | undefined): void {
    const from = this.reader.position()
    const recipients = new Set<Recipient>()
    const offer = (message: Message, subscription: Subscription): void => {
      subscription.recipient.offer(message, subscription, from)
      recipients.add(subscription.recipient)
    }
    events.forEach((event, at) => {
      this.index.match(event, expiryOf(at), offer)
      if (this.backlog.roomBytes >= 0) return
      for (const recipient of recipients) recipient.send(true)
      this.backlog.relieve()
    })
    for (const recipient of recipients) recipient.send()
  }
}
