import { pieceCell, WIRE_LIMITS } from '@siftcast/multicast'
import type {
  Attachment,
  BatchId,
  DomainInfo,
  Effect,
  GroupFigures,
  Input,
  NewEvent,
  SignedEvent,
} from '@siftcast/multicast'
import type { Schema } from '@siftcast/schema'
import type { PositionReading } from '../api/internal.js'
import { raceSignal } from 'race-signal'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import type { AttachmentOpener } from './events.js'
import { errorOf } from './failure.js'
import { JobConsumer, type ConsumerInit } from './job-consumer.js'
import type { Opening } from './opening.js'
import { CallbackReader } from './callback-reader.js'
import { PieceWindow } from './piece-window.js'
import { RequestServer, type ServerInit } from './request-server.js'
import { SubscriptionReader, type SubscriptionInit } from './subscription-reader.js'
import { ViewReader, type ViewInit } from './view-reader.js'

/** For all attachments together. They leave most of what a link and a root allow one peer to its events. */
const PIECES_UNDER_WAY = { stored: 24, read: 48 }

type Reply = Extract<
  Effect,
  { type: 'opened' | 'informed' | 'published' | 'replied' | 'groups' | 'attaching' | 'piece' }
>
export type DomainEffect =
  Reply | Extract<Effect, { type: 'schema' } | { subscription: number } | { server: number } | { member: number }>

type Fields<Type, Own extends string> = Omit<Extract<Input, { type: Type }>, 'type' | Own>
type SubscribeRequest = Fields<'subscribe', 'subscription'>

