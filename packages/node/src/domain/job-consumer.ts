import type { DeliveredEvent, Effect, Ticket } from '@siftcast/multicast'
import { LIMITS, messageOf, printable } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { AbortOptions, Gap, SiftcastEvent } from '../api/domain.js'
import { GapError, StoppedError } from '../api/errors.js'
import type { BulkConsumer } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import type { Job, RetryOptions } from '../api/work.js'
import { resolveDuration, type OptionCheck } from '../base/options.js'
import { markHandled, resolvesWithin } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import type { DeadLetters } from './dead-letters.js'
import { eventsOf, type AttachmentOpener } from './events.js'
import { errorOf } from './failure.js'
import type { Screen } from './screen.js'
import { WorkHandle } from './work-handle.js'

/** Another member may have the right key, or a validator that accepts the job. */
const WITHHELD_DELAY_MS = 1000
const DEAD_LETTER_DELAY_MS = 30_000
const DONE = { done: true, value: undefined } as const
const NOTED = Promise.resolve()

type Step = IteratorResult<Job, undefined>

export interface ConsumerInit {
  screen: Screen | undefined
  onGap: ((gap: Gap) => void) | undefined
  deadLetters: DeadLetters
  openAttachment: AttachmentOpener
  onEvents: (events: readonly SiftcastEvent[]) => void
  checkOptions: OptionCheck
  warn: (warning: Warning) => void
  drainTimeoutMs: number
}

/** The application's end of a group's member: it asks the core for each job as the loop does. */
export class JobConsumer extends WorkHandle implements BulkConsumer, AsyncIterableIterator<Job> {
  ackTimeoutMs = 0
  readonly #left = Promise.withResolvers<Error | undefined>()
  readonly #takers: PromiseWithResolvers<Step>[] = []
  readonly #passingOn = new Set<Promise<void>>()
  readonly #driver: Driver
  readonly #init: ConsumerInit
  #terms: Parameters<DeadLetters['send']>[1] = { maxAttempts: 0 }
  /** For the loop, if it was not waiting when the member ended. */
  #failure: Error | undefined
  #closing: Promise<void> | undefined
  readonly left: Promise<unknown> = this.#left.promise

  constructor(
    private readonly id: number,
    driver: Driver,
    init: ConsumerInit,
  ) {
    super()
    this.#driver = driver
    this.#init = init
  }

  perform(effect: Extract<Effect, { member: number }>): void {
    switch (effect.type) {
      case 'attending':
        this.#terms = effect.founding
        this.ackTimeoutMs = effect.founding.ackTimeoutMs
        return this.start()
      case 'job':
        return this.#onJob(effect.ticket, this.#eventOf(effect.event))
      case 'jobGap':
        // The application must not run in the middle of the core's effects.
        return queueMicrotask(() => this.#onGap(effect.reason))
      case 'deadLetter': {
        const passing = this.#passOn(effect.ticket, this.#eventOf(effect.event)).finally(() =>
          this.#passingOn.delete(passing),
        )
        return void this.#passingOn.add(passing)
      }
      case 'left': {
        const error = effect.failure && errorOf(effect.failure)
        this.failStart(error ?? new StoppedError('the member was closed'))
        this.#left.resolve(error)
        if (this.#closing !== undefined) return
        this.#closing = NOTED
        return this.#endLoop(error)
      }
    }
  }

  [Symbol.asyncIterator](): this {
    return this
  }

  next(): Promise<Step> {
    const failure = this.#failure
    this.#failure = undefined
    if (this.#closing !== undefined) return failure === undefined ? Promise.resolve(DONE) : Promise.reject(failure)
    const taker = Promise.withResolvers<Step>()
    this.#takers.push(taker)
    this.#take()
    return taker.promise
  }

  async return(): Promise<Step> {
    await this.close()
    return DONE
  }

  stopTaking(): void {
    this.#endLoop(undefined)
    if (this.#closing === undefined) this.#driver.input({ type: 'stopTaking', member: this.id })
  }

  async close(options: AbortOptions = {}): Promise<void> {
    this.#init.checkOptions('close', options)
    this.stopTaking()
    await raceSignal((this.#closing ??= this.#leave()), options.signal)
  }

  async #leave(): Promise<void> {
    const { drainTimeoutMs, warn } = this.#init
    if (this.#passingOn.size > 0) await resolvesWithin(Promise.all(this.#passingOn), drainTimeoutMs)
    this.#driver.input({ type: 'leave', member: this.id })
    if ((await resolvesWithin(this.left, drainTimeoutMs)) && (await this.left) === undefined) return
    warn({
      kind: 'group',
      message: "a group's root did not confirm a member's last acknowledgements, so those jobs may come again",
    })
  }

  #endLoop(error: Error | undefined): void {
    const [first, ...rest] = this.#takers.splice(0)
    if (first === undefined) this.#failure ??= error
    else if (error === undefined) first.resolve(DONE)
    else first.reject(error)
    for (const { resolve } of rest) resolve(DONE)
  }

  #take(): void {
    this.#driver.input({ type: 'take', member: this.id })
  }

  #eventOf(delivered: DeliveredEvent): SiftcastEvent {
    const events = eventsOf([delivered], this.#init.openAttachment)
    this.#init.onEvents(events)
    return events[0] as SiftcastEvent
  }

  #onJob(ticket: Ticket, event: SiftcastEvent): void {
    const { screen } = this.#init
    if (screen === undefined) return this.#handOut(ticket, event)
    void screen.judge([event]).then(([verdict]) => {
      if (typeof verdict === 'object') return this.#handOut(ticket, verdict)
      void this.#settle(ticket, 'failed', WITHHELD_DELAY_MS)
      if (this.#takers.length > 0) this.#take()
    })
  }

  #handOut(ticket: Ticket, event: SiftcastEvent): void {
    const job = Object.assign(event, {
      attempt: ticket.attempt,
      ack: () => this.#settle(ticket, 'done'),
      extend: () => this.#settle(ticket, 'extended'),
      retry: async (options: RetryOptions = {}) => {
        this.#init.checkOptions('retry', options)
        const { delayMs = 0 } = options
        return this.#settle(ticket, 'failed', delayMs === 0 ? 0 : resolveDuration('delayMs', delayMs, LIMITS.ttlMs))
      },
    })
    this.#takers.shift()?.resolve({ done: false, value: job })
  }

  #settle(ticket: Ticket, outcome: 'done' | 'failed' | 'extended', delayMs?: number): Promise<void> {
    this.#driver.input({ type: 'settle', member: this.id, ticket, outcome, delayMs })
    return NOTED
  }

  #onGap(reason: string): void {
    const { onGap } = this.#init
    try {
      if (onGap === undefined)
        throw new GapError(`jobs may have been missed: ${reason}; give onGap to carry on past a gap`)
      onGap({ reason })
      this.#take()
    } catch (error) {
      this.#endLoop(error as Error)
      markHandled(this.close())
    }
  }

  async #passOn(ticket: Ticket, sealed: SiftcastEvent): Promise<void> {
    try {
      await this.#init.deadLetters.send(sealed, this.#terms)
      await this.#settle(ticket, 'done')
    } catch (error) {
      const message = `the job ${sealed.id} could not go to the dead letters, and will be tried again: ${messageOf(error)}`
      this.#init.warn({ kind: 'deadLetter', message: printable(message) })
      await this.#settle(ticket, 'failed', DEAD_LETTER_DELAY_MS)
    }
  }
}
