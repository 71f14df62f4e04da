import { xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { managedNonce } from '@noble/ciphers/utils.js'

const withRandomNonce = managedNonce(xchacha20poly1305)
const encoder = new TextEncoder()

/**
 * XChaCha20-Poly1305. A sealed payload is a random 24-byte nonce, the ciphertext and a 16-byte tag. The domain, the
 * publisher and the event's JSON are its associated data, so it opens in no other event.
 */
export class PayloadCipher {
  readonly overheadBytes = xchacha20poly1305.nonceLength + xchacha20poly1305.tagLength
  // Out of the reach of `console.log`.
  readonly #secret: Uint8Array

  constructor(
    secret: Uint8Array,
    private readonly domain: string,
  ) {
    this.#secret = secret
  }

  seal(publisher: string, json: string, payload: Uint8Array): Uint8Array {
    return this.cipherFor(publisher, json).encrypt(payload)
  }

  /** Undefined if the payload was not sealed with this key for this event. */
  open(publisher: string, json: string, sealed: Uint8Array): Uint8Array | undefined {
    try {
      return this.cipherFor(publisher, json).decrypt(sealed)
    } catch {
      return undefined
    }
  }

  private cipherFor(publisher: string, json: string): ReturnType<typeof withRandomNonce> {
    // Neither a domain's name nor a peer id holds a line break.
    return withRandomNonce(this.#secret, encoder.encode(`siftcast payload 1\n${this.domain}\n${publisher}\n${json}`))
  }
}
