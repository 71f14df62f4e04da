import { domainsOf, filterForDomain, filterToReview, filterWarnings, parseQuery } from '@siftcast/schema'
import type { JsonObject, ParsedQuery } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { AbortOptions } from '../api/domain.js'
import type { BulkQuery } from '../api/internal.js'
import type { QueryOptions } from '../api/query.js'
import { ASYNC_DISPOSE } from '../base/async-dispose.js'
import { resolveCallback } from '../base/options.js'
import { allFinished, markHandled } from '../base/waiting.js'
import type { DomainContext } from '../domain/context.js'
import { openDomain } from '../domain/open-domain.js'
import { EventTimes } from './event-times.js'
import { Input } from './input.js'
import { Run } from './run.js'
import { checkGroupsEnd, spanOf } from './span.js'

/** The application's end of a query. It starts at once, and closes its inputs however it ends. */
export class RunningQuery implements BulkQuery {
  readonly ready: Promise<void>
  readonly #peer: DomainContext
  readonly #times: EventTimes
  /** Its reason is what the loop throws, unless the query was merely closed. */
  readonly #ending = new AbortController()
  readonly #closed = new DOMException('the query was closed', 'AbortError')
  readonly #batches = this.#read()
  readonly #objects = this.#parse()
  #run: Run | undefined
  #closing: Promise<void> | undefined

  constructor(peer: DomainContext, query: string | ParsedQuery, options: QueryOptions) {
    this.#peer = peer
    this.#times = new EventTimes(peer.warn)
    this.ready = this.#start(query, options)
    this.ready.catch((error: unknown) => this.#end(error))
  }

  batches(): AsyncIterable<string[]> {
    return this.#batches
  }

  [Symbol.asyncIterator](): AsyncIterator<JsonObject> {
    return {
      next: () => this.#objects.next(),
      // A generator would return only after its next result.
      return: () => this.close().then(() => ({ done: true, value: undefined })),
    }
  }

  async close(options: AbortOptions = {}): Promise<void> {
    this.#peer.config.checkOptions('close', options)
    const closing = this.#end(this.#closed)
    return Promise.race([closing, raceSignal(closing, options.signal)])
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close()
  }

  async #start(given: string | ParsedQuery, options: QueryOptions): Promise<void> {
    const peer = this.#peer
    peer.config.checkOptions('query', options)
    const query = given instanceof Object && 'sources' in given ? given : parseQuery(given)
    const span = spanOf(options)
    checkGroupsEnd(query, span)
    const onGap = resolveCallback('onGap', options.onGap)
    const { signal } = this.#ending
    options.signal?.throwIfAborted()
    const abort = (): void => markHandled(this.#end(options.signal?.reason))
    options.signal?.addEventListener('abort', abort)
    signal.addEventListener('abort', () => options.signal?.removeEventListener('abort', abort))

    const run = (this.#run = new Run({
      query,
      span,
      times: this.#times,
      maxBytes: peer.config.limits.maxQueryBytes,
      signal,
    }))
    const open = async (name: string): Promise<void> => {
      const filter = filterForDomain(query, name)
      const input = new Input(await openDomain(peer, name, { signal }), span, { onGap, signal })
      run.inputs.push(input)
      if (run.isLive) await input.subscribe(filter, run.onNews)
      await input.fetch(filter)
      // The domain has warned of what is in the filter.
      const known = filterWarnings(filter, input.domain.schema)
      for (const message of filterWarnings(filterToReview(query, name, span.time), input.domain.schema))
        if (!known.includes(message)) peer.warn({ kind: 'filter', message })
    }
    await allFinished(domainsOf(query).map(open))
    signal.throwIfAborted()
  }

  async *#read(): AsyncGenerator<string[]> {
    try {
      await this.ready
      this.#ending.signal.throwIfAborted()
      if (this.#run !== undefined) yield* this.#run.results()
    } catch (error) {
      this.#ending.abort(error)
      if (this.#ending.signal.reason !== this.#closed) throw this.#ending.signal.reason
    } finally {
      await this.#end(this.#closed)
    }
  }

  async *#parse(): AsyncGenerator<JsonObject> {
    for await (const results of this.#batches) {
      for (const json of results) if (!this.#ending.signal.aborted) yield JSON.parse(json) as JsonObject
    }
  }

  #end(reason: unknown): Promise<void> {
    this.#ending.abort(reason)
    return (this.#closing ??= this.#release())
  }

  async #release(): Promise<void> {
    await Promise.allSettled([this.ready])
    await Promise.allSettled(this.#run?.inputs.map((input) => input.close()) ?? [])
    this.#run = undefined
    this.#times.report({ isLast: true })
  }
}
