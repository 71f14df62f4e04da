import { formatDuration, printable } from '@siftcast/schema'
import type { DomainOptions, SiftcastEvent } from '../api/domain.js'
import type { NodeCounters } from '../api/internal.js'
import type { Warning } from '../api/peer.js'
import { resolvesWithin } from '../base/waiting.js'
import type { PayloadCipher } from '../keys/payload-cipher.js'

/** However many events are withheld, each kind of warning comes at most this often. */
const WARNING_SPACING_MS = 10_000

export type Verdict = SiftcastEvent | 'rejected' | 'undecryptable'

export interface ScreenInit {
  cipher: PayloadCipher | undefined
  validator: DomainOptions['validator']
  validatorTimeoutMs: number
  counters: NodeCounters
  warn: (warning: Warning) => void
}

/** Decrypts and validates events on their way to the application. */
export class Screen {
  private readonly quietUntilMs = new Map<Warning['kind'], number>()

  constructor(private readonly init: ScreenInit) {}

  /** A verdict for each event, in order. The events are validated side by side, so many that hang cost one timeout. */
  async judge(events: readonly SiftcastEvent[]): Promise<Verdict[]> {
    const { validator, validatorTimeoutMs, counters } = this.init
    const opened = events.map((event) => this.decrypt(event))
    if (validator === undefined) return opened

    const accepted = new Set<SiftcastEvent>()
    let unanswered = 0
    const validations = opened.map(async (event) => {
      if (typeof event === 'string') return
      unanswered++
      try {
        // Plain JavaScript may give anything, and only `true` lets an event through.
        const answer: unknown = await validator(event)
        if (answer === true) accepted.add(event)
      } catch (error) {
        const cause = error instanceof Error ? error.message : typeof error
        this.warn('validator', `the validator threw, so an event was not delivered: ${cause}`)
      }
      unanswered--
    })
    // Most validators answer within a microtask, and then no timeout need be set up.
    await Promise.resolve()
    if (unanswered > 0 && !(await resolvesWithin(Promise.all(validations), validatorTimeoutMs))) {
      this.warn(
        'validator',
        `the validator took over ${formatDuration(validatorTimeoutMs)}, so an event was not delivered`,
      )
    }
    return opened.map((event) => {
      if (typeof event === 'string' || accepted.has(event)) return event
      counters.rejected++
      return 'rejected'
    })
  }

  private decrypt(event: SiftcastEvent): Verdict {
    const { cipher, counters } = this.init
    if (cipher === undefined || event.payload === undefined) return event
    const payload = cipher.open(event.publisher, event.json, event.payload)
    if (payload !== undefined) return { ...event, payload }
    counters.undecryptable++
    this.warn(
      'payloadKey',
      `the payload key does not open an event from ${event.publisher}, so it was not delivered; use the publisher's key`,
    )
    return 'undecryptable'
  }

  private warn(kind: Warning['kind'], message: string): void {
    if (performance.now() < (this.quietUntilMs.get(kind) ?? 0)) return
    this.quietUntilMs.set(kind, performance.now() + WARNING_SPACING_MS)
    this.init.warn({ kind, message: printable(message) })
  }
}
