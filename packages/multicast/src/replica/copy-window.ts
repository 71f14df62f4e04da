import type { Context } from '../runtime/context.js'

const WINDOW_BYTES = 4 * 1024 * 1024
/** Beyond the window, for logs that have little under way, so that they need not wait for a busy one. */
const RESERVE_BYTES = 1024 * 1024
const QUIET_BYTES = 64 * 1024
const BURST_BYTES = 2 * 1024 * 1024
/** Beside live events, a backlog rests this many times as long as it worked. That leaves them two thirds of the time. */
const REST_FACTOR = 2
const MAX_REST_MS = 1000

export interface Sender {
  readonly bytesInFlight: number
  push: () => void
}

/** Bounds the unconfirmed copies on one link, for all logs together. */
export class CopyWindow {
  protected bytes = 0
  /** Those that found the window full, in turn. */
  private readonly waiting = new Set<Sender>()

  /** If not, the sender is pushed when it may be. */
  admits(sender: Sender): boolean {
    if (this.hasRoom(sender)) return true
    this.waiting.add(sender)
    return false
  }

  take(bytes: number): void {
    this.bytes += bytes
  }

  free(bytes: number): void {
    this.bytes -= bytes
    for (const sender of [...this.waiting]) {
      if (!this.hasRoom()) return
      this.waiting.delete(sender)
      sender.push()
    }
  }

  forget(sender: Sender): void {
    this.waiting.delete(sender)
  }

  protected hasRoom(sender?: Sender): boolean {
    const isQuiet = sender !== undefined && sender.bytesInFlight < QUIET_BYTES
    return this.bytes < WINDOW_BYTES + (isQuiet ? RESERVE_BYTES : 0)
  }
}

/** For old history on its way to a new holder. While this peer also passes events on, it goes in bursts. */
export class BacklogWindow extends CopyWindow {
  private burst = { bytes: 0, startedMs: 0 }
  private isResting = false
  private live = { events: 0, seenMs: -Infinity }

  constructor(private readonly context: Context) {
    super()
  }

  override take(bytes: number): void {
    if (this.burst.bytes === 0 || !this.isBesideLive()) this.burst = { bytes: 0, startedMs: this.context.nowMs }
    this.burst.bytes += bytes
    super.take(bytes)
  }

  override free(bytes: number): void {
    const { context, burst } = this
    if (bytes === this.bytes && burst.bytes >= BURST_BYTES) {
      burst.bytes = 0
      this.isResting = true
      context.after('resumeBacklog', Math.min(REST_FACTOR * (context.nowMs - burst.startedMs), MAX_REST_MS), () => {
        this.isResting = false
        super.free(0)
      })
    }
    super.free(bytes)
  }

  protected override hasRoom(): boolean {
    return !this.isResting && Math.max(this.bytes, this.burst.bytes) < BURST_BYTES
  }

  private isBesideLive(): boolean {
    const { counters, nowMs, settings } = this.context
    const events = counters.copiesToRoot + counters.copiesDown + counters.delivered + counters.published
    if (events !== this.live.events) this.live = { events, seenMs: nowMs }
    return nowMs - this.live.seenMs < settings.heartbeatMs
  }
}
