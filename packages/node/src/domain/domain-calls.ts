import { WIRE_LIMITS, type NewEvent, type Window } from '@siftcast/multicast'
import { parseFilter, schemaOf, type DefinedSchema, type Filter, type Schema } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type {
  AbortOptions,
  DomainInfo,
  FetchOptions,
  InfoOptions,
  PublishOptions,
  RemoveOptions,
  SiftcastEvent,
  SubscribeOptions,
  ViewOptions,
} from '../api/domain.js'
import { KeyFileError, NotAcknowledgedError, UsageError } from '../api/errors.js'
import type {
  BulkConsumer,
  BulkDomain,
  BulkSubscription,
  BulkView,
  LeanReading,
  PositionReader,
  PositionReading,
  Stream,
  StreamOptions,
} from '../api/internal.js'
import type {
  ConsumeOptions,
  GroupInfo,
  RequestHandler,
  RequestOptions,
  ResetGroupOptions,
  ServeOptions,
  Server,
} from '../api/work.js'
import { resolveCallback, resolveCount, resolveDuration } from '../base/options.js'
import { Advice } from './advice.js'
import { Attachments } from './attachments.js'
import type { DomainContext, DomainParts } from './context.js'
import { DeadLetters } from './dead-letters.js'
import type { Domains } from './domains.js'
import { eventOf } from './events.js'
import { groupNameOf, membershipOf } from './group-options.js'
import { ALL_HISTORY, replayOf, sinceMsOf, windowOf } from './replay.js'
import { SavedPosition } from './saved-position.js'
import type { ViewInit } from './view-reader.js'
import { Writer } from './writer.js'

const MAX_DURABLE_NAME_CHARS = 256
const DEFAULT_REQUEST_TIMEOUT_MS = 10_000
const PENDING_REQUESTS = { byDefault: 1024, most: 65_536 }

export function checkedSchema(given: Schema | DefinedSchema): Schema {
  // Plain JavaScript may pass anything, and `schemaOf` says what is wrong with it.
  return given instanceof Object && 'text' in given && Array.isArray(given.attributes) ? given : schemaOf(given)
}

function filterOf(given: string | Filter): Filter {
  return given instanceof Object && 'root' in given ? given : parseFilter(given)
}

async function whenStarted<Reader extends { started(): Promise<void>; close(): Promise<void> }>(
  reader: Reader,
  signal: AbortSignal | undefined,
): Promise<Reader> {
  try {
    await raceSignal(reader.started(), signal)
  } catch (error) {
    await Promise.allSettled([reader.close()])
    throw error
  }
  return reader
}

type StartOptions = SubscribeOptions & StreamOptions & { lean?: boolean }

/** The calls on an open domain. Its fields are hidden from `console.log`, because they lead to keys. */
export class DomainCalls implements BulkDomain {
  readonly #peer: DomainContext
  readonly #parts: DomainParts
  readonly #advice: Advice
  readonly #attachments: Attachments
  readonly #writer: Writer
  /** A query subscribes and fetches with one filter, which is warned of once. */
  #lastReviewed: Filter | undefined

  constructor(
    readonly name: string,
    parts: DomainParts,
  ) {
    this.#peer = parts.peer
    this.#parts = parts
    this.#advice = new Advice(this, parts.peer.warn)
    this.#attachments = new Attachments(parts.peer, name, parts.cipher)
    this.#writer = new Writer(name, parts, this.#advice, this.#attachments)
  }

  get schema(): Schema | undefined {
    return this.#writer.schema
  }

  get lean(): LeanReading {
    return {
      subscribe: (filter, options) => this.#start(filter, { ...options, lean: true }),
      fetch: (filter, options) => this.#start(filter, { ...options, lean: true }, windowOf(this.name, options)),
      view: (filter, options) => this.#view(filter, options, true),
    }
  }

  publish(data: object | string, options?: PublishOptions): Promise<void> {
    return this.#writer.publish(data, options)
  }

  remove(key: object | string, options?: RemoveOptions): Promise<void> {
    return this.#writer.remove(key, options)
  }

  publishAdmitted(events: readonly NewEvent[]): Promise<{ subscribers: boolean }> {
    return this.#writer.publishAdmitted(events)
  }

  enqueue(event: NewEvent): Promise<void> {
    return this.#writer.enqueue(event)
  }

  enterAdmitted(events: readonly NewEvent[]): Promise<void> {
    return this.#writer.enterAdmitted(events)
  }

