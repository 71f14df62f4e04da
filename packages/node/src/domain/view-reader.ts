import type { Effect, ValueChange } from '@siftcast/multicast'
import type { AbortOptions, Gap, SiftcastEvent, ViewChange } from '../api/domain.js'
import { GapError } from '../api/errors.js'
import type { BulkView } from '../api/internal.js'
import { ASYNC_DISPOSE } from '../base/async-dispose.js'
import type { OptionCheck } from '../base/options.js'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import { eventsOf, type AttachmentOpener } from './events.js'
import { errorOf } from './failure.js'
import { FilterChanges, type FilterReading } from './filter-changes.js'
import { NetChanges } from './net-changes.js'
import type { Screen, Verdict } from './screen.js'

const MAX_CHANGES_PER_READ = 1024

type ViewEffect = Extract<Effect, { subscription: number }>

export interface ViewInit {
  screen: Screen | undefined
  onGap: ((gap: Gap) => void) | undefined
  checkOptions: OptionCheck
  readFilter: FilterReading
  openAttachment: AttachmentOpener
  onEvents: (events: readonly SiftcastEvent[]) => void
}

/** The application's end of a view. */
export class ViewReader implements BulkView {
  private readonly changes = new NetChanges()
  private readonly filterChanges: FilterChanges
  private readonly accepted = Promise.withResolvers<undefined>()
  private news: PromiseWithResolvers<undefined> | undefined
  private screened: Promise<void> | undefined
  private isClosed = false
  private failure: Error | undefined

  constructor(
    private readonly id: number,
    private readonly driver: Driver,
    private readonly init: ViewInit,
    private readonly onClosed: (id: number) => void,
  ) {
    this.filterChanges = new FilterChanges(id, driver)
    markHandled(this.accepted.promise)
  }

  started(): Promise<void> {
    return this.accepted.promise
  }

  values(): SiftcastEvent[] {
    if (this.failure !== undefined) throw this.failure
    return [...this.changes.values.values()]
  }

  async setFilter(filter: string, options: AbortOptions = {}): Promise<void> {
    this.init.checkOptions('setFilter', options)
    return this.filterChanges.request(this.init.readFilter(filter), options.signal)
  }

  /** Decryption and validation are asynchronous, so all effects queue behind them to keep their order. */
  perform(effect: ViewEffect): void {
    const { screen } = this.init
    const events =
      effect.type === 'changed'
        ? eventsOf(
            effect.changes.flatMap(({ event }) => event ?? []),
            this.init.openAttachment,
          )
        : []
    if (events.length > 0) this.init.onEvents(events)
    if (screen === undefined) return this.apply(effect, events)
    const verdicts = screen.judge(events)
    this.screened = Promise.resolve(this.screened).then(async () => this.apply(effect, await verdicts))
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<ViewChange, void, undefined> {
    try {
      for (let change = await this.next(); change !== undefined; change = await this.next()) yield change
    } finally {
      this.end(undefined)
    }
  }

  async read(): Promise<ViewChange[] | undefined> {
    const changes: ViewChange[] = []
    for (let change = await this.next(); change !== undefined; change = this.changes.take())
      if (changes.push(change) === MAX_CHANGES_PER_READ) break
    return changes.length > 0 ? changes : undefined
  }

  close(options: AbortOptions = {}): Promise<void> {
    this.init.checkOptions('close', options)
    this.end(undefined)
    return Promise.resolve()
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close()
  }

  /** For a peer that stops. The loop just ends. */
  interrupt(error: Error): Promise<void> {
    this.accepted.reject(error)
    this.filterChanges.end(error)
    return this.close()
  }

  private async next(): Promise<ViewChange | undefined> {
    while (!this.isClosed) {
      const change = this.changes.take()
      if (change !== undefined) return change
      await (this.news ??= Promise.withResolvers()).promise
    }
    if (this.failure !== undefined) throw this.failure
    return undefined
  }

  private apply(effect: ViewEffect, verdicts: readonly Verdict[]): void {
    if (this.isClosed) return
    switch (effect.type) {
      case 'subscribed':
        return this.accepted.resolve(undefined)
      case 'changed':
        return this.change(effect.changes, verdicts)
      case 'filterSet':
        return this.filterChanges.answer(effect.call, effect.failure)
      case 'gap':
        return this.onGap(effect.reason)
      case 'ended':
        return this.end(effect.failure && errorOf(effect.failure))
      case 'deliver':
        return
    }
  }

  /** A key whose latest value is withheld has none, as in a fetch of the latest values. */
  private change(changes: readonly ValueChange[], verdicts: readonly Verdict[]): void {
    let judged = 0
    for (const { key, event } of changes) {
      const verdict = event && verdicts[judged++]
      this.changes.set(key, typeof verdict === 'string' ? undefined : verdict)
    }
    this.wake()
  }

  private onGap(reason: string): void {
    const { onGap } = this.init
    this.driver.input({ type: 'consumed', subscription: this.id, items: 1 })
    if (onGap === undefined)
      return this.end(new GapError(`values may be missing: ${reason}; give onGap to carry on past a gap`))
    // The application's code must not run, or throw, in the middle of the core's effects.
    Promise.resolve({ reason })
      .then(onGap)
      .catch((error: unknown) => this.end(error instanceof Error ? error : new Error(String(error))))
  }

  private end(failure: Error | undefined): void {
    if (this.isClosed) return
    this.isClosed = true
    this.failure = failure
    if (failure !== undefined) this.accepted.reject(failure)
    this.filterChanges.end(failure)
    this.driver.input({ type: 'unsubscribe', subscription: this.id })
    this.onClosed(this.id)
    this.wake()
  }

  private wake(): void {
    this.news?.resolve(undefined)
    this.news = undefined
  }
}
