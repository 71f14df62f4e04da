import { formatDuration, LIMITS } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'
import { cursorsOf } from '../model/place.js'
import type { Context } from '../runtime/context.js'
import type { DeliveredEvent } from '../runtime/effects.js'
import type { DurablePosition } from './durable-position.js'
import { SeenEvents } from './seen-events.js'

/** At least two million sequence numbers, in a few megabytes. */
const SEEN_WORDS = 131_072
/** What a delivered event costs beside its text, which it holds twice: as JSON and parsed. */
const EVENT_OVERHEAD_BYTES = 128
/** What a lean subscription keeps unread: about two pages. */
const LEAN_BYTES = 1024 * 1024

/** The end of a subscription that faces the application: it lets each event out once, and counts what is waiting. */
export class Outlet {
  queuedBytes = 0
  paused = false
  /** This and the lists are made when needed, since most of very many subscriptions are idle. */
  private seen: SeenEvents | undefined
  private events: DeliveredEvent[] | undefined
  private eventBytes = 0
  private waiting: { items: number; bytes: number }[] | undefined
  /** The gap that the application has yet to consume, if it is the last item. Another like it would tell nothing. */
  private trailingGap: string | undefined

  constructor(
    private readonly context: Context,
    private readonly subscription: number,
    /** An event signed before this is a replay, or comes from a clock that is far off. */
    private readonly earliestMs: number,
    readonly durable: DurablePosition | undefined,
    readonly isLean = false,
  ) {
    if (durable !== undefined) (this.seen = new SeenEvents(SEEN_WORDS)).load(durable.start.seen)
  }

  get maxBytes(): number {
    return Math.min(this.context.settings.maxSubscriptionBytes, this.isLean ? LEAN_BYTES : Infinity)
  }

  put(batch: Batch, events: readonly BatchEvent[] = batch.events): void {
    const { source, expiresMs } = batch
    if (expiresMs !== undefined && expiresMs <= this.context.nowMs) return
    const { first, timeMs } = batch.header
    if (timeMs < this.earliestMs) {
      return this.gap(
        `events were dropped as too old; a clock may be more than ${formatDuration(LIMITS.clockSkewMs)} off`,
      )
    }
    const seen = (this.seen ??= new SeenEvents(SEEN_WORDS))
    const cursorOf = cursorsOf(batch)
    BatchEvent.decodeAhead(events)
    for (const event of events) {
      const sequence = first + event.place
      const verdict = seen.add(source, sequence, timeMs)
      if (verdict === 'unknown') this.gap('events came too late to be told from repeats')
      const delivered = verdict === 'new' ? deliveredOf(batch, event, cursorOf, this.isLean) : undefined
      if (delivered === undefined) continue
      if (this.events === undefined) this.context.defer('deliverEvents', () => this.flush())
      this.events ??= []
      this.events.push(delivered)
      this.eventBytes += EVENT_OVERHEAD_BYTES + 2 * event.size
      this.durable?.noteEvent(source, sequence)
    }
    this.paused ||= this.queuedBytes + this.eventBytes > this.maxBytes
  }

  /** Whether `put` would let the event out. */
  lacks({ source, expiresMs = Infinity, header }: Batch, { place }: BatchEvent): boolean {
    if (expiresMs <= this.context.nowMs || header.timeMs < this.earliestMs) return false
    return this.seen?.lacks(source, header.first + place, header.timeMs) ?? true
  }

  gap(reason: string): void {
    this.flush()
    if (this.trailingGap === reason) return
    this.trailingGap = reason
    this.queue(1, EVENT_OVERHEAD_BYTES)
    this.paused ||= this.queuedBytes > this.maxBytes
    this.durable?.noteGap()
    this.context.counters.gaps++
    this.context.emit({ type: 'gap', subscription: this.subscription, reason })
  }

  /** Returns whether this ends a pause. */
  consume(items: number): boolean {
    this.durable?.consume(items)
    const { waiting = [] } = this
    for (let next = waiting[0]; next !== undefined && items > 0; next = waiting[0]) {
      const taken = Math.min(items, next.items)
      const bytes = Math.round((next.bytes * taken) / next.items)
      items -= taken
      next.items -= taken
      next.bytes -= bytes
      this.queuedBytes -= bytes
      if (next.items === 0) waiting.shift()
    }
    if (waiting.length === 0) this.waiting = this.trailingGap = undefined
    if (!this.paused || 2 * this.queuedBytes > this.maxBytes) return false
    this.paused = false
    return true
  }

  flush(): void {
    const { events, eventBytes } = this
    if (events === undefined) return
    this.events = undefined
    this.eventBytes = 0
    this.trailingGap = undefined
    this.queue(events.length, eventBytes)
    this.context.counters.delivered += events.length
    this.context.emit({ type: 'deliver', subscription: this.subscription, events })
  }

  private queue(items: number, bytes: number): void {
    this.queuedBytes += bytes
    this.waiting ??= []
    this.waiting.push({ items, bytes })
  }
}

/** Undefined if its publisher signed something that is no event. */
export function deliveredOf(
  batch: Batch,
  event: BatchEvent,
  cursorOf = cursorsOf(batch),
  isShared = false,
): DeliveredEvent | undefined {
  const data = isShared ? event.data : event.takeData()
  if (data === undefined) return undefined
  const { publisher, run, first, timeMs, schemaVersion, attachment } = batch.header
  return {
    publisher,
    run,
    sequence: first + event.place,
    timeMs,
    cursor: cursorOf(event.place),
    schemaVersion: schemaVersion || undefined,
    json: event.json,
    data,
    payload: event.copyPayload(),
    expiresMs: batch.expiresMs,
    attachment,
  }
}
