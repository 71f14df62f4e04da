import { isRemoval, type NewEvent, type Window } from '@siftcast/multicast'
import {
  admitEvent,
  checkDomainName,
  messageOf,
  obtain,
  parseFilter,
  schemaOf,
  type DefinedSchema,
  type Filter,
  type Schema,
} from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type {
  AbortOptions,
  DomainInfo,
  DomainOptions,
  FetchOptions,
  InfoOptions,
  PublishOptions,
  RemoveOptions,
  SiftcastEvent,
  SubscribeOptions,
  ViewOptions,
} from '../api/domain.js'
import { NotAcknowledgedError, SchemaConflictError, StoppedError, UsageError } from '../api/errors.js'
import type {
  BulkDomain,
  BulkSubscription,
  BulkView,
  LeanReading,
  NodeCounters,
  PositionReader,
  PositionReading,
  Stream,
  StreamOptions,
} from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import type { AllLimits } from '../base/limits.js'
import { resolveCallback, resolveSwitch, resolveTtl, type OptionCheck } from '../base/options.js'
import { loadSecret } from '../keys/key-source.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'
import type { Store } from '../store/store.js'
import { Advice } from './advice.js'
import type { Domains } from './domains.js'
import { Opening } from './opening.js'
import type { Batch, PublishQueue } from './publish-queue.js'
import { admitRemoval, draftRemoval, readmitRemoval } from './removal.js'
import { ALL_HISTORY, replayOf, windowOf } from './replay.js'
import { SavedPosition } from './saved-position.js'
import { Screen } from './screen.js'

const MAX_DURABLE_NAME_CHARS = 256

export interface OutboxEntry {
  domain: string
  /** The text of the schema that the application gave. */
  schema: string | undefined
  events: readonly NewEvent[]
  /** Their payloads are encrypted. */
  isSealed: boolean
}

/** What an open domain needs of its running peer. */
export interface DomainContext {
  readonly signerId: string
  readonly config: { limits: AllLimits; waitsForNetwork: boolean; checkOptions: OptionCheck }
  readonly counters: NodeCounters
  readonly joining: { wait: (signal: AbortSignal | undefined) => Promise<void>; seemsOffline: Promise<undefined> }
  readonly domains: Domains
  readonly publishQueue: PublishQueue
  readonly warn: (warning: Warning) => void
  throwIfStopped(): void
  outbox(): { add: (entry: OutboxEntry) => Promise<void> }
  openPositionStore(domain: string, durable: string): Promise<Store>
}

function checkedSchema(given: Schema | DefinedSchema): Schema {
  // Plain JavaScript may pass anything, and `schemaOf` says what is wrong with it.
  return given instanceof Object && 'text' in given && Array.isArray(given.attributes) ? given : schemaOf(given)
}

export async function openDomain(
  peer: DomainContext,
  nameOrSchema: string | Schema | DefinedSchema,
  options: DomainOptions,
): Promise<BulkDomain> {
  peer.config.checkOptions('domain', options)
  const { payloadKey, validator, signal } = options
  const { name, schema } =
    typeof nameOrSchema === 'string' ? { name: nameOrSchema, schema: undefined } : named(checkedSchema(nameOrSchema))
  checkDomainName(name)
  if (validator !== undefined && typeof validator !== 'function') throw new UsageError('validator must be a function')
  let cipher: PayloadCipher | undefined
  if (payloadKey !== undefined) {
    const secret = await loadSecret('payload', payloadKey)
    cipher = new (await import('../keys/payload-cipher.js')).PayloadCipher(secret, name)
  }
  const { counters, warn, config } = peer
  if (config.waitsForNetwork) await peer.joining.wait(signal)
  signal?.throwIfAborted()
  peer.throwIfStopped()
  const opening = config.waitsForNetwork ? new Opening(peer.domains.open(name, schema)) : openLater(peer, name, schema)
  if (config.waitsForNetwork) await opening.wait(Infinity, signal)
  const screening = { cipher, validator, counters, warn, validatorTimeoutMs: config.limits.validatorTimeoutMs }
  const screen = (cipher ?? validator) && new Screen(screening)
  return new OpenDomain(name, { peer, cipher, screen, opening, brought: schema })
}

/** Calls for the same domain share an opening, so that what is published through any of them keeps its order. */
function openLater(peer: DomainContext, name: string, schema: Schema | undefined): Opening {
  const key = `${name}\n${schema?.text ?? ''}`
  return obtain(peer.domains.lateOpenings, key, () => {
    const opened = openWhenJoined(peer, name, schema)
    opened.catch((error: unknown) => {
      peer.domains.lateOpenings.delete(key)
      if (error instanceof StoppedError) return
      const kind = error instanceof SchemaConflictError ? 'schemaConflict' : 'refused'
      peer.warn({ kind, message: `${name} could not be opened, so its calls fail: ${messageOf(error)}` })
    })
    return new Opening(opened)
  })
}

