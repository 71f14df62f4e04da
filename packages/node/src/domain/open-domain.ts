import type { NewEvent } from '@siftcast/multicast'
import {
  admitEvent,
  checkDomainName,
  filterWarnings,
  parseFilter,
  schemaOf,
  type DefinedSchema,
  type Filter,
  type Schema,
} from '@siftcast/schema'
import type { DomainOptions, FetchOptions, PublishOptions, SiftcastEvent, SubscribeOptions } from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import type { BulkDomain, BulkSubscription } from '../api/internal.js'
import { loadSecret } from '../keys/key-source.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'
import type { Session } from '../peer/session.js'
import { abortable } from '../base/waiting.js'
import { DurablePosition } from './durable-position.js'
import type { Batch } from './publisher.js'
import { ALL_HISTORY, replayOf } from './replay.js'
import { Screen } from './screen.js'

const MAX_DURABLE_NAME_CHARS = 256

function checkedSchema(given: Schema | DefinedSchema): Schema {
  // Plain JavaScript may pass anything, and `schemaOf` says what is wrong with it.
  return given instanceof Object && 'text' in given && Array.isArray(given.attributes) ? given : schemaOf(given)
}

export async function openDomain(
  session: Session,
  nameOrSchema: string | Schema | DefinedSchema,
  options: DomainOptions,
): Promise<BulkDomain> {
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
  await session.joining.wait(signal)
  signal?.throwIfAborted()
  session.throwIfStopped()
  await abortable(session.domains.open(name, schema), signal)
  const { counters, warn, config } = session
  const screening = { cipher, validator, counters, warn, validatorTimeoutMs: config.limits.validatorTimeoutMs }
  return new OpenDomain(name, session, cipher, (cipher ?? validator) && new Screen(screening))
}

const named = (schema: Schema): { name: string; schema: Schema } => ({ name: schema.name, schema })

class OpenDomain implements BulkDomain {
  readonly #session: Session
  readonly #cipher: PayloadCipher | undefined
  readonly #screen: Screen | undefined

  // Its fields are hidden from `console.log`, because they lead to keys.
  constructor(
    readonly name: string,
    session: Session,
    cipher: PayloadCipher | undefined,
    screen: Screen | undefined,
  ) {
    this.#session = session
    this.#cipher = cipher
    this.#screen = screen
  }

  get schema(): Schema | undefined {
    return this.#session.domains.schemaOf(this.name)
  }

  /** Not async, so that all the events of a batch share one promise. */
  publish(data: object | string, options?: PublishOptions): Promise<void> {
    try {
      options?.signal?.throwIfAborted()
      this.#throwUnlessOpen()
      const event =
        options?.payload === undefined ? admitEvent(data, this.schema) : this.#withPayload(data, options.payload)
      return abortable(this.#session.publisher.add(this.name, event).acknowledged.promise, options?.signal)
    } catch (error) {
      const { promise, reject } = Promise.withResolvers<never>()
      reject(error)
      return promise
    }
  }

  async publishAdmitted(events: readonly NewEvent[]): Promise<{ subscribers: boolean }> {
    this.#throwUnlessOpen()
    const sealed = events.map((event) =>
      event.payload === undefined ? event : this.#withPayload(event.json, event.payload),
    )
    const batches: Batch[] = []
    for (const event of sealed) {
      const batch = this.#session.publisher.add(this.name, event)
      if (batch !== batches.at(-1)) batches.push(batch)
    }
    await Promise.all(batches.map(({ acknowledged }) => acknowledged.promise))
    return { subscribers: batches.some(({ hadSubscribers }) => hadSubscribers) }
  }

  room(): Promise<void> {
    return this.#session.publisher.room()
  }

  subscribe(filter: string | Filter = '', options: SubscribeOptions = {}): Promise<BulkSubscription> {
    return this.#start(filter, options, false)
  }

  openFetch(
    filter: string | Filter = '',
    { since, latest, onGap, signal }: FetchOptions = {},
  ): Promise<BulkSubscription> {
    return this.#start(filter, { since, latest, onGap, signal }, true)
  }

  /** Each loop over it fetches anew. */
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

  #throwUnlessOpen(): void {
    this.#session.throwIfStopped()
    this.#session.publisher.throwIfFull()
  }

  #withPayload(input: object | string, payload: Uint8Array): NewEvent {
    if (!(payload instanceof Uint8Array))
      throw new UsageError('a payload must be a Uint8Array; encode text with TextEncoder')
    const { json, data } = admitEvent(input, this.schema, payload.length + (this.#cipher?.overheadBytes ?? 0))
    // Copied, so that the caller may reuse its buffer at once.
    return { json, data, payload: this.#cipher?.seal(this.#session.signerId, json, payload) ?? new Uint8Array(payload) }
  }

  async #start(given: string | Filter, options: SubscribeOptions, fetch: boolean): Promise<BulkSubscription> {
    const { onGap, signal } = options
    const filter = given instanceof Object && 'root' in given ? given : parseFilter(given)
    const replay = replayOf(options) ?? (fetch ? ALL_HISTORY : undefined)
    const durable = options.durable === undefined ? undefined : await this.#openPosition(options.durable)
    try {
      signal?.throwIfAborted()
      this.#session.throwIfStopped()
    } catch (error) {
      await durable?.close()
      throw error
    }
    for (const message of filterWarnings(filter, this.schema)) this.#session.warn({ kind: 'filter', message })
    const subscription = this.#session.domains.subscribe(
      { domain: this.name, filter, replay, fetch, durable: durable && { position: durable.position } },
      { isFetch: fetch, durable, onGap, screen: this.#screen, signal: fetch ? signal : undefined },
    )
    try {
      await abortable(subscription.started(), signal)
    } catch (error) {
      await Promise.allSettled([subscription.close()])
      throw error
    }
    return subscription
  }

  async #openPosition(name: string): Promise<DurablePosition> {
    if (typeof name !== 'string' || name === '' || name.length > MAX_DURABLE_NAME_CHARS) {
      throw new UsageError(`a durable name must be text of 1 to ${MAX_DURABLE_NAME_CHARS} characters`)
    }
    return DurablePosition.open(await this.#session.openPositionStore(this.name, name))
  }
}
