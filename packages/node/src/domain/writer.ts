import { isRemoval, type NewEvent } from '@siftcast/multicast'
import { admitEvent, type Schema } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { AttachmentSource, PublishOptions, RemoveOptions } from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import { resolveSwitch, resolveTtl } from '../base/options.js'
import type { Advice } from './advice.js'
import type { Attachments } from './attachments.js'
import type { DomainContext, DomainParts } from './context.js'
import type { Batch } from './publish-queue.js'
import { admitRemoval, draftRemoval, readmitRemoval } from './removal.js'

/** Checks and encrypts what the application writes to one domain, and hands it to the queue or the outbox. */
export class Writer {
  readonly #peer: DomainContext
  readonly #parts: DomainParts
  readonly #advice: Advice
  readonly #attachments: Attachments

  constructor(
    private readonly name: string,
    parts: DomainParts,
    advice: Advice,
    attachments: Attachments,
  ) {
    this.#peer = parts.peer
    this.#parts = parts
    this.#advice = advice
    this.#attachments = attachments
  }

  get schema(): Schema | undefined {
    return (this.#parts.opening.isPending ? this.#parts.brought : undefined) ?? this.#peer.domains.schemaOf(this.name)
  }

  /** Not async, so that all the events of a batch share one promise. */
  publish(data: object | string, options?: PublishOptions): Promise<void> {
    try {
      const toOutbox = this.#checkWrite('publish', options)
      const event = this.#admit(data, options?.payload, resolveTtl(options?.ttlMs))
      if (typeof data !== 'string') this.#advice.onWritten(data, event.json)
      this.#advice.onPublished([event])
      if (options?.attachment === undefined) return this.#write(event, toOutbox, options?.signal)
      if (toOutbox) throw new UsageError('the outbox takes no attachment; publish it once there is a network')
      return raceSignal(this.#writeWith(options.attachment, event, options.signal), options.signal)
    } catch (error) {
      const { promise, reject } = Promise.withResolvers<never>()
      reject(error)
      return promise
    }
  }

  async remove(key: object | string, options?: RemoveOptions): Promise<void> {
    const toOutbox = this.#checkWrite('remove', options)
    const isKnown = this.schema !== undefined || !this.#parts.opening.isPending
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

  /** A request or, with no schema, a reply. */
  letterOf(data: object | string, payload: Uint8Array | undefined, schema: Schema | undefined): NewEvent {
    return this.#seal(this.#admitUnder(schema, data, payload, undefined))
  }

  async #writeWith(source: AttachmentSource, draft: NewEvent, signal: AbortSignal | undefined): Promise<void> {
    await this.#parts.opening.wait(this.#peer.config.limits.acknowledgeTimeoutMs, signal)
    const event = this.#readmit(draft)
    const attachment = await this.#attachments.upload(source, event, signal)
    signal?.throwIfAborted()
    this.#peer.throwIfStopped()
    await this.#enqueue({ ...event, attachment }).acknowledged.promise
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
    this.#parts.opening.throwIfFailed()
    if (!toOutbox) this.#peer.publishQueue.throwIfFull()
  }

  #withPayloadsAdmitted(events: readonly NewEvent[]): NewEvent[] {
    this.#advice.onPublished(events)
    return events.map((event) => (event.payload === undefined ? event : this.#readmit(event)))
  }

  #enter(admitted: readonly NewEvent[]): Promise<void> {
    const events = admitted.map((event) => this.#seal(event))
    const isSealed = this.#parts.cipher !== undefined
    return this.#peer.outbox().add({ domain: this.name, schema: this.#parts.brought?.text, events, isSealed })
  }

  #enqueue(event: NewEvent): Batch {
    const { publishQueue } = this.#peer
    if (!this.#parts.opening.isPending) return publishQueue.add(this.name, this.#seal(event))
    return publishQueue.hold(this.name, event, this.#parts.opening, () => this.#seal(this.#readmit(event)))
  }

  #readmit(event: NewEvent): NewEvent {
    const { json, payload, ttlMs } = event
    return isRemoval(event) ? readmitRemoval(this.name, event, this.schema) : this.#admit(json, payload, ttlMs)
  }

  #admit(input: object | string, payload: Uint8Array | undefined, ttlMs: number | undefined): NewEvent {
    return this.#admitUnder(this.schema, input, payload, ttlMs)
  }

  #admitUnder(
    schema: Schema | undefined,
    input: object | string,
    payload: Uint8Array | undefined,
    ttlMs: number | undefined,
  ): NewEvent {
    if (payload === undefined) {
      const event = admitEvent(input, schema)
      return ttlMs === undefined ? event : { ...event, ttlMs }
    }
    if (!(payload instanceof Uint8Array))
      throw new UsageError('a payload must be a Uint8Array; encode text with TextEncoder')
    const { json, data } = admitEvent(input, schema, payload.length + (this.#parts.cipher?.overheadBytes ?? 0))
    // Copied, so that the caller may reuse its buffer at once.
    return { json, data, payload: new Uint8Array(payload), ttlMs }
  }

  #seal(event: NewEvent): NewEvent {
    if (this.#parts.cipher === undefined || event.payload === undefined) return event
    return { ...event, payload: this.#parts.cipher.seal(this.#peer.signerId, event.json, event.payload) }
  }
}
