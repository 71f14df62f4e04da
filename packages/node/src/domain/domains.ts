import type { BatchId, DomainInfo, Effect, Input, NewEvent } from '@siftcast/multicast'
import type { Schema } from '@siftcast/schema'
import type { PositionReading } from '../api/internal.js'
import type { Driver } from '../driver/driver.js'
import { errorOf } from './failure.js'
import type { Opening } from './opening.js'
import { CallbackReader } from './callback-reader.js'
import { SubscriptionReader, type SubscriptionInit } from './subscription-reader.js'
import { ViewReader, type ViewInit } from './view-reader.js'

export type DomainEffect = Extract<
  Effect,
  { type: 'opened' | 'informed' | 'published' | 'schema' } | { subscription: number }
>

type Reply = Extract<Effect, { type: 'opened' | 'informed' | 'published' }>
type SubscribeRequest = Omit<Extract<Input, { type: 'subscribe' }>, 'type' | 'subscription'>

/** The domains that a peer has open, and their subscriptions, under the numbers that the core knows them by. */
export class Domains {
  /** Of a peer that does not wait for its network, by name and schema. */
  readonly lateOpenings = new Map<string, Opening>()
  private readonly schemas = new Map<string, Schema>()
  private readonly calls = new Map<number, PromiseWithResolvers<Reply>>()
  private readonly subscriptions = new Map<number, SubscriptionReader | ViewReader | CallbackReader>()
  private lastCall = 0
  private lastSubscription = 0

  private readonly forget = (id: number): void => void this.subscriptions.delete(id)

  constructor(private readonly driver: Driver) {}

  schemaOf(domain: string): Schema | undefined {
    return this.schemas.get(domain)
  }

  async open(domain: string, schema: Schema | undefined): Promise<undefined> {
    await this.ask((call) => ({ type: 'open', call, domain, schema }))
  }

  /** Sends one batch of events that have their ids already, and gives whether the domain had subscribers. */
  async publishAs(id: BatchId, domain: string, events: NewEvent[]): Promise<boolean> {
    const reply = await this.ask((call) => ({ type: 'publish', call, domain, events, id }))
    return reply.type === 'published' && reply.subscribers
  }

  async info(domain: string, next: Schema | undefined): Promise<DomainInfo> {
    const reply = await this.ask((call) => ({ type: 'info', call, domain, next }))
    if (reply.type !== 'informed' || reply.info === undefined) throw new Error('a call for info got another reply')
    return reply.info
  }

  subscribe(request: SubscribeRequest, init: SubscriptionInit): SubscriptionReader {
    return this.start(request, (id) => new SubscriptionReader(id, this.driver, init, this.forget))
  }

  readByPosition(domain: string, reading: PositionReading): CallbackReader {
    const { filter, from } = reading
    const request = { domain, filter, durable: { position: from }, usesNoIndex: true, lean: from !== undefined }
    return this.start(request, (id) => new CallbackReader(id, this.driver, reading, this.forget))
  }

  view(request: Pick<SubscribeRequest, 'domain' | 'filter' | 'lean'>, init: ViewInit): ViewReader {
    return this.start(
      { ...request, replay: { type: 'view' } },
      (id) => new ViewReader(id, this.driver, init, this.forget),
    )
  }

  perform(effect: DomainEffect): void {
    switch (effect.type) {
      case 'schema':
        this.schemas.set(effect.domain, effect.schema)
        return
      case 'opened':
      case 'informed':
      case 'published': {
        const call = this.calls.get(effect.call)
        this.calls.delete(effect.call)
        if (effect.failure !== undefined) return call?.reject(errorOf(effect.failure))
        return call?.resolve(effect)
      }
      default:
        return this.subscriptions.get(effect.subscription)?.perform(effect)
    }
  }

  /** Calls that are still waiting fail with `error`. */
  async closeAll(error: Error): Promise<void> {
    for (const call of this.calls.values()) call.reject(error)
    this.calls.clear()
    await Promise.allSettled([...this.subscriptions.values()].map((subscription) => subscription.interrupt(error)))
  }

  private start<Reader extends SubscriptionReader | ViewReader | CallbackReader>(
    request: SubscribeRequest,
    readerOf: (id: number) => Reader,
  ): Reader {
    const id = ++this.lastSubscription
    const reader = readerOf(id)
    this.subscriptions.set(id, reader)
    this.driver.input({ type: 'subscribe', subscription: id, ...request })
    return reader
  }

  private ask(inputOf: (call: number) => Input): Promise<Reply> {
    const answer = Promise.withResolvers<Reply>()
    // Negative, so that they never collide with the publish queue's call ids.
    this.calls.set(--this.lastCall, answer)
    this.driver.input(inputOf(this.lastCall))
    return answer.promise
  }
}
