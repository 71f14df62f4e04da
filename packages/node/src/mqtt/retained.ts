import type { Backlog, Waiter } from './backlog.js'
import { Fifo } from './fifo.js'
import type { Offer } from './flights.js'
import { lowerQos, type Message } from './message.js'
import type { RetainedReads } from './retained-reads.js'
import { SubscriptionIndex, type Subscription } from './subscription.js'

/** A page takes half of the backlog's room, and at least this. */
const MIN_PAGE_BYTES = 256 * 1024

export interface RetainedParts {
  backlog: Backlog
  retainedReads: RetainedReads
}

interface Entry {
  message: Message
  subscription: Subscription
}

const earlier = (one: string | undefined, other: string): string => (one !== undefined && one < other ? one : other)

/** The retained messages that one client's new subscriptions are owed. They are read in pages, in the order of topics. */
export class RetainedQueue {
  private readonly waiting = new Fifo<Entry>()
  private readonly unacknowledged = new Set<{ topic: string; subscription: Subscription }>()
  private readonly owed = new Set<Subscription>()
  private reading: Promise<void> | undefined

  constructor(
    private readonly parts: RetainedParts,
    private readonly waiter: Waiter,
    private readonly onGap: (reason: string) => void,
  ) {}

  get isDone(): boolean {
    return this.owed.size === 0 && this.waiting.length === 0
  }

  get needsPage(): boolean {
    return this.owed.size > 0 && this.waiting.length === 0 && this.reading === undefined
  }

  add(subscription: Subscription): void {
    if (subscription.retainedFrom !== undefined) this.owed.add(subscription)
  }

  remove(subscription: Subscription): void {
    this.owed.delete(subscription)
  }

  readPage(): Promise<void> {
    return (this.reading ??= this.read().finally(() => (this.reading = undefined)))
  }

  next(): Offer | undefined {
    const entry = this.waiting.shift()
    if (entry === undefined) return undefined
    const { message, subscription } = entry
    const sent = { topic: message.topic, subscription }
    this.parts.backlog.release(this.waiter, message)
    this.unacknowledged.add(sent)
    const onDone = (): void => void this.unacknowledged.delete(sent)
    return { message, qos: lowerQos(message.qos, subscription.qos), isRetained: true, onDone }
  }

  /** Drops what waits, to read it again. */
  rewind(isSubscribed: (subscription: Subscription) => boolean): void {
    for (let entry = this.waiting.shift(); entry !== undefined; entry = this.waiting.shift()) {
      const { message, subscription } = entry
      this.parts.backlog.release(this.waiter, message)
      subscription.retainedFrom = earlier(subscription.retainedFrom, message.topic)
      if (isSubscribed(subscription)) this.owed.add(subscription)
    }
  }

  /** The topic from which each subscription's retained messages would have to be sent again. */
  standing(): Map<Subscription, string> {
    const topics = new Map<Subscription, string>()
    const note = (subscription: Subscription, topic: string | undefined): void => {
      if (topic !== undefined) topics.set(subscription, earlier(topics.get(subscription), topic))
    }
    for (const { subscription, topic } of this.unacknowledged) note(subscription, topic)
    for (const { subscription, message } of this.waiting.all()) note(subscription, message.topic)
    for (const subscription of this.owed) note(subscription, subscription.retainedFrom)
    return topics
  }

  private async read(): Promise<void> {
    const asked = new Map(Array.from(this.owed, (each) => [each, each.retainedFrom ?? '']))
    if (asked.size === 0) return
    const { backlog, retainedReads } = this.parts
    const found = await retainedReads.read([...asked.keys()], this.onGap)

    // Meanwhile some may have left, or been rewound to topics that were not asked for.
    const served = [...this.owed].filter((each) => asked.get(each) === each.retainedFrom)
    const index = new SubscriptionIndex(served)
    let roomBytes = Math.max(MIN_PAGE_BYTES, backlog.roomBytes / 2)
    let rest: string | undefined
    for (const [topic, event] of found) {
      if (roomBytes <= 0) {
        rest = topic
        break
      }
      index.match(event, undefined, (message, subscription) => {
        if (topic < (subscription.retainedFrom ?? '')) return
        backlog.hold(this.waiter, message)
        this.waiting.push({ message, subscription })
        roomBytes -= message.weight
      })
    }
    for (const subscription of served) {
      if (rest === undefined) this.owed.delete(subscription)
      if (rest === undefined || rest > (subscription.retainedFrom ?? '')) subscription.retainedFrom = rest
    }
  }
}
