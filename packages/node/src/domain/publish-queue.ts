import { platform } from '#platform'
import { areAlike, WIRE_LIMITS, type Effect, type Input, type NewEvent } from '@siftcast/multicast'
import { formatBytes } from '@siftcast/schema'
import { NotAcknowledgedError, QueueFullError } from '../api/errors.js'
import type { AllLimits } from '../base/limits.js'
import { markHandled, resolvesWithin } from '../base/waiting.js'
import { errorOf } from './failure.js'
import type { Opening } from './opening.js'

const WINDOW_BYTES = 4 * 1024 * 1024
/** With this many in flight, further events gather into fewer, larger batches. */
const WINDOW_BATCHES = 64
/** Room beyond the window, so that one domain's bulk holds up no other's events. Each may take half of it. */
const RESERVE_SHARE = 0.5
/** About what a waiting event costs in memory beyond its text. */
export const EVENT_OVERHEAD_BYTES = 128

/** Events that are signed, and acknowledged, together. */
export interface Batch {
  readonly domain: string
  /** Emptied when they are signed, so that they are not kept until the acknowledgement. */
  readonly events: NewEvent[]
  count: number
  readonly acknowledged: PromiseWithResolvers<void>
  bytes: number
  hadSubscribers: boolean
}

const weightOf = (batch: Batch): number => batch.bytes + batch.count * EVENT_OVERHEAD_BYTES

export const sizeOf = ({ json, payload }: Pick<NewEvent, 'json' | 'payload'>): number =>
  platform.utf8Length(json) + (payload?.length ?? 0)

function emptyBatch(domain: string): Batch {
  return { domain, events: [], count: 0, acknowledged: Promise.withResolvers(), bytes: 0, hadSubscribers: false }
}

/** Groups the events of one turn of the event loop into batches, and keeps a window of them in flight. */
export class PublishQueue {
  isOffline = true
  /** Single events that wait for their domain to open. */
  private readonly held = new Set<Batch>()
  private readonly waiting: Batch[] = []
  /** Each domain's last waiting batch, while it takes more events. */
  private readonly gathering = new Map<string, Batch>()
  private readonly inFlight = new Map<number, Batch>()
  private waitingBytes = 0
  private inFlightBytes = 0
  private heldBytes = 0
  private lastCall = 0
  private isSendDue = false
  private progress: PromiseWithResolvers<undefined> | undefined
  /** Counted only while draining. */
  private failedEvents: number | undefined

  constructor(
    private readonly input: (input: Input) => void,
    private readonly limits: AllLimits,
  ) {}

  get queuedBytes(): number {
    return this.heldBytes + this.waitingBytes + this.inFlightBytes
  }

  throwIfFull(): void {
    const name = this.isOffline ? 'maxOfflineBytes' : 'maxQueuedBytes'
    if (this.queuedBytes < this.limits[name]) return
    const remedy = this.isOffline
      ? 'the peer is offline; publish again once it is online'
      : 'await earlier publishes first'
    throw new QueueFullError(
      `the queue of unacknowledged events is at its limit of ${formatBytes(this.limits[name])} (${name}): ${remedy}`,
    )
  }

  /** Gives the batch that the event joined. */
  add(domain: string, event: NewEvent): Batch {
    let batch = this.gathering.get(domain)
    if (batch === undefined || !areAlike(event, batch.events[0] ?? event)) batch = this.beginBatch(domain)
    const bytes = sizeOf(event)
    batch.events.push(event)
    batch.bytes += bytes
    this.waitingBytes += bytes + EVENT_OVERHEAD_BYTES
    if (++batch.count >= WIRE_LIMITS.batchEvents || batch.bytes >= WIRE_LIMITS.batchBytes) this.gathering.delete(domain)
    return batch
  }

  /** Keeps an event until its domain is open. `readmit` then checks it against the schema that turned out to stand. */
  hold(domain: string, event: NewEvent, opening: Opening, readmit: () => NewEvent): Batch {
    const batch = { ...emptyBatch(domain), count: 1, bytes: sizeOf(event) }
    const { promise, resolve, reject } = batch.acknowledged
    this.held.add(batch)
    this.heldBytes += weightOf(batch)
    opening.whenOpen(this.limits.acknowledgeTimeoutMs, (failure) => {
      if (!this.held.delete(batch)) return
      this.heldBytes -= weightOf(batch)
      this.sendSoon()
      if (failure !== undefined) return this.fail(batch, failure)
      try {
        this.add(domain, readmit()).acknowledged.promise.then(resolve, (error: unknown) => {
          if (this.failedEvents !== undefined) markHandled(promise)
          reject(error)
        })
      } catch (error) {
        this.fail(batch, error)
      }
    })
    return batch
  }

