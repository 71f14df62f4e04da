import { platform } from '#platform'
import type { TypedEventTarget } from '@libp2p/interface'
import type { SiftcastEvents, Warning } from '../api/peer.js'

const MAX_WARNINGS = 256

/** Keeps warnings for a peer's first `warning` listener, since some arise before anyone can listen. Each is given once. */
export class EarlyWarnings {
  private readonly given = new Set<string>()
  private readonly unheard = new Map<string, Warning>()

  constructor(private readonly peer: TypedEventTarget<SiftcastEvents>) {}

  add(warning: Warning): void {
    if (this.given.has(warning.message) || this.given.size >= MAX_WARNINGS) return
    this.given.add(warning.message)
    this.unheard.set(warning.message, warning)
    this.tellListeners()
  }

  /** With no listener, these go to the console as well. */
  addIgnoredOptions(messages: readonly string[]): void {
    for (const message of messages.filter((each) => !this.given.has(each))) {
      this.add({ kind: 'option', message })
      platform.afterTurn(() => {
        if (this.unheard.has(message)) console.warn(`siftcast: ${message}`)
      })
    }
  }

  tellListeners(): void {
    queueMicrotask(() => {
      if (this.peer.listenerCount('warning') === 0) return
      for (const [message, detail] of this.unheard) {
        this.unheard.delete(message)
        this.peer.safeDispatchEvent('warning', { detail })
      }
    })
  }
}
