import { Rate } from '../base/rate.js'
import type { Settings } from '../base/settings.js'
import { copiesIn, type Message } from '../wire/messages.js'

/** A root splits its cell well before it is full, since that takes seconds. */
const HOT_SHARE = 0.6
/** What the wire's fields hold. */
const MAX_STATED = 2 ** 32 - 1

/** How many copies of events this peer has lately sent and received, against its capacity. */
export class Load {
  private readonly copies: Rate

  constructor(private readonly settings: Pick<Settings, 'maxCopiesPerSecond' | 'heartbeatMs'>) {
    this.copies = new Rate(settings.heartbeatMs)
  }

  get copiesPerSecond(): number {
    return this.copies.perSecond
  }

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
    this.copies.add(copiesIn(message))
  }

  /** Whether it is short of room, and so many copies a second are much of the cause. */
  isHotFrom(copiesPerSecond: number): boolean {
    return this.share >= HOT_SHARE && 2 * copiesPerSecond >= HOT_SHARE * this.settings.maxCopiesPerSecond
  }

  tick(nowMs: number): void {
    this.copies.tick(nowMs)
  }
}