  settle({ call, subscribers, failure }: Extract<Effect, { type: 'published' }>): void {
    const batch = this.inFlight.get(call)
    if (batch === undefined) return
    this.inFlight.delete(call)
    this.inFlightBytes -= weightOf(batch)
    batch.hadSubscribers = subscribers
    if (failure === undefined) batch.acknowledged.resolve()
    else this.fail(batch, errorOf(failure))
    this.sendSoon()
  }

  async room(): Promise<void> {
    while (this.waitingBytes >= WINDOW_BYTES) await this.nextProgress()
  }

  /** Waits for as long as acknowledgements keep coming, then fails the rest. Gives the number of events that failed. */
  async drain(signal: AbortSignal): Promise<number> {
    this.failedEvents = 0
    let isMoving = true
    while (isMoving && this.queuedBytes > 0) {
      isMoving = await resolvesWithin(this.nextProgress(), this.limits.drainTimeoutMs, signal).catch(() => false)
    }
    const error = new NotAcknowledgedError('the peer stopped before the event was acknowledged; publish it again')
    for (const batch of [...this.inFlight.values(), ...this.waiting.splice(0), ...this.held]) this.fail(batch, error)
    this.held.clear()
    this.inFlight.clear()
    this.gathering.clear()
    this.heldBytes = this.waitingBytes = this.inFlightBytes = 0
    this.progress?.resolve(undefined)
    return this.failedEvents
  }

  private beginBatch(domain: string): Batch {
    const batch = emptyBatch(domain)
    // An idle queue sends in a microtask, so that a lone event does not wait for the end of the turn.
    const isIdle = this.queuedBytes === 0 && !this.isSendDue
    this.waiting.push(batch)
    this.gathering.set(domain, batch)
    if (isIdle) queueMicrotask(() => this.send())
    this.sendSoon()
    return batch
  }

  private fail(batch: Batch, error: unknown): void {
    if (this.failedEvents !== undefined) {
      // `stop` reports these, so an unhandled rejection must not end the process first.
      this.failedEvents += batch.count
      markHandled(batch.acknowledged.promise)
    }
    batch.acknowledged.reject(error)
  }

  private nextProgress(): Promise<undefined> {
    return (this.progress ??= Promise.withResolvers()).promise
  }

  private sendSoon(): void {
    if (this.isSendDue) return
    this.isSendDue = true
    platform.afterTurn(() => {
      this.isSendDue = false
      this.send()
      this.progress?.resolve(undefined)
      this.progress = undefined
    })
  }

  /** The oldest waiting batch or, with the window full, that of a domain which has little in flight. */
  private takeNext(): Batch | undefined {
    const hasRoom = (share: number): boolean =>
      this.inFlightBytes < share * WINDOW_BYTES && this.inFlight.size < share * WINDOW_BATCHES
    if (hasRoom(1)) return this.waiting.shift()
    if (!hasRoom(1 + RESERVE_SHARE)) return undefined
    const shares = new Map<string, number>()
    for (const batch of this.inFlight.values()) {
      const share = Math.max(weightOf(batch) / WINDOW_BYTES, 1 / WINDOW_BATCHES)
      shares.set(batch.domain, (shares.get(batch.domain) ?? 0) + share)
    }
    const place = this.waiting.findIndex(({ domain }) => (shares.get(domain) ?? 0) < RESERVE_SHARE / 2)
    return place === -1 ? undefined : this.waiting.splice(place, 1)[0]
  }

  private send(): void {
    while (this.waiting.length > 0) {
      const batch = this.takeNext()
      if (batch === undefined) return
      if (this.gathering.get(batch.domain) === batch) this.gathering.delete(batch.domain)
      this.waitingBytes -= weightOf(batch)
      this.inFlightBytes += weightOf(batch)
      this.inFlight.set(++this.lastCall, batch)
      this.input({ type: 'publish', call: this.lastCall, domain: batch.domain, events: batch.events.splice(0) })
    }
  }
}
