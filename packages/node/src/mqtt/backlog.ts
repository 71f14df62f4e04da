import { MQTT_LIMITS } from './limits.js'
import type { Message } from './message.js'

/** What one client's place in a queue costs. */
const ENTRY_BYTES = 80
/** It is relieved down to this share of its limit, so that the next message does not begin the search anew. */
const RELIEVED_SHARE = 0.75

export interface Waiter {
  /** What it waits for, whether or not others do too. */
  waitingBytes: number
  /** Lets go of all that it waits for. It will read that from the network again. */
  shed(): void
}

/** The one bound on the messages that wait for all clients. */
export class Backlog {
  private bytes = 0
  private readonly waiters = new Set<Waiter>()

  get roomBytes(): number {
    return MQTT_LIMITS.backlogBytes - this.bytes
  }

  hold(waiter: Waiter, message: Message): void {
    if (waiter.waitingBytes === 0) this.waiters.add(waiter)
    waiter.waitingBytes += ENTRY_BYTES + message.weight
    this.bytes += ENTRY_BYTES + (message.holders++ === 0 ? message.weight : 0)
  }

  release(waiter: Waiter, message: Message): void {
    waiter.waitingBytes -= ENTRY_BYTES + message.weight
    this.bytes -= ENTRY_BYTES + (--message.holders === 0 ? message.weight : 0)
    if (waiter.waitingBytes === 0) this.waiters.delete(waiter)
  }

  /** Over the limit, those that are farthest behind let go. */
  relieve(): void {
    if (this.roomBytes >= 0) return
    for (const waiter of [...this.waiters].sort((a, b) => b.waitingBytes - a.waitingBytes)) {
      if (this.bytes <= RELIEVED_SHARE * MQTT_LIMITS.backlogBytes) return
      waiter.shed()
    }
  }
}
