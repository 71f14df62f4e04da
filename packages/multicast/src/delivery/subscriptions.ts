import { obtain } from '@siftcast/schema'
import { Position } from '../format/generated/siftcast.js'
import { lackOfHistory } from '../model/schema-record.js'
import type { Overlay } from '../routing/overlay.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import type { Replay } from '../runtime/inputs.js'
import type { FeedParts } from './feed.js'
import { Feeds } from './feeds.js'
import { Fetch } from './fetch.js'
import { HistorySubscription } from './history-subscription.js'
import { LatestSubscription } from './latest-subscription.js'
import { LiveView } from './live-view.js'
import { Subscription, type SubscribeInput } from './subscription.js'
import { Terms } from './terms.js'

/** The application's subscriptions and fetches. */
export class Subscriptions {
  private readonly context: Context
  readonly feeds: Feeds
  private readonly byId = new Map<number, Subscription>()
  private readonly byDomain = new Map<string, Set<Subscription>>()

  constructor(
    parts: Omit<FeedParts, 'registry'>,
    private readonly overlay: Overlay,
  ) {
    this.context = parts.context
    this.feeds = new Feeds(parts, overlay)
  }

  get(id: number): Subscription | undefined {
    return this.byId.get(id)
  }

  all(): Subscription[] {
    return [...this.byId.values()].filter((subscription) => !subscription.ended)
  }

  add(input: SubscribeInput): void {
    const subscription = this.create(input)
    if ('kind' in subscription)
      return this.context.emit({ type: 'ended', subscription: input.subscription, failure: subscription })
    this.followNetworkSize()
    this.byId.set(subscription.id, subscription)
    obtain(this.byDomain, input.domain, () => new Set()).add(subscription)
    const { reason } = this.overlay.splits
    if (reason !== undefined) subscription.onSplit(reason)
    subscription.begin()
  }

  remove(id: number): void {
    const subscription = this.byId.get(id)
    if (subscription === undefined) return
    subscription.close()
    this.byId.delete(id)
    const others = this.byDomain.get(subscription.domain)
    if (others?.delete(subscription) && others.size === 0) this.byDomain.delete(subscription.domain)
  }

  onSchema(domain: string): void {
    const subscriptions = this.byDomain.get(domain) ?? []
    const lack = this.lackOfHistory({ domain })
    for (const subscription of subscriptions) {
      // The holders show no more of it, and a fetch must not pass for whole.
      if (lack !== undefined && subscription.terms.phase !== 'live' && !subscription.ended) subscription.end(lack)
      else subscription.rebind()
    }
    this.feeds.regroup(subscriptions)
  }

  onSplit(reason: string): void {
    for (const subscription of this.all()) subscription.onSplit(reason)
  }

  tick(): void {
    this.followNetworkSize()
    for (const subscription of this.byId.values()) {
      if (!subscription.ended) subscription.tick()
      // A durable one stays until it is unsubscribed, for its position.
      else if (subscription.outlet.durable === undefined) this.remove(subscription.id)
    }
  }

  private followNetworkSize(): void {
    if (this.feeds.reviewNetworkSize()) this.feeds.regroup(this.byId.values())
  }

  private create(input: SubscribeInput): Subscription | Failure {
    const { context } = this
    if (input.replay?.type === 'view') return this.lackOfHistory(input) ?? new LiveView(this.feeds, input)
    if (input.replay === undefined && input.fetch !== true && input.durable === undefined)
      return new Subscription(this.feeds, input, new Terms(context, Math.floor(context.wallMs)))
    if (input.fetch === true && input.replay?.type !== 'latest')
      return this.lackOfHistory(input) ?? new Fetch(this.feeds, input)
    const start = this.lackOfHistory(input) ?? this.startOf(input)
    if ('kind' in start) return start
    return new (start.latestPending ? LatestSubscription : HistorySubscription)(this.feeds, input, start)
  }

  private lackOfHistory({ domain, replay }: Pick<SubscribeInput, 'domain' | 'replay'>): Failure | undefined {
    const record = this.feeds.parts.schemas.get(domain)
    const lack = lackOfHistory(domain, record, this.context.wallMs)
    if (lack !== undefined || replay === undefined || replay.type === 'since' || record?.keyIndex !== undefined)
      return lack
    const message = `${domain} keeps no latest values; add "latestBy" to its history, or publish with --latest-by`
    return { kind: 'noHistory', message }
  }

  private startOf({ replay, durable }: SubscribeInput): Position | Failure {
    if (durable?.position === undefined) return firstPosition(replay, this.context.wallMs)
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

function firstPosition(replay: Replay | undefined, wallMs: number): Position {
  return {
    startedAtMs: Math.floor(wallMs),
    sinceMs: replay?.type === 'since' ? Math.max(0, Math.floor(replay.sinceMs)) : undefined,
    latestPending: replay?.type === 'latest',
    cells: [],
    seen: [],
  }
}

/** What to keep for a durable subscription, so that it resumes with the events since `sinceMs`. */
export function positionSince(sinceMs: number, wallMs: number): Uint8Array {
  return Position.encode(firstPosition({ type: 'since', sinceMs }, wallMs))
}
