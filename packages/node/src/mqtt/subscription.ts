import type { SiftcastEvent } from '../api/domain.js'
import { messageIn, type Message } from './message.js'
import type { Qos } from './packets.js'
import type { TopicFilter } from './topic-filter.js'
import { TopicTree } from './topic-tree.js'

/** A client, as the source of its messages sees it. */
export interface Recipient {
  offer(message: Message, subscription: Subscription, from: Uint8Array): void
  /** From the history, while it is behind. */
  offerStored(message: Message, subscription: Subscription, from: Uint8Array): void
  /** Sends what its socket has room for. */
  send(isMidDelivery?: boolean): void
}

export interface Subscription extends TopicFilter {
  readonly recipient: Recipient
  readonly qos: Qos
  /** Set if it began ahead of its client's position, which would bring it older events too. */
  sinceMs: number | undefined
  /** It is still owed the retained messages of this topic, and of those that sort after it. */
  retainedFrom: string | undefined
}

/** Finds the subscriptions that want an event. */
export class SubscriptionIndex {
  private readonly tree = new TopicTree<Subscription>()
  /** Neighbouring events mostly have one topic. */
  private last: { topic: string; found: Subscription[] } | undefined

  constructor(subscriptions: Iterable<Subscription> = []) {
    for (const subscription of subscriptions) this.add(subscription)
  }

  add(subscription: Subscription): void {
    this.tree.add(subscription.pattern, subscription)
    this.last = undefined
  }

  remove(subscription: Subscription): void {
    this.tree.remove(subscription.pattern, subscription)
    this.last = undefined
  }

  match(
    event: SiftcastEvent,
    expiresMs: number | undefined,
    visit: (message: Message, subscription: Subscription) => void,
  ): void {
    const { topic } = event.data
    if (typeof topic !== 'string') return
    if (this.last?.topic !== topic) this.last = { topic, found: this.tree.match(topic) }
    let message: Message | undefined
    for (const subscription of this.last.found) {
      if (subscription.condition?.matches(event.data) === false) continue
      message ??= messageIn(event, expiresMs)
      if (message === undefined) return
      visit(message, subscription)
    }
  }
}
