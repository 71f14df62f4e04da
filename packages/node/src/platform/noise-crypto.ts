import type { ICryptoInterface } from '@chainsafe/libp2p-noise'
import { defaultCrypto } from '@chainsafe/libp2p-noise/crypto'
import type { Sodium } from './sodium.js'

const TAG_BYTES = 16
/** Past about this size, the faster cipher of Node.js makes up for its cost of setting up. */
const MAX_SODIUM_BYTES = 8192

/** Noise's own cryptography, but with libsodium's cipher for short messages, which takes half the time. */
export function noiseCryptoWith(sodium: Sodium): ICryptoInterface {
  return {
    ...defaultCrypto,

    chaCha20Poly1305Encrypt(text, nonce, ad, key) {
      if (text.byteLength > MAX_SODIUM_BYTES) return defaultCrypto.chaCha20Poly1305Encrypt(text, nonce, ad, key)
      const sealed = Buffer.allocUnsafe(text.byteLength + TAG_BYTES)
      sodium.crypto_aead_chacha20poly1305_ietf_encrypt(sealed, text.subarray(), ad, null, nonce, key)
      return sealed
    },

    chaCha20Poly1305Decrypt(sealed, nonce, ad, key, into) {
      const textBytes = sealed.byteLength - TAG_BYTES
      if (textBytes > MAX_SODIUM_BYTES) return defaultCrypto.chaCha20Poly1305Decrypt(sealed, nonce, ad, key, into)
      const text = into ?? new Uint8Array(textBytes)
      sodium.crypto_aead_chacha20poly1305_ietf_decrypt(text, null, sealed.subarray(), ad, nonce, key)
      return text
    },
  }
}
