import { platform } from '#platform'
import type { TypedEventTarget } from '@libp2p/interface'
import type { SiftcastEvents } from '../api/peer.js'

const MAX_WARNINGS = 256

/** Says once of each option that it is ignored: to the peer's `warning` listeners or, with none, on the console. */
export class OptionWarnings {
  private readonly given = new Set<string>()
  /** Kept for the first listener, since a peer's own options are checked before anyone can listen. */
  private readonly unheard = new Set<string>()

  constructor(private readonly peer: TypedEventTarget<SiftcastEvents>) {}

  add(messages: readonly string[]): void {
    for (const message of messages) {
      if (this.given.has(message) || this.given.size >= MAX_WARNINGS) continue
      this.given.add(message)
      this.unheard.add(message)
      this.tellListeners()
      platform.afterTurn(() => {
        if (this.unheard.has(message)) console.warn(`siftcast: ${message}`)
      })
    }
  }

  tellListeners(): void {
    queueMicrotask(() => {
      if (this.peer.listenerCount('warning') === 0) return
      for (const message of this.unheard) {
        this.unheard.delete(message)
        this.peer.safeDispatchEvent('warning', { detail: { kind: 'option', message } })
      }
    })
  }
}
