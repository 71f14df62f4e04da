import delay from 'delay'

const STEPS_PER_SECOND = 100
/** Lost time is made up only this far, so that a quiet spell in the input is not followed by a burst. */
const MAX_ARREARS_MS = 100

/** Spreads events evenly at a given rate. */
export class Pace {
  /** How many events go at once. */
  readonly step: number
  readonly #msPerEvent: number
  #dueMs: number | undefined

  constructor(eventsPerSecond: number) {
    this.step = Math.ceil(eventsPerSecond / STEPS_PER_SECOND)
    this.#msPerEvent = 1000 / eventsPerSecond
  }

  /** Waits until it is the turn of this many more events. */
  async turn(events: number, signal: AbortSignal): Promise<void> {
    const nowMs = performance.now()
    const dueMs = Math.max(this.#dueMs ?? nowMs, nowMs - MAX_ARREARS_MS)
    this.#dueMs = dueMs + events * this.#msPerEvent
    if (dueMs > nowMs) await delay(dueMs - nowMs, { signal })
  }
}
