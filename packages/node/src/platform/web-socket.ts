import { WebSocket } from 'ws'

/**
 * For Node.js 20, which has no WebSocket. `ws` emits a message that came with the handshake before code that awaits
 * `open` can listen. With a network key the other side speaks first, so its message was lost and the dial timed out.
 */
export class PatientWebSocket extends WebSocket {
  constructor(...args: ConstructorParameters<typeof WebSocket>) {
    super(...args)
    this.once('open', () => {
      this.pause()
      setImmediate(() => this.resume())
    })
  }
}
