import type { Failure } from '@siftcast/multicast'
import type { Filter } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import { StoppedError } from '../api/errors.js'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import { errorOf } from './failure.js'

/** Parses a filter, and warns of its likely mistakes. */
export type FilterReading = (given: string) => Filter

/** The calls of `setFilter` on one subscription or view that wait for the network. */
export class FilterChanges {
  private readonly waiting = new Map<number, PromiseWithResolvers<undefined>>()
  private lastCall = 0
  private ended: Error | undefined

  constructor(
    private readonly subscription: number,
    private readonly driver: Driver,
  ) {}

  /** A signal ends only the wait, so the filter still comes into force. */
  async request(filter: Filter, signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted()
    if (this.ended !== undefined) throw this.ended
    const answer = Promise.withResolvers<undefined>()
    markHandled(answer.promise)
    this.waiting.set(++this.lastCall, answer)
    this.driver.input({ type: 'setFilter', subscription: this.subscription, filter, call: this.lastCall })
    await raceSignal(answer.promise, signal)
  }

  answer(upTo: number, failure: Failure | undefined): void {
    for (const [call, { resolve, reject }] of this.waiting) {
      if (call > upTo) return
      this.waiting.delete(call)
      if (failure === undefined) resolve(undefined)
      else reject(errorOf(failure))
    }
  }

  end(error: Error | undefined): void {
    this.ended ??= error ?? new StoppedError('it has been closed, so it takes no new filter; start another')
    for (const { reject } of this.waiting.values()) reject(this.ended)
    this.waiting.clear()
  }
}
