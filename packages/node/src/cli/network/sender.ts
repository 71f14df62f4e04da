import { admitEvent, LIMITS, SiftcastError, type Schema } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import { NotAcknowledgedError } from '../../api/errors.js'
import type { BulkDomain } from '../../api/internal.js'
import { codeOf, messageOf } from '../../base/input-errors.js'
import type { InputEvent } from '../../input/read-events.js'
import { counted } from '../../base/printable.js'
import { reportBadRow } from '../input-options.js'
import { Progress } from '../progress.js'
import { noteNoAudience } from '../status-lines.js'
import { Pace } from './pace.js'

/** The most events that are published between two waits for room, so that the peer's queue never overflows. */
const MAX_STEP_EVENTS = 1024

/** Whether the event might pass the size limit once its payload is encrypted. A UTF-16 unit takes up to three bytes. */
const isNearLimit = ({ json, payload }: InputEvent): boolean =>
  payload !== undefined && 3 * json.length + payload.length > LIMITS.eventBytes / 2

export interface SenderInit {
  readonly payload: Uint8Array | undefined
  readonly rate: number | undefined
  readonly ttlMs: number | undefined
  readonly outbox: boolean
  readonly signal: AbortSignal
}

/** Publishes events as fast as the network and `--rate` allow, and keeps account of their acknowledgements. */
export class Sender {
  readonly progress: Progress
  /** The schema that events are to be read with. */
  readonly schema: Schema | undefined
  /** Aborts at an interruption, or with the first failure to publish. */
  readonly signal: AbortSignal
  readonly #domain: BulkDomain
  readonly #payload: Uint8Array | undefined
  readonly #ttlMs: number | undefined
  readonly #pace: Pace | undefined
  readonly #toOutbox: boolean
  readonly #step: number
  readonly #failure = new AbortController()
  readonly #unacknowledged = new Set<Promise<void>>()

  constructor(domain: BulkDomain, { payload, rate, ttlMs, outbox, signal }: SenderInit) {
    this.progress = new Progress(outbox ? 'queued' : 'sent')
    this.#toOutbox = outbox
    this.schema = domain.schema
    this.signal = AbortSignal.any([signal, this.#failure.signal])
    this.#domain = domain
    this.#payload = payload
    this.#ttlMs = ttlMs
    this.#pace = rate === undefined ? undefined : new Pace(rate)
    // With a payload, events go one by one: one that it makes too large must not fail a whole batch.
    this.#step = payload === undefined ? Math.min(this.#pace?.step ?? Infinity, MAX_STEP_EVENTS) : 1
  }

  /** The end of a pipeline. Resolves once every event is acknowledged. */
  async sendAll(batches: AsyncIterable<readonly InputEvent[]>): Promise<void> {
    for await (const events of batches) await this.#send(events)
    await raceSignal(Promise.all(this.#unacknowledged), this.signal)
    this.signal.throwIfAborted()
  }

  async #send(events: readonly InputEvent[]): Promise<void> {
    const size = events.some(isNearLimit) ? 1 : this.#step
    for (let start = 0; start < events.length; start += size) {
      const step = events.slice(start, start + size)
      await this.#pace?.turn(step.length, this.signal)
      await raceSignal(this.#domain.room(), this.signal)
      this.signal.throwIfAborted()
      const publishing = this.#publish(this.#admitted(step)).finally(() => this.#unacknowledged.delete(publishing))
      this.#unacknowledged.add(publishing)
      // One step at a time, so that nothing enters after events for which there was no room.
      if (this.#toOutbox) await publishing
    }
  }

  /** A new schema may have been announced while the input was being read with the old one. */
  #admitted(events: InputEvent[]): InputEvent[] {
    const { schema } = this.#domain
    if (schema?.text === this.schema?.text) return events
    return events.flatMap((event) => {
      try {
        return { ...event, ...admitEvent(event.json, schema) }
      } catch (error) {
        reportBadRow({ line: event.line, reason: messageOf(error) })
        return []
      }
    })
  }

  async #publish(events: readonly InputEvent[]): Promise<void> {
    const [first] = events
    if (first === undefined) return
    const payload = this.#payload
    const ttlMs = this.#ttlMs
    try {
      const loaded = payload ? [{ ...first, payload }] : events
      const outgoing = ttlMs === undefined ? loaded : loaded.map((event) => ({ ...event, ttlMs }))
      if (this.#toOutbox) await this.#domain.enterAdmitted(outgoing)
      else if (!(await this.#domain.publishAdmitted(outgoing)).subscribers) this.#noteNoAudience()
      this.progress.add(events.length)
    } catch (error) {
      if (codeOf(error) === 'ERR_EVENT') reportBadRow({ line: first.line, reason: messageOf(error) })
      else this.#failure.abort(this.#withAccount(error))
    }
  }

  #noteNoAudience(): void {
    const { name, schema } = this.#domain
    if (this.progress.count > 0 || schema?.history !== undefined) return
    noteNoAudience(name)
  }

  #withAccount(error: unknown): unknown {
    const { count } = this.progress
    if (count === 0 || !(error instanceof SiftcastError)) return error
    if (!this.#toOutbox && !(error instanceof NotAcknowledgedError)) return error
    const account = counted(count, this.#toOutbox ? 'queued event' : 'acknowledged event')
    return new SiftcastError(`after ${account}, ${error.message}`, error.code, { cause: error })
  }
}
