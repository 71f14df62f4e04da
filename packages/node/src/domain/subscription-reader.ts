import { platform } from '#platform'
import type { Effect } from '@siftcast/multicast'
import { raceSignal } from 'race-signal'
import type { AbortOptions, Gap, SiftcastEvent } from '../api/domain.js'
import { GapError, KeyFileError } from '../api/errors.js'
import type { BulkSubscription } from '../api/internal.js'
import { ASYNC_DISPOSE } from '../base/async-dispose.js'
import type { OptionCheck } from '../base/options.js'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import { EventIterator } from './event-iterator.js'
import { eventsOf, type AttachmentOpener } from './events.js'
import { errorOf } from './failure.js'
import { FilterChanges, type FilterReading } from './filter-changes.js'
import { addArrival, Inbox, type Arrival } from './inbox.js'
import type { SavedPosition } from './saved-position.js'
import type { Screen, Verdict } from './screen.js'

/** A position advances even while nothing matches, so it is also saved on a timer. */
const IDLE_SAVE_MS = 5000
/** Limits the rate of saving, because a position grows with the number of publishers. */
const SAVED_BYTES_PER_MS = 1024

export interface SubscriptionInit {
  isFetch: boolean
  durable: SavedPosition | undefined
  screen: Screen | undefined
  onGap: ((gap: Gap) => void) | undefined
  /** Ends the subscription with the signal's reason. */
  signal: AbortSignal | undefined
  checkOptions: OptionCheck
  readFilter: FilterReading
  openAttachment: AttachmentOpener
  onEvents: (events: readonly SiftcastEvent[]) => void
}

/** The application's end of a subscription: it hands out events, and tells the core which were consumed. */
export class SubscriptionReader implements BulkSubscription {
  private readonly inbox = new Inbox()
  private readonly iterator = new EventIterator(this)
  /** Dropped once `started` has its answer, to keep an idle subscription small. */
  private accepted: PromiseWithResolvers<undefined> | undefined = Promise.withResolvers()
  private readonly onAbort: (() => void) | undefined
  private readonly saveTimer: ReturnType<typeof setInterval> | undefined
  /** When the events with a `ttlMs` expire, by their `data`, which a decrypted copy shares. */
  private expiries: WeakMap<object, number> | undefined
  private filterChanges: FilterChanges | undefined
  private screened: Promise<void> | undefined
  private isReportDue = false
  private isSaveDue = false
  private restTimer: ReturnType<typeof setTimeout> | undefined
  private closing: Promise<void> | undefined

  constructor(
    private readonly id: number,
    private readonly driver: Driver,
    private readonly init: SubscriptionInit,
    private readonly onClosed: (id: number) => void,
  ) {
    const { durable, signal } = init
    if (durable !== undefined) this.saveTimer = setInterval(() => this.saveSoon(), IDLE_SAVE_MS)
    signal?.addEventListener('abort', (this.onAbort = () => this.fail(signal.reason)))
    if (this.accepted !== undefined) markHandled(this.accepted.promise)
  }

  get isClosed(): boolean {
    return this.closing !== undefined
  }

  get isCurrent(): boolean {
    return this.inbox.filled !== undefined && this.driver.core.isCurrent(this.id)
  }

  get filled(): Promise<undefined> | undefined {
    return this.inbox.filled
  }

  /** Resolves once it is in force, and a new durable name has its first position on disk. */
  async started(): Promise<void> {
    await this.accepted?.promise
    this.accepted = undefined
    if (!this.isClosed) await this.save()
  }

  perform(effect: Extract<Effect, { subscription: number }>): void {
    if (this.isClosed) return
    switch (effect.type) {
      case 'subscribed':
        return this.accepted?.resolve(undefined)
      case 'deliver': {
        if (this.init.isFetch) this.accepted?.resolve(undefined)
        if (effect.events.length === 0) return
        const events = eventsOf(effect.events, this.init.openAttachment)
        this.init.onEvents(events)
        for (const { data, expiresMs } of effect.events)
          if (expiresMs !== undefined) (this.expiries ??= new WeakMap()).set(data, expiresMs)
        const verdicts = this.init.screen?.judge(events)
        return this.arrive(verdicts?.then((each) => this.arrivalsOf(each)) ?? { type: 'events', events })
      }
      case 'changed':
        return
      case 'filterSet':
        return this.filterChanges?.answer(effect.call, effect.failure)
      case 'gap':
        return this.arrive({ type: 'gap', reason: effect.reason })
      case 'ended': {
        const error = effect.failure && errorOf(effect.failure)
        if (error === undefined) this.accepted?.resolve(undefined)
        else this.accepted?.reject(error)
        this.changes().end(error)
        return this.arrive({ type: 'end', error })
      }
    }
  }

