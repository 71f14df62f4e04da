import type { Effect } from '@siftcast/multicast'
import type { Filter } from '@siftcast/schema'
import { StoppedError } from '../api/errors.js'
import type { PositionReader, PositionReading } from '../api/internal.js'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import { eventsOf, type AttachmentOpener } from './events.js'
import { errorOf } from './failure.js'
import { FilterChanges } from './filter-changes.js'

type ReaderEffect = Extract<Effect, { subscription: number }>

/** Hands each delivery whole to a callback, so that there is a bookmark between any two of them. */
export class CallbackReader implements PositionReader {
  private readonly accepted = Promise.withResolvers<undefined>()
  private readonly filterChanges: FilterChanges
  private readonly effects: ReaderEffect[] = []
  private lastPosition: Uint8Array | undefined
  isClosed = false

  constructor(
    private readonly id: number,
    private readonly driver: Driver,
    private readonly reading: PositionReading & { openAttachment: AttachmentOpener },
    private readonly onClosed: (id: number) => void,
  ) {
    this.lastPosition = reading.from
    this.filterChanges = new FilterChanges(id, driver)
    markHandled(this.accepted.promise)
  }

  get isCurrent(): boolean {
    return this.effects.length === 0 && this.driver.core.isCurrent(this.id)
  }

  started(): Promise<void> {
    return this.accepted.promise
  }

  position(): Uint8Array {
    this.notePosition()
    if (this.lastPosition === undefined) throw new StoppedError('the subscription has not begun')
    return this.lastPosition
  }

  setFilter(filter: Filter): Promise<void> {
    return this.filterChanges.request(filter, undefined)
  }

  /** The callbacks run outside the core's effects, where an input takes effect at once. */
  perform(effect: ReaderEffect): void {
    if (this.effects.push(effect) === 1) queueMicrotask(() => this.handOver())
  }

  close(): void {
    this.end(new StoppedError('the subscription has been closed'))
  }

  interrupt(error: Error): Promise<void> {
    if (this.end(error)) this.reading.onFailure(error)
    return Promise.resolve()
  }

  private handOver(): void {
    // The list grows as the core hears what was consumed.
    for (const effect of this.effects) if (!this.isClosed) this.apply(effect)
    this.effects.length = 0
  }

  private apply(effect: ReaderEffect): void {
    switch (effect.type) {
      case 'subscribed':
        return this.accepted.resolve(undefined)
      case 'deliver': {
        const { events } = effect
        const offsetMs = performance.now() - this.driver.nowMs
        this.reading.onEvents(eventsOf(events, this.reading.openAttachment), (index) => {
          const expiresMs = events[index]?.expiresMs
          return expiresMs === undefined ? undefined : expiresMs + offsetMs
        })
        return this.consume(events.length)
      }
      case 'gap':
        this.reading.onGap(effect.reason)
        return this.consume(1)
      case 'filterSet':
        return this.filterChanges.answer(effect.call, effect.failure)
      case 'ended':
        return void this.interrupt(effect.failure ? errorOf(effect.failure) : new StoppedError('the peer has stopped'))
      case 'changed':
        return
    }
  }

  private notePosition(): void {
    if (!this.isClosed) this.lastPosition = this.driver.core.bookmarkOf(this.id) ?? this.lastPosition
  }

  private consume(items: number): void {
    if (!this.isClosed) this.driver.input({ type: 'consumed', subscription: this.id, items })
  }

  /** Says whether it was still open. */
  private end(error: Error): boolean {
    if (this.isClosed) return false
    this.notePosition()
    this.isClosed = true
    this.accepted.reject(error)
    this.filterChanges.end(error)
    this.driver.input({ type: 'unsubscribe', subscription: this.id })
    this.onClosed(this.id)
    return true
  }
}
