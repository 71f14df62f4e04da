import { WebSocket } from 'ws'

/**
 * Used on every version of Node.js, since the built-in WebSocket does not say why a dial failed. `ws` emits a message that
 * came with the handshake before code that awaits `open` can listen. With a network key the other side speaks first, so its
 * message would be lost.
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