/** Nobody waits for this, so it outlasts a network that is lost again. */
async function openWhenJoined(peer: DomainContext, name: string, schema: Schema | undefined): Promise<void> {
  await peer.joining.wait(undefined)
  for (;;) {
    try {
      return await peer.domains.open(name, schema)
    } catch (error) {
      if (!(error instanceof NotAcknowledgedError)) throw error
    }
  }
}

const named = (schema: Schema): { name: string; schema: Schema } => ({ name: schema.name, schema })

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

interface OpenDomainParts {
  peer: DomainContext
  cipher: PayloadCipher | undefined
  screen: Screen | undefined
  opening: Opening
  /** The schema that the application gave. */
  brought: Schema | undefined
}

class OpenDomain implements BulkDomain {
  readonly #peer: DomainContext
  readonly #cipher: PayloadCipher | undefined
  readonly #screen: Screen | undefined
  readonly #opening: Opening
  readonly #brought: Schema | undefined
  /** A query subscribes and fetches with one filter, which is warned of once. */
  #lastReviewed: Filter | undefined
  readonly #advice: Advice

  // Its fields are hidden from `console.log`, because they lead to keys.
  constructor(
    readonly name: string,
    { peer, cipher, screen, opening, brought }: OpenDomainParts,
  ) {
    this.#peer = peer
    this.#cipher = cipher
    this.#screen = screen
    this.#opening = opening
    this.#brought = brought
    this.#advice = new Advice(this, peer.warn)
  }

  get schema(): Schema | undefined {
    return (this.#opening.isPending ? this.#brought : undefined) ?? this.#peer.domains.schemaOf(this.name)
  }

  get lean(): LeanReading {
    return {
      subscribe: (filter, options) => this.#start(filter, { ...options, lean: true }),
      fetch: (filter, options) => this.#start(filter, { ...options, lean: true }, windowOf(this.name, options)),
      view: (filter, options) => this.#view(filter, options, true),
    }
  }

  /** Not async, so that all the events of a batch share one promise. */
  publish(data: object | string, options?: PublishOptions): Promise<void> {
    try {
      const toOutbox = this.#checkWrite('publish', options)
      const event = this.#admit(data, options?.payload, resolveTtl(options?.ttlMs))
      if (typeof data !== 'string') this.#advice.onWritten(data, event.json)
      this.#advice.onPublished([event])
      return this.#write(event, toOutbox, options?.signal)
    } catch (error) {
      const { promise, reject } = Promise.withResolvers<never>()
      reject(error)
      return promise
    }
  }

  async remove(key: object | string, options?: RemoveOptions): Promise<void> {
    const toOutbox = this.#checkWrite('remove', options)
    const isKnown = this.schema !== undefined || !this.#opening.isPending
    return this.#write(
      isKnown ? admitRemoval(this.name, key, this.schema) : draftRemoval(key),
      toOutbox,
      options?.signal,
    )
  }

  async publishAdmitted(events: readonly NewEvent[]): Promise<{ subscribers: boolean }> {
    this.#throwUnlessOpen(false)
    const batches: Batch[] = []
    for (const event of this.#withPayloadsAdmitted(events)) {
      const batch = this.#enqueue(event)
      if (batch !== batches.at(-1)) batches.push(batch)
    }
    await Promise.all(batches.map(({ acknowledged }) => acknowledged.promise))
    return { subscribers: batches.some(({ hadSubscribers }) => hadSubscribers) }
  }

  enqueue(event: NewEvent): Promise<void> {
    this.#throwUnlessOpen(false)
    return this.#enqueue(event).acknowledged.promise
  }

  async enterAdmitted(events: readonly NewEvent[]): Promise<void> {
    this.#throwUnlessOpen(true)
    await this.#enter(this.#withPayloadsAdmitted(events))
  }

