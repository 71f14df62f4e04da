import { counted, grouped } from '../base/printable.js'
import { clearTransient, printTransient } from './status-lines.js'

const REDRAW_MS = 250

/** A count of events and their rate, redrawn in place when stderr is a terminal. */
export class Progress {
  count = 0
  readonly #startedMs = performance.now()
  readonly #timer = setInterval(() => this.#draw(), REDRAW_MS).unref()
  #drawnCount = 0

  constructor(private readonly verb: string) {}

  add(events: number): void {
    this.count += events
  }

  /** `sent 1,707 events in 0.4 s (4,268/s)` */
  summary(): string {
    const seconds = (performance.now() - this.#startedMs) / 1000
    return `${this.verb} ${counted(this.count, 'event')} in ${seconds.toFixed(1)} s (${grouped(this.count / seconds)}/s)`
  }

  stop(): void {
    clearInterval(this.#timer)
    clearTransient()
  }

  #draw(): void {
    if (this.count === this.#drawnCount) return
    this.#drawnCount = this.count
    printTransient(this.summary())
  }
}
