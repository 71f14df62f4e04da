import type { Effect, Input } from '@siftcast/multicast'
import type { Schema } from '@siftcast/schema'
import type { Driver } from '../driver/driver.js'
import { errorOf } from './failure.js'
import type { Opening } from './opening.js'
import { SubscriptionReader, type SubscriptionInit } from './subscription-reader.js'

export type DomainEffect = Extract<Effect, { type: 'opened' | 'schema' | 'subscribed' | 'deliver' | 'gap' | 'ended' }>

type SubscribeRequest = Omit<Extract<Input, { type: 'subscribe' }>, 'type' | 'subscription'>

/** The domains that a peer has open, and their subscriptions, under the numbers that the core knows them by. */
export class Domains {
  /** Of a peer that does not wait for its network, by name and schema. */
  readonly lateOpenings = new Map<string, Opening>()
  private readonly schemas = new Map<string, Schema>()
  private readonly openings = new Map<number, PromiseWithResolvers<undefined>>()
  private readonly subscriptions = new Map<number, SubscriptionReader>()
  private lastOpening = 0
  private lastSubscription = 0

  private readonly forget = (id: number): void => void this.subscriptions.delete(id)

  constructor(private readonly driver: Driver) {}

  schemaOf(domain: string): Schema | undefined {
    return this.schemas.get(domain)
  }

  open(domain: string, schema: Schema | undefined): Promise<undefined> {
    const opening = Promise.withResolvers<undefined>()
    // Negative, so that they never collide with publish call ids.
    const call = --this.lastOpening
    this.openings.set(call, opening)
    this.driver.input({ type: 'open', call, domain, schema })
    return opening.promise
  }

  subscribe(request: SubscribeRequest, init: SubscriptionInit): SubscriptionReader {
    const id = ++this.lastSubscription
    const subscription = new SubscriptionReader(id, this.driver, init, this.forget)
    this.subscriptions.set(id, subscription)
    this.driver.input({ type: 'subscribe', subscription: id, ...request })
    return subscription
  }

  perform(effect: DomainEffect): void {
    switch (effect.type) {
      case 'schema':
        this.schemas.set(effect.domain, effect.schema)
        return
      case 'opened': {
        const opening = this.openings.get(effect.call)
        this.openings.delete(effect.call)
        return effect.failure === undefined ? opening?.resolve(undefined) : opening?.reject(errorOf(effect.failure))
      }
      default:
        return this.subscriptions.get(effect.subscription)?.perform(effect)
    }
  }

  /** Calls that are still waiting fail with `error`. */
  async closeAll(error: Error): Promise<void> {
    for (const opening of this.openings.values()) opening.reject(error)
    this.openings.clear()
    await Promise.allSettled([...this.subscriptions.values()].map((subscription) => subscription.interrupt(error)))
  }
}