  async tryToOpen(timeoutMs: number, { signal }: AbortOptions): Promise<void> {
    await Promise.race([this.#opening.wait(timeoutMs, signal), this.#peer.joining.seemsOffline]).catch(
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
    return this.#peer.domains.readByPosition(this.name, reading)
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
    const { checkOptions } = this.#peer.config
    checkOptions('view', options)
    const { signal } = options
    const onGap = resolveCallback('onGap', options.onGap)
    const filter = filterOf(given)
    await this.#opening.wait(Infinity, signal)
    signal?.throwIfAborted()
    this.#peer.throwIfStopped()
    const init = {
      onGap,
      screen: this.#screen,
      checkOptions,
      readFilter: this.#readFilter,
      onEvents: this.#advice.onEvents,
    }
    return whenStarted(
      this.#peer.domains.view({ domain: this.name, filter: this.#readFilter(filter), lean }, init),
      signal,
    )
  }

  async info(options: InfoOptions = {}): Promise<DomainInfo> {
    const { config, domains } = this.#peer
    config.checkOptions('info', options)
    const { signal } = options
    const next = options.next === undefined ? undefined : checkedSchema(options.next)
    if (next !== undefined && next.name !== this.name)
      throw new UsageError(`next is the schema of ${next.name}, not of ${this.name}; change one of the names`)
    await this.#opening.wait(config.limits.acknowledgeTimeoutMs, signal)
    signal?.throwIfAborted()
    this.#peer.throwIfStopped()
    return raceSignal(domains.info(this.name, next), signal)
  }

  readonly #readFilter = (given: string | Filter, onWarning?: (message: string) => void): Filter => {
    const filter = filterOf(given)
    this.#advice.onFilter(filter, onWarning)
    return filter
  }

  /** Says whether the write goes to the outbox. */
  #checkWrite(call: 'publish' | 'remove', options: RemoveOptions | undefined): boolean {
    if (options !== undefined) this.#peer.config.checkOptions(call, options)
    options?.signal?.throwIfAborted()
    const toOutbox = resolveSwitch('outbox', options?.outbox, false)
    this.#throwUnlessOpen(toOutbox)
    return toOutbox
  }

  #write(event: NewEvent, toOutbox: boolean, signal: AbortSignal | undefined): Promise<void> {
    return raceSignal(toOutbox ? this.#enter([event]) : this.#enqueue(event).acknowledged.promise, signal)
  }

  #throwUnlessOpen(toOutbox: boolean): void {
    this.#peer.throwIfStopped()
    this.#opening.throwIfFailed()
    if (!toOutbox) this.#peer.publishQueue.throwIfFull()
  }

  #withPayloadsAdmitted(events: readonly NewEvent[]): NewEvent[] {
    this.#advice.onPublished(events)
    return events.map((event) => (event.payload === undefined ? event : this.#readmit(event)))
  }

  #enter(admitted: readonly NewEvent[]): Promise<void> {
    const events = admitted.map((event) => this.#seal(event))
    const isSealed = this.#cipher !== undefined
    return this.#peer.outbox().add({ domain: this.name, schema: this.#brought?.text, events, isSealed })
  }

  #enqueue(event: NewEvent): Batch {
    const { publishQueue } = this.#peer
    if (!this.#opening.isPending) return publishQueue.add(this.name, this.#seal(event))
    return publishQueue.hold(this.name, event, this.#opening, () => this.#seal(this.#readmit(event)))
  }

  #readmit(event: NewEvent): NewEvent {
    const { json, payload, ttlMs } = event
    return isRemoval(event) ? readmitRemoval(this.name, event, this.schema) : this.#admit(json, payload, ttlMs)
  }

  #admit(input: object | string, payload: Uint8Array | undefined, ttlMs: number | undefined): NewEvent {
    if (payload === undefined) {
      const event = admitEvent(input, this.schema)
      return ttlMs === undefined ? event : { ...event, ttlMs }
    }
    if (!(payload instanceof Uint8Array))
      throw new UsageError('a payload must be a Uint8Array; encode text with TextEncoder')
    const { json, data } = admitEvent(input, this.schema, payload.length + (this.#cipher?.overheadBytes ?? 0))
    // Copied, so that the caller may reuse its buffer at once.
    return { json, data, payload: new Uint8Array(payload), ttlMs }
  }

  #seal(event: NewEvent): NewEvent {
    if (this.#cipher === undefined || event.payload === undefined) return event
    return { ...event, payload: this.#cipher.seal(this.#peer.signerId, event.json, event.payload) }
  }

  /** Only a fetch has a `window`. */
  async #start(given: string | Filter, options: StartOptions, window?: Window): Promise<Stream> {
    const fetch = window !== undefined
    const { onGap, onWarning, signal, resume, lean } = options
    const filter = filterOf(given)
    const replay = replayOf(options) ?? (fetch ? ALL_HISTORY : undefined)
    // A subscription is for what is yet to come, so it may as well wait for a network to come.
    await this.#opening.wait(fetch ? this.#peer.config.limits.acknowledgeTimeoutMs : Infinity, signal)
    const durable = options.durable === undefined ? undefined : await this.#openPosition(options.durable)
    try {
      signal?.throwIfAborted()
      this.#peer.throwIfStopped()
    } catch (error) {
      await durable?.close()
      throw error
    }
    const readFilter = this.#readFilter
    if (filter !== this.#lastReviewed) readFilter((this.#lastReviewed = filter), onWarning)
    const { checkOptions } = this.#peer.config
    const kept = durable ? { position: durable.position } : resume && { position: resume.bookmark }
    const subscription = this.#peer.domains.subscribe(
      { domain: this.name, filter, replay, fetch, window, durable: kept, lean },
      {
        isFetch: fetch,
        durable,
        onGap,
        screen: this.#screen,
        signal: fetch ? signal : undefined,
        checkOptions,
        readFilter,
        onEvents: this.#advice.onEvents,
      },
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
