// libp2p's private networks (pnet), byte for byte. Its own package keeps every connection's cipher in one WebAssembly
// memory of a fixed size, which large writes or a few thousand connections use up.
import { platform } from '#platform'
import type { AbortOptions, ConnectionProtector, MultiaddrConnection } from '@libp2p/interface'
import { AbstractMultiaddrConnection, byteStream, type SendResult } from '@libp2p/utils'
import { randomBytes } from '@noble/hashes/utils.js'
import type { Uint8ArrayList } from 'uint8arraylist'
import type { KeyStream } from '../platform/key-stream.js'

const NONCE_BYTES = 24

class KeyedConnection extends AbstractMultiaddrConnection {
  constructor(
    private readonly wire: MultiaddrConnection,
    private readonly encrypt: KeyStream,
    decrypt: KeyStream,
  ) {
    super({ remoteAddr: wire.remoteAddr, direction: wire.direction, log: wire.log.newScope('network-key') })
    wire.addEventListener('message', ({ data }) => {
      try {
        this.onData(decrypt(data.subarray()))
      } catch (cause) {
        this.abort(new Error('could not decrypt', { cause }))
      }
    })
    wire.addEventListener('drain', () => this.onMuxerDrain())
    wire.addEventListener('close', ({ error }) => this.onTransportClosed(error))
  }

  sendData(data: Uint8ArrayList): SendResult {
    return { sentBytes: data.length, canSendMore: this.wire.send(this.encrypt(data.subarray())) }
  }

  sendClose(options?: AbortOptions): Promise<void> {
    return this.wire.close(options)
  }

  sendReset(error: Error): void {
    this.wire.abort(error)
  }

  sendPause(): void {
    this.wire.pause()
  }

  sendResume(): void {
    this.wire.resume()
  }
}

/** Each side sends a nonce, and then encrypts with it and the key. */
export function networkKeyProtector(secret: Uint8Array): ConnectionProtector {
  return {
    async protect(connection, options) {
      // The upgrader protects only whole connections.
      const wire = byteStream(connection as MultiaddrConnection)
      const ours = randomBytes(NONCE_BYTES)
      const [theirs] = await Promise.all([wire.read({ ...options, bytes: NONCE_BYTES }), wire.write(ours, options)])
      return new KeyedConnection(
        wire.unwrap(),
        platform.keyStream(secret, ours),
        platform.keyStream(secret, theirs.subarray()),
      )
    },
  }
}