/** The domains that a peer has open, and their subscriptions, under the numbers that the core knows them by. */
export class Domains {
  /** Of a peer that does not wait for its network, by name and schema. */
  readonly lateOpenings = new Map<string, Opening>()
  private readonly schemas = new Map<string, Schema>()
  private readonly calls = new Map<number, PromiseWithResolvers<Reply>>()
  private readonly subscriptions = new Map<number, SubscriptionReader | ViewReader | CallbackReader>()
  private readonly servers = new Map<number, RequestServer>()
  private readonly members = new Map<number, JobConsumer>()
  private readonly storing = new PieceWindow(PIECES_UNDER_WAY.stored)
  private readonly reading = new PieceWindow(PIECES_UNDER_WAY.read)
  private lastCall = 0
  private lastId = 0
  private closedBy: Error | undefined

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
    return given(reply.type === 'informed' ? reply.info : undefined)
  }

  subscribe(request: SubscribeRequest, init: SubscriptionInit): SubscriptionReader {
    return this.start(request, (id) => new SubscriptionReader(id, this.driver, init, this.forget))
  }

  readByPosition(domain: string, reading: PositionReading, openAttachment: AttachmentOpener): CallbackReader {
    const { filter, from } = reading
    const request = { domain, filter, durable: { position: from }, usesNoIndex: true, lean: from !== undefined }
    return this.start(request, (id) => new CallbackReader(id, this.driver, { ...reading, openAttachment }, this.forget))
  }

  view(request: Pick<SubscribeRequest, 'domain' | 'filter' | 'lean'>, init: ViewInit): ViewReader {
    return this.start(
      { ...request, replay: { type: 'view' } },
      (id) => new ViewReader(id, this.driver, init, this.forget),
    )
  }

  async request(fields: Fields<'request', 'call'>, signal: AbortSignal | undefined): Promise<SignedEvent> {
    let call = 0
    const answer = this.ask((number) => ({ type: 'request', call: (call = number), ...fields }))
    const reply = await raceSignal(answer, signal).catch((error: unknown) => {
      this.driver.input({ type: 'abandon', call })
      throw error
    })
    return given(reply.type === 'replied' ? reply.event : undefined)
  }

  serve(fields: Fields<'serve', 'server'>, init: ServerInit): RequestServer {
    const id = ++this.lastId
    const server = new RequestServer(id, this.driver, init)
    this.servers.set(id, server)
    markHandled(server.closed.finally(() => this.servers.delete(id)))
    this.driver.input({ type: 'serve', server: id, ...fields })
    return server
  }

  consume(fields: Fields<'consume', 'member'>, init: ConsumerInit): JobConsumer {
    const id = ++this.lastId
    const member = new JobConsumer(id, this.driver, init)
    this.members.set(id, member)
    void member.left.then(() => this.members.delete(id))
    this.driver.input({ type: 'consume', member: id, ...fields })
    return member
  }

  async askGroups(fields: Fields<'askGroups', 'call'>): Promise<GroupFigures[]> {
    const reply = await this.ask((call) => ({ type: 'askGroups', call, ...fields }))
    return given(reply.type === 'groups' ? reply.groups : undefined)
  }

  async attach(domain: string): Promise<Attachment> {
    const reply = await this.ask((call) => ({ type: 'attach', call, domain }))
    return given(reply.type === 'attaching' ? reply.attachment : undefined)
  }

  /** Resolves once the piece is on its way, so that an upload reads no further ahead. */
  storePiece(fields: Fields<'storePiece', 'call'>): Promise<{ held: Promise<unknown> }> {
    return new Promise((resolve) => {
      const store = (): Promise<Reply> => {
        const held = this.ask((call) => ({ type: 'storePiece', call, ...fields }))
        resolve({ held })
        return held
      }
      markHandled(this.storing.run(wayOf(fields), store))
    })
  }

  async readPiece(fields: Fields<'readPiece', 'call'>): Promise<Uint8Array> {
    const reply = await this.reading.run(wayOf(fields), () =>
      this.ask((call) => ({ type: 'readPiece', call, ...fields })),
    )
    return given(reply.type === 'piece' ? reply.payload : undefined)
  }

  /** Lets servers answer what they have in hand, and members save what they have done, until the signal aborts. */
  async closeWorkers(error: Error, signal: AbortSignal): Promise<void> {
    await Promise.allSettled(
      [...this.servers.values(), ...this.members.values()].map((each) => each.interrupt(error, signal)),
    )
  }

  perform(effect: DomainEffect): void {
    switch (effect.type) {
      case 'schema':
        this.schemas.set(effect.domain, effect.schema)
        return
      case 'opened':
      case 'informed':
      case 'replied':
      case 'groups':
      case 'attaching':
      case 'piece':
      case 'published': {
        const call = this.calls.get(effect.call)
        this.calls.delete(effect.call)
        if (effect.failure !== undefined) return call?.reject(errorOf(effect.failure))
        return call?.resolve(effect)
      }
      default:
        if ('server' in effect) return this.servers.get(effect.server)?.perform(effect)
        if ('member' in effect) return this.members.get(effect.member)?.perform(effect)
        return this.subscriptions.get(effect.subscription)?.perform(effect)
    }
  }

  /** Calls that are still waiting fail with `error`. */
  async closeAll(error: Error): Promise<void> {
    this.closedBy = error
    for (const call of this.calls.values()) call.reject(error)
    this.calls.clear()
    await Promise.allSettled([...this.subscriptions.values()].map((subscription) => subscription.interrupt(error)))
  }

  private start<Reader extends SubscriptionReader | ViewReader | CallbackReader>(
    request: SubscribeRequest,
    readerOf: (id: number) => Reader,
  ): Reader {
    const id = ++this.lastId
    const reader = readerOf(id)
    this.subscriptions.set(id, reader)
    this.driver.input({ type: 'subscribe', subscription: id, ...request })
    return reader
  }

  private ask(inputOf: (call: number) => Input): Promise<Reply> {
    if (this.closedBy !== undefined) return Promise.reject(this.closedBy)
    const answer = Promise.withResolvers<Reply>()
    // Negative, so that they never collide with the publish queue's call ids.
    this.calls.set(--this.lastCall, answer)
    this.driver.input(inputOf(this.lastCall))
    return answer.promise
  }
}

function wayOf({ domain, attachment, piece }: Omit<Fields<'readPiece', 'call'>, 'publisher'>): string | undefined {
  return (piece + 1) * WIRE_LIMITS.pieceBytes > attachment.size ? undefined : pieceCell(domain, attachment, piece).id
}

function given<Result>(result: Result | undefined): Result {
  if (result === undefined) throw new Error('a call got the reply to another kind')
  return result
}
