import type { Failure } from '../core/effects.js'
import { Position } from '../wire/generated/siftcast.js'
import { Subscription, type SubscribeInput, type SubscriptionParts } from './subscription.js'

/** The application's subscriptions and fetches. */
export class Subscriptions {
  private readonly byId = new Map<number, Subscription>()

  constructor(private readonly parts: SubscriptionParts) {}

  get(id: number): Subscription | undefined {
    return this.byId.get(id)
  }

  all(): Subscription[] {
    return [...this.byId.values()].filter((subscription) => !subscription.ended)
  }

  add(input: SubscribeInput): void {
    const start = this.lackOfHistory(input) ?? this.startOf(input)
    if ('kind' in start)
      return this.parts.context.emit({ type: 'ended', subscription: input.subscription, failure: start })
    const subscription = new Subscription(this.parts, input, start)
    this.byId.set(input.subscription, subscription)
    subscription.begin()
  }

  remove(id: number): void {
    this.byId.get(id)?.close()
    this.byId.delete(id)
  }

  onSchema(domain: string): void {
    for (const subscription of this.byId.values()) if (subscription.domain === domain) subscription.replan()
  }

  tick(): void {
    for (const [id, subscription] of this.byId) {
      if (!subscription.ended) subscription.tick()
      // A durable one stays until it is unsubscribed, for its position.
      else if (subscription.durable === undefined) this.byId.delete(id)
    }
  }

  private lackOfHistory({ domain, replay, fetch, durable }: SubscribeInput): Failure | undefined {
    if (replay === undefined && fetch !== true && durable === undefined) return undefined
    const history = this.parts.context.records.get(domain)?.schema.history
    if (history === undefined) {
      return {
        kind: 'noHistory',
        message: `${domain} keeps no history; add "history" to its schema, or publish with --history`,
      }
    }
    if (replay?.type !== 'latest' || history.latestBy.length > 0) return undefined
    return {
      kind: 'noHistory',
      message: `${domain} keeps no latest values; add "latestBy" to its history, or publish with --latest-by`,
    }
  }

  private startOf({ replay, durable }: SubscribeInput): Position | Failure {
    if (durable?.position === undefined) {
      return {
        startedAtMs: Math.floor(this.parts.context.wallMs),
        sinceMs: replay?.type === 'since' ? Math.max(0, Math.floor(replay.sinceMs)) : undefined,
        latestPending: replay?.type === 'latest',
        cells: [],
        seen: [],
      }
    }
    try {
      return Position.decode(durable.position)
    } catch {
      return {
        kind: 'badPosition',
        message: 'the kept position of this durable subscription is damaged; use a new name',
      }
    }
  }
}
