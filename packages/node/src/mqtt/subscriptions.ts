import { filterWarnings, formatBytes, SiftcastError, type Filter, type Schema } from '@siftcast/schema'
import { NotAcknowledgedError, StoppedError } from '../api/errors.js'
import type { BulkDomain } from '../api/internal.js'
import { quote, UsageError } from '../base/input-errors.js'
import { MQTT_LIMITS } from './limits.js'
import { lowerQos } from './message.js'
import type { Outflow } from './outflow.js'
import { SUBSCRIPTION_FAILED, type Qos } from './packets.js'
import type { StoredSubscription } from './session-record.js'
import { Share } from './share.js'
import type { Subscription } from './subscription.js'
import { readTopicFilter, type TopicFilter } from './topic-filter.js'

const FILTER_OVERHEAD_BYTES = 64
/** A group gives each job at least once. */
const MAX_SHARE_QOS = 1

export interface SubscriptionsParts {
  domains: { messages: BulkDomain }
  /** What the subscriptions of all clients take. */
  filters: { bytes: number; shares: number }
}

/** As it stands in a session's record. A level has a cost of its own, in the tree of topics. */
function weightOf(text: string): number {
  return FILTER_OVERHEAD_BYTES + Buffer.byteLength(JSON.stringify(text)) + 8 * text.split('/').length
}

/** A message's `value` may hold anything, until a schema says what. */
function warningsOf(condition: Filter, schema: Schema | undefined): string[] {
  const describesValue = schema?.attributes.some(({ path }) => path[0] === 'value') === true
  return filterWarnings(condition, schema).filter((each) => describesValue || !/not declare value\b/.test(each))
}

/** One client's subscriptions, by the text of their topic filters. */
export class Subscriptions {
  private readonly byText = new Map<string, Subscription>()
  private readonly shares = new Map<string, Share>()
  private bytes = 0
  private isClosed = false

  constructor(
    private readonly parts: SubscriptionsParts,
    private readonly outflow: Outflow,
    private readonly warn: (message: string) => void,
  ) {}

  /** Takes the place of one with the same text, and gives the return code. */
  subscribe(text: string, qos: Qos): Promise<number> {
    const known = this.byText.get(text)
    const sinceMs = known === undefined && this.outflow.isLagging ? Date.now() : known?.sinceMs
    return this.restore({ filter: text, qos, sinceMs, retainedFrom: '' })
  }

  /** One that is refused is logged with its cause. It rejects if the network does not answer. */
  async restore(stored: StoredSubscription): Promise<number> {
    const { filter: text, qos } = stored
    try {
      const topicFilter = readTopicFilter(text, this.parts.domains.messages.schema)
      const { group } = topicFilter
      return group === undefined ? this.follow(topicFilter, stored) : await this.share(topicFilter, group, qos)
    } catch (error) {
      const isPassing = error instanceof NotAcknowledgedError || error instanceof StoppedError
      if (isPassing || this.isClosed || !(error instanceof SiftcastError)) throw error
      this.unsubscribe(text)
      this.warn(`cannot subscribe to ${quote(text)}: ${error.message}`)
      return SUBSCRIPTION_FAILED
    }
  }

  unsubscribe(text: string): void {
    const [subscription, share] = [this.byText.get(text), this.shares.get(text)]
    if (this.byText.delete(text) || this.shares.delete(text)) this.count(-weightOf(text))
    if (subscription !== undefined) this.outflow.remove(subscription)
    if (share !== undefined) this.leave(share)
  }

  stored(): StoredSubscription[] {
    const retained = this.outflow.retained.standing()
    return [
      ...Array.from(this.byText.values(), (each) => ({
        filter: each.text,
        qos: each.qos,
        sinceMs: each.sinceMs,
        retainedFrom: retained.get(each),
      })),
      ...Array.from(this.shares, ([filter, { qos }]) => ({ filter, qos })),
    ]
  }

  /** They stay for `stored`. */
  close(): void {
    this.count(-this.bytes)
    this.isClosed = true
    for (const share of this.shares.values()) this.leave(share)
  }

  private follow(topicFilter: TopicFilter, { qos, sinceMs, retainedFrom }: StoredSubscription): Qos {
    const { text, condition } = topicFilter
    if (!this.byText.has(text)) {
      this.checkRoom(weightOf(text))
      for (const warning of condition ? warningsOf(condition, this.parts.domains.messages.schema) : [])
        this.warn(`subscribed to ${quote(text)}: ${warning}`)
    }
    const subscription = { ...topicFilter, recipient: this.outflow, qos, sinceMs, retainedFrom }
    // The new one comes first, so that the network's filter never lacks it.
    this.outflow.add(subscription)
    this.unsubscribe(text)
    this.byText.set(text, subscription)
    this.count(weightOf(text))
    return qos
  }

  private async share({ text, filter }: TopicFilter, group: string, wanted: Qos): Promise<Qos> {
    const { outflow, parts } = this
    const qos = lowerQos(wanted, MAX_SHARE_QOS)
    let share = this.shares.get(text)
    if (share === undefined) {
      this.checkRoom(weightOf(text))
      if (parts.filters.shares >= MQTT_LIMITS.shares)
        throw new UsageError(
          `this peer is at its limit of ${MQTT_LIMITS.shares} shared subscriptions; use another peer`,
        )
      share = new Share({
        domain: parts.domains.messages,
        group,
        filter,
        qos,
        onOffer: () => outflow.send(),
        onGap: (reason) => outflow.onGap(reason),
        onFailure: (error) => outflow.onFailure(error),
      })
      this.shares.set(text, share)
      outflow.shares.add(share)
      parts.filters.shares++
      this.count(weightOf(text))
    }
    share.qos = qos
    await share.joined
    return qos
  }

  private leave(share: Share): void {
    if (this.outflow.shares.delete(share)) this.parts.filters.shares--
    share.close()
  }

  private checkRoom(bytes: number): void {
    const { clientFilterBytes, filterBytes } = MQTT_LIMITS
    const remedy = 'use wildcards in place of many filters'
    if (this.bytes + bytes > clientFilterBytes)
      throw new UsageError(`its topic filters are at the limit of ${formatBytes(clientFilterBytes)}; ${remedy}`)
    if (this.parts.filters.bytes + bytes > filterBytes)
      throw new UsageError(`this peer's topic filters are at the limit of ${formatBytes(filterBytes)}; ${remedy}`)
  }

  private count(bytes: number): void {
    this.bytes += bytes
    this.parts.filters.bytes += bytes
  }
}
