import type { Effect, NewEvent } from '@siftcast/multicast'
import { admitEvent, messageOf } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import type { AbortOptions, SiftcastEvent } from '../api/domain.js'
import { TimeoutError } from '../api/errors.js'
import type { Warning } from '../api/peer.js'
import type { Reply, RequestHandler, Server } from '../api/work.js'
import type { OptionCheck } from '../base/options.js'
import { markHandled } from '../base/waiting.js'
import type { Driver } from '../driver/driver.js'
import { eventOf } from './events.js'
import { errorOf } from './failure.js'
import type { Screen } from './screen.js'
import { WorkHandle } from './work-handle.js'

const MAX_MESSAGE_CHARS = 512
const WITHHELD = {
  rejected: 'its validator rejected the request',
  undecryptable: 'its payload key does not open the request',
}

export interface ServerInit {
  handler: RequestHandler
  screen: Screen | undefined
  /** Checks a reply against the limits, and encrypts its payload. */
  admitReply: (data: object | string, payload: Uint8Array | undefined) => NewEvent
  checkOptions: OptionCheck
  warn: (warning: Warning) => void
}

/** The application's end of a server: it runs the handler on each request, and hands the core the reply. */
export class RequestServer extends WorkHandle implements Server {
  readonly #ended = Promise.withResolvers<undefined>()
  /** The requests that are neither answered nor overdue. */
  readonly #inHand = new Set<AbortController>()
  readonly #init: ServerInit
  readonly #driver: Driver
  #state: 'starting' | 'serving' | 'closing' = 'starting'
  readonly closed: Promise<void> = this.#ended.promise

  constructor(
    private readonly id: number,
    driver: Driver,
    init: ServerInit,
  ) {
    super()
    this.#driver = driver
    this.#init = init
    markHandled(this.closed)
  }

  perform(effect: Extract<Effect, { server: number }>): void {
    switch (effect.type) {
      case 'serving':
        if (this.#state === 'starting') this.#state = 'serving'
        return this.start()
      case 'requested':
        return void this.#answer(effect)
      case 'serverEnded': {
        const error = errorOf(effect.failure)
        if (this.#state === 'serving')
          this.#init.warn({ kind: 'refused', message: `a server has ended: ${error.message}` })
        this.#state = 'closing'
        this.failStart(error)
        return this.#ended.reject(error)
      }
    }
  }

  async close(options: AbortOptions = {}): Promise<void> {
    this.#init.checkOptions('close', options)
    this.#state = 'closing'
    this.#driver.input({ type: 'unserve', server: this.id })
    if (this.#inHand.size === 0) return this.#ended.resolve(undefined)
    try {
      await raceSignal(Promise.allSettled([this.closed]), options.signal)
    } catch (error) {
      for (const request of this.#inHand) this.#release(request, error)
      throw error
    }
  }

  async #answer({ request, event, timeoutMs }: Extract<Effect, { type: 'requested' }>): Promise<void> {
    const controller = new AbortController()
    this.#inHand.add(controller)
    const timer = setTimeout(() => this.#release(controller, new TimeoutError('the request is overdue')), timeoutMs)
    controller.signal.addEventListener('abort', () => clearTimeout(timer))
    const outcome = await this.#run(eventOf(event), { signal: controller.signal, payload: undefined }).then(
      (reply) => ({ event: reply, failed: false }),
      (error: unknown) => ({ event: failureEventOf(error), failed: true }),
    )
    clearTimeout(timer)
    this.#driver.input({ type: 'respond', request, ...outcome })
    this.#release(controller)
  }

  async #run(sealed: SiftcastEvent, reply: Reply): Promise<NewEvent> {
    const { screen, handler, admitReply } = this.#init
    // The wait also keeps the handler from running in the middle of the core's effects.
    const [event = sealed] = (await screen?.judge([sealed])) ?? []
    if (typeof event === 'string') throw new Error(WITHHELD[event])
    // Plain JavaScript may give anything, and the check says what is wrong with it.
    const data = (await handler(event, reply)) as object | string | undefined
    return admitReply(data === undefined ? {} : data, reply.payload)
  }

  #release(request: AbortController, reason?: unknown): void {
    if (reason !== undefined) request.abort(reason)
    this.#inHand.delete(request)
    if (this.#state === 'closing' && this.#inHand.size === 0) this.#ended.resolve(undefined)
  }
}

function failureEventOf(error: unknown): NewEvent {
  try {
    return admitEvent({ message: messageOf(error).slice(0, MAX_MESSAGE_CHARS) }, undefined)
  } catch {
    // A handler may throw anything, even a part of the request.
    return admitEvent({ message: 'its handler threw a value that has no text' }, undefined)
  }
}