  async tryToOpen(timeoutMs: number, { signal }: AbortOptions): Promise<void> {
    await Promise.race([this.#parts.opening.wait(timeoutMs, signal), this.#peer.joining.seemsOffline]).catch(
      (error: unknown) => {
        if (!(error instanceof NotAcknowledgedError)) throw error
      },
    )
  }

  room(): Promise<void> {
    return this.#peer.publishQueue.room()
  }

  async subscribe(
    filter: string | Filter = '',
    options: SubscribeOptions = {},
    onWarning?: (message: string) => void,
  ): Promise<BulkSubscription> {
    this.#peer.config.checkOptions('subscribe', options)
    const { since, latest, durable, onGap, signal } = options
    return this.#start(filter, { since, latest, durable, onGap, onWarning, signal })
  }

  async openFetch(filter: string | Filter = '', options: FetchOptions = {}): Promise<BulkSubscription> {
    this.#peer.config.checkOptions('fetch', options)
    const { since, latest, onGap, signal } = options
    return this.#start(filter, { since, latest, onGap, signal }, windowOf(this.name, options))
  }

  readByPosition(reading: PositionReading): PositionReader {
    this.#peer.throwIfStopped()
    return this.#peer.domains.readByPosition(this.name, reading, this.#attachments.open)
  }

  /** Each loop over the result starts a new fetch. */
  fetch(filter?: string | Filter, options?: FetchOptions): AsyncIterable<SiftcastEvent> {
    return {
      [Symbol.asyncIterator]: () => {
        let iterator: AsyncIterator<SiftcastEvent> | undefined
        let opening: Promise<AsyncIterator<SiftcastEvent>> | undefined
        const open = async (): Promise<AsyncIterator<SiftcastEvent>> =>
          (iterator = (await this.openFetch(filter, options))[Symbol.asyncIterator]())
        return {
          next: () => iterator?.next() ?? (opening ??= open()).then((opened) => opened.next()),
          return: async () => (await (await opening)?.return?.()) ?? { done: true, value: undefined },
        }
      },
    }
  }

  view(given: string | Filter = '', options: ViewOptions = {}): Promise<BulkView> {
    return this.#view(given, options, false)
  }

  async #view(given: string | Filter, options: ViewOptions, lean: boolean): Promise<BulkView> {
    this.#peer.config.checkOptions('view', options)
    const { signal } = options
    const init = this.#readerInit(resolveCallback('onGap', options.onGap))
    const filter = filterOf(given)
    await this.#whenOpen(Infinity, signal)
    return whenStarted(
      this.#peer.domains.view({ domain: this.name, filter: this.#readFilter(filter), lean }, init),
      signal,
    )
  }

  async request<Answer>(data: object | string, options: RequestOptions = {}): Promise<SiftcastEvent<Answer>> {
    this.#peer.config.checkOptions('request', options)
    const { payload, signal, timeoutMs: given = DEFAULT_REQUEST_TIMEOUT_MS } = options
    const timeoutMs = resolveDuration('timeoutMs', given, WIRE_LIMITS.requestTimeoutMs)
    const waitedMs = await this.#parts.opening.timeWait(timeoutMs, signal)
    signal?.throwIfAborted()
    this.#peer.throwIfStopped()
    const event = this.#writer.letterOf(data, payload, this.schema)
    const fields = { domain: this.name, event, timeoutMs: Math.max(1, timeoutMs - waitedMs) }
    return this.#unseal(eventOf(await this.#peer.domains.request(fields, signal))) as SiftcastEvent<Answer>
  }

