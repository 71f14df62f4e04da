import { platform } from '#platform'
import type { Core, Effect, Input } from '@siftcast/multicast'
import { Clock } from './clock.js'

export type WorldEffect = Exclude<Effect, { type: 'wake' }>

/** Feeds the core one input at a time, and is its clock. */
export class Driver {
  private readonly inputs: Input[] = []
  private readonly clock = new Clock()
  private running = false
  private halted = false
  private isWakeDue = false
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(
    readonly core: Core,
    private readonly perform: (effect: WorldEffect) => void,
  ) {}

  /** An input that arises from an effect waits until all earlier effects are carried out. */
  readonly input = (input: Input): void => {
    if (this.halted) return
    this.inputs.push(input)
    if (this.running) return
    this.running = true
    try {
      for (let next = this.inputs.shift(); next !== undefined; next = this.inputs.shift()) {
        for (const effect of this.core.handle(next, this.clock.now())) {
          if (effect.type === 'wake') this.wakeAt(effect.atMs)
          else this.perform(effect)
        }
      }
    } finally {
      this.running = false
    }
  }

  get nowMs(): number {
    return this.clock.now().monotonicMs
  }

  halt(): void {
    this.halted = true
    this.inputs.length = 0
    clearTimeout(this.timer)
  }

  private wakeAt(atMs: number): void {
    clearTimeout(this.timer)
    if (this.halted) return
    const leftMs = (): number => atMs - this.clock.now().monotonicMs
    if (leftMs() <= 0) return this.wakeAfterTurn()
    // Timers count whole milliseconds, so one may fire just early.
    const wake = (): void => (leftMs() > 0 ? this.wakeAt(atMs) : this.input({ type: 'wake' }))
    this.timer = setTimeout(wake, Math.ceil(leftMs()))
  }

  /** For a wake that is due already, since a timer would take a millisecond at least. */
  private wakeAfterTurn(): void {
    if (this.isWakeDue) return
    this.isWakeDue = true
    platform.afterTurn(() => {
      this.isWakeDue = false
      this.input({ type: 'wake' })
    })
  }
}