  hasExpired({ data }: SiftcastEvent): boolean {
    const expiresMs = this.expiries?.get(data)
    return expiresMs !== undefined && expiresMs <= this.driver.nowMs
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<SiftcastEvent> {
    return this.iterator
  }

  async read(): Promise<SiftcastEvent[] | undefined> {
    try {
      for (;;) {
        const arrival = await this.inbox.take((event) => this.hasExpired(event))
        switch (arrival.type) {
          case 'events':
            return arrival.events
          case 'withheld':
            this.passOver()
            break
          case 'gap':
            this.init.onGap?.({ reason: arrival.reason })
            this.passOver()
            if (this.init.onGap !== undefined) break
            throw new GapError(`events may have been missed: ${arrival.reason}; give onGap to carry on past a gap`)
          case 'end':
            if (arrival.error !== undefined) throw arrival.error
            await this.close()
            return undefined
        }
      }
    } catch (error) {
      await Promise.allSettled([this.close()])
      throw error
    }
  }

  consumed(events: number): void {
    this.inbox.finishEvents(events)
    this.reportSoon()
  }

  bookmark(): Uint8Array | undefined {
    this.report()
    return this.driver.core.bookmarkOf(this.id)
  }

  async setFilter(filter: string, options: AbortOptions = {}): Promise<void> {
    this.init.checkOptions('setFilter', options)
    const next = this.init.readFilter(filter)
    if (this.isClosed) this.changes().end(undefined)
    return this.changes().request(next, options.signal)
  }

  async close(options: AbortOptions = {}): Promise<void> {
    this.init.checkOptions('close', options)
    const { signal } = options
    const closing = this.end(undefined)
    // If it has closed already, an aborted signal is no failure.
    return signal === undefined ? closing : Promise.race([closing, raceSignal(closing, signal)])
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close()
  }

  /** For a peer that stops. A live subscription just ends; a fetch that was cut short must not look complete. */
  interrupt(error: Error): Promise<void> {
    this.accepted?.reject(error)
    return this.end(this.init.isFetch ? error : undefined)
  }

  /** Made when needed, to keep an idle subscription small. */
  private changes(): FilterChanges {
    return (this.filterChanges ??= new FilterChanges(this.id, this.driver))
  }

  private fail(reason: unknown): void {
    const error = reason instanceof Error ? reason : new Error(String(reason))
    this.accepted?.reject(error)
    markHandled(this.end(error))
  }

  private end(error: Error | undefined): Promise<void> {
    this.inbox.close(error)
    this.filterChanges?.end(error)
    return (this.closing ??= this.leave())
  }

  private async leave(): Promise<void> {
    clearInterval(this.saveTimer)
    clearTimeout(this.restTimer)
    if (this.onAbort !== undefined) this.init.signal?.removeEventListener('abort', this.onAbort)
    this.report()
    const saved = this.save()
    this.driver.input({ type: 'unsubscribe', subscription: this.id })
    try {
      await saved
    } finally {
      await this.init.durable?.close()
      this.onClosed(this.id)
    }
  }

  /** Decryption and validation are asynchronous, so arrivals queue behind them to keep their order. */
  private arrive(arrival: Arrival | Promise<Arrival[]>): void {
    if (this.init.screen === undefined && !(arrival instanceof Promise)) return this.inbox.push(arrival)
    this.screened = Promise.resolve(this.screened).then(async () => {
      for (const each of [await arrival].flat()) this.inbox.push(each)
    })
  }

  private arrivalsOf(verdicts: readonly Verdict[]): Arrival[] {
    const arrivals: Arrival[] = []
    for (const verdict of verdicts) {
      if (verdict === 'undecryptable' && this.init.durable !== undefined) {
        // To go on would move the position past events that the right key could still read.
        const remedy = "use the publisher's key, or subscribe without a key to get past it"
        arrivals.push({
          type: 'end',
          error: new KeyFileError(`the payload key does not open the next event; ${remedy}`),
        })
      } else addArrival(arrivals, typeof verdict === 'string' ? undefined : verdict)
    }
    return arrivals
  }

  private passOver(): void {
    this.inbox.passOver()
    this.reportSoon()
  }

  private reportSoon(): void {
    if (this.isReportDue) return
    this.isReportDue = true
    platform.afterTurn(() => {
      this.isReportDue = false
      if (this.isClosed) return
      this.report()
      if (this.init.durable !== undefined) this.saveSoon()
    })
  }

  /** Tells the core what was consumed. */
  private report(): void {
    const items = this.inbox.report()
    if (items > 0) this.driver.input({ type: 'consumed', subscription: this.id, items })
  }

  private saveSoon(): void {
    this.isSaveDue = this.restTimer !== undefined
    if (this.isSaveDue || this.isClosed) return
    this.save()?.catch((error: unknown) => this.fail(error))
    const restMs = (this.init.durable?.position?.length ?? 0) / SAVED_BYTES_PER_MS
    this.restTimer = setTimeout(() => {
      this.restTimer = undefined
      if (this.isSaveDue) this.saveSoon()
    }, restMs)
  }

  private save(): Promise<void> | undefined {
    return this.init.durable?.save(this.driver.core.positionOf(this.id))
  }
}
