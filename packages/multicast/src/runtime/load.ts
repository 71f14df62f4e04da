import type { Settings } from '../base/settings.js'
import { copiesIn, type Message } from '../wire/messages.js'

/** Long enough that one burst moves nothing, and short enough to follow a change within seconds. */
const WINDOW_HEARTBEATS = 4
/** What the wire's fields hold. */
const MAX_STATED = 2 ** 32 - 1

/** How many copies of events this peer has lately sent and received, against its capacity. */
export class Load {
  /** The mean over the last few heartbeats. */
  copiesPerSecond = 0
  private copies = 0
  private readonly readings: { atMs: number; copies: number }[] = []

  constructor(private readonly settings: Pick<Settings, 'maxCopiesPerSecond' | 'heartbeatMs'>) {}

  /** As other peers are told it. */
  get capacity(): number {
    return Math.min(MAX_STATED, Math.ceil(this.settings.maxCopiesPerSecond))
  }

  /** What a heartbeat says: nothing, for an idle peer. */
  get stated(): number | undefined {
    return this.copiesPerSecond < 1 ? undefined : Math.min(MAX_STATED, Math.round(this.copiesPerSecond))
  }

  /** Above 1, the peer is over its capacity. */
  get share(): number {
    return this.copiesPerSecond / this.settings.maxCopiesPerSecond
  }

  /** A message that is sent or received. */
  count(message: Message): void {
    this.copies += copiesIn(message)
  }

  tick(nowMs: number): void {
    const { readings, copies } = this
    const now = { atMs: nowMs, copies }
    const oldest = (readings.length < WINDOW_HEARTBEATS ? readings[0] : readings.shift()) ?? now
    readings.push(now)
    const windowMs = Math.max(nowMs - oldest.atMs, WINDOW_HEARTBEATS * this.settings.heartbeatMs)
    this.copiesPerSecond = (1000 * (copies - oldest.copies)) / windowMs
  }
}
