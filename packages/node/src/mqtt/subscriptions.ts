import { filterWarnings, formatBytes, SiftcastError, type Schema } from '@siftcast/schema'
import { quote, UsageError } from '../base/input-errors.js'
import { MQTT_LIMITS } from './limits.js'
import type { Outflow } from './outflow.js'
import { SUBSCRIPTION_FAILED } from './packets.js'
import type { StoredSubscription } from './session-record.js'
import type { Subscription } from './subscription.js'
import { readTopicFilter } from './topic-filter.js'

const FILTER_OVERHEAD_BYTES = 64

export interface SubscriptionsParts {
  domains: { messages: { readonly schema: Schema | undefined } }
  /** What the subscriptions of all clients take. */
  filters: { bytes: number }
}

/** As it stands in a session's record. A level has a cost of its own, in the tree of topics. */
function weightOf(text: string): number {
  return FILTER_OVERHEAD_BYTES + Buffer.byteLength(JSON.stringify(text)) + 8 * text.split('/').length
}

/** One client's subscriptions, by the text of their topic filters. */
export class Subscriptions {
  private readonly byText = new Map<string, Subscription>()
  private bytes = 0

  constructor(
    private readonly parts: SubscriptionsParts,
    private readonly outflow: Outflow,
    private readonly warn: (message: string) => void,
  ) {}

  /** Takes the place of one with the same text, and gives the return code. */
  subscribe(text: string, qos: Subscription['qos']): number {
    const known = this.byText.get(text)
    const sinceMs = known === undefined && this.outflow.isLagging ? Date.now() : known?.sinceMs
    const added = this.restore({ filter: text, qos, sinceMs, retainedFrom: '' })
    if (added?.condition !== undefined && known === undefined)
      for (const warning of filterWarnings(added.condition, this.parts.domains.messages.schema))
        this.warn(`subscribed to ${quote(text)}: ${warning}`)
    return added?.qos ?? SUBSCRIPTION_FAILED
  }

  /** One that fails is logged with its cause. */
  restore({ filter: text, qos, sinceMs, retainedFrom }: StoredSubscription): Subscription | undefined {
    try {
      if (!this.byText.has(text)) this.checkRoom(weightOf(text))
      const topicFilter = readTopicFilter(text, this.parts.domains.messages.schema)
      if (topicFilter.group !== undefined) throw new UsageError('this peer serves no groups')
      const subscription = { ...topicFilter, recipient: this.outflow, qos, sinceMs, retainedFrom }
      this.outflow.add(subscription)
      this.unsubscribe(text)
      this.byText.set(text, subscription)
      this.count(weightOf(text))
      return subscription
    } catch (error) {
      if (!(error instanceof SiftcastError)) throw error
      this.warn(`cannot subscribe to ${quote(text)}: ${error.message}`)
      return undefined
    }
  }

  unsubscribe(text: string): void {
    const subscription = this.byText.get(text)
    if (subscription === undefined) return
    this.byText.delete(text)
    this.count(-weightOf(text))
    this.outflow.remove(subscription)
  }

  stored(): StoredSubscription[] {
    const retained = this.outflow.retained.standing()
    return Array.from(this.byText.values(), (each) => ({
      filter: each.text,
      qos: each.qos,
      sinceMs: each.sinceMs,
      retainedFrom: retained.get(each),
    }))
  }

  /** They stay for `stored`. */
  close(): void {
    this.count(-this.bytes)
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