  async serve(given: string | Filter, handler: RequestHandler, options: ServeOptions = {}): Promise<Server> {
    const { config, domains, warn } = this.#peer
    if (typeof handler !== 'function')
      throw new UsageError("serve() takes a filter and then a function; '' matches all")
    config.checkOptions('serve', options)
    const { signal } = options
    const maxPending = resolveCount(
      'maxPending',
      options.maxPending ?? PENDING_REQUESTS.byDefault,
      PENDING_REQUESTS.most,
    )
    const filter = filterOf(given)
    await this.#whenOpen(Infinity, signal)
    // A schema describes a domain's events, and so its requests, but not the replies.
    const admitReply = (data: object | string, payload: Uint8Array | undefined): NewEvent =>
      this.#writer.letterOf(data, payload, undefined)
    const init = { handler, screen: this.#parts.screen, admitReply, checkOptions: config.checkOptions, warn }
    return whenStarted(domains.serve({ domain: this.name, filter: this.#readFilter(filter), maxPending }, init), signal)
  }

  async consume(given: string | Filter = '', options: Partial<ConsumeOptions> = {}): Promise<BulkConsumer> {
    const { config, domains, warn } = this.#peer
    const { name: domain } = this
    config.checkOptions('consume', options)
    const filter = filterOf(given)
    const { group, terms, maxPending } = membershipOf(domain, options)
    const deadLetters = new DeadLetters({
      domain,
      group,
      cipher: this.#parts.cipher,
      open: this.#parts.openAnother,
      warn,
    })
    const init = {
      ...this.#readerInit(resolveCallback('onGap', options.onGap)),
      deadLetters,
      warn,
      drainTimeoutMs: config.limits.drainTimeoutMs,
    }
    await this.#whenOpen(Infinity, options.signal)
    const fields = { domain, group, terms: { ...terms, filter: this.#readFilter(filter).text }, maxPending }
    return whenStarted(domains.consume(fields, init), options.signal)
  }

  async groups(options: AbortOptions = {}): Promise<GroupInfo[]> {
    this.#peer.config.checkOptions('groups', options)
    return this.#askGroups(undefined, options.signal)
  }

  async resetGroup(group: string, options: Partial<ResetGroupOptions> = {}): Promise<void> {
    this.#peer.config.checkOptions('resetGroup', options)
    if (options.since === undefined)
      throw new UsageError("resetGroup() needs a time to start from, as in { since: '1h' }")
    await this.#askGroups(
      { action: 'reset', group: groupNameOf(group), sinceMs: sinceMsOf(options.since) },
      options.signal,
    )
  }

  async removeGroup(group: string, options: AbortOptions = {}): Promise<void> {
    this.#peer.config.checkOptions('removeGroup', options)
    await this.#askGroups({ action: 'remove', group: groupNameOf(group) }, options.signal)
  }

  async info(options: InfoOptions = {}): Promise<DomainInfo> {
    const { config, domains } = this.#peer
    config.checkOptions('info', options)
    const { signal } = options
    const next = options.next === undefined ? undefined : checkedSchema(options.next)
    if (next !== undefined && next.name !== this.name)
      throw new UsageError(`next is the schema of ${next.name}, not of ${this.name}; change one of the names`)
    await this.#whenOpen(config.limits.acknowledgeTimeoutMs, signal)
    return raceSignal(domains.info(this.name, next), signal)
  }

  readonly #readFilter = (given: string | Filter, onWarning?: (message: string) => void): Filter => {
    const filter = filterOf(given)
    this.#advice.onFilter(filter, onWarning)
    return filter
  }

  #readerInit(onGap: ViewOptions['onGap']): ViewInit {
    const { checkOptions } = this.#peer.config
    const { onEvents } = this.#advice
    return {
      onGap,
      screen: this.#parts.screen,
      checkOptions,
      readFilter: this.#readFilter,
      onEvents,
      openAttachment: this.#attachments.open,
    }
  }

  async #whenOpen(timeoutMs: number, signal: AbortSignal | undefined): Promise<void> {
    await this.#parts.opening.wait(timeoutMs, signal)
    signal?.throwIfAborted()
    this.#peer.throwIfStopped()
  }

  async #askGroups(
    change: Parameters<Domains['askGroups']>[0]['change'],
    signal: AbortSignal | undefined,
  ): Promise<GroupInfo[]> {
    await this.#whenOpen(this.#peer.config.limits.acknowledgeTimeoutMs, signal)
    return raceSignal(this.#peer.domains.askGroups({ domain: this.name, change }), signal)
  }

  #unseal(reply: SiftcastEvent): SiftcastEvent {
    if (this.#parts.cipher === undefined || reply.payload === undefined) return reply
    const payload = this.#parts.cipher.open(reply.publisher, reply.json, reply.payload)
    if (payload !== undefined) return { ...reply, payload }
    throw new KeyFileError(`the payload key does not open the reply from ${reply.publisher}; use the server's key`)
  }

  /** Only a fetch has a `window`. */
  async #start(given: string | Filter, options: StartOptions, window?: Window): Promise<Stream> {
    const fetch = window !== undefined
    const { onGap, onWarning, signal, resume, lean } = options
    const filter = filterOf(given)
    const replay = replayOf(options) ?? (fetch ? ALL_HISTORY : undefined)
    // A subscription is for what is yet to come, so it may as well wait for a network to come.
    await this.#parts.opening.wait(fetch ? this.#peer.config.limits.acknowledgeTimeoutMs : Infinity, signal)
    const durable = options.durable === undefined ? undefined : await this.#openPosition(options.durable)
    try {
      signal?.throwIfAborted()
      this.#peer.throwIfStopped()
    } catch (error) {
      await durable?.close()
      throw error
    }
    if (filter !== this.#lastReviewed) this.#readFilter((this.#lastReviewed = filter), onWarning)
    const kept = durable ? { position: durable.position } : resume && { position: resume.bookmark }
    const subscription = this.#peer.domains.subscribe(
      { domain: this.name, filter, replay, fetch, window, durable: kept, lean },
      { ...this.#readerInit(onGap), isFetch: fetch, durable, signal: fetch ? signal : undefined },
    )
    return whenStarted(subscription, signal)
  }

  async #openPosition(name: string): Promise<SavedPosition> {
    if (typeof name !== 'string' || name === '' || name.length > MAX_DURABLE_NAME_CHARS) {
      throw new UsageError(`a durable name must be text of 1 to ${MAX_DURABLE_NAME_CHARS} characters`)
    }
    return SavedPosition.open(await this.#peer.openPositionStore(this.name, name))
  }
}
