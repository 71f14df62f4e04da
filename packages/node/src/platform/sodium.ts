import { createRequire } from 'node:module'

type Bytes = Uint8Array

/** The part of libsodium that is used. A result is written to the first argument. */
export interface Sodium {
  crypto_stream_salsa20_xor_ic: (output: Bytes, input: Bytes, nonce: Bytes, block: number, key: Bytes) => void
  crypto_sign_detached: (signature: Bytes, bytes: Bytes, secretKey: Bytes) => void
  crypto_sign_verify_detached: (signature: Bytes, bytes: Bytes, publicKey: Bytes) => boolean
  crypto_aead_chacha20poly1305_ietf_encrypt: (
    sealed: Bytes,
    text: Bytes,
    ad: Bytes,
    unused: null,
    nonce: Bytes,
    key: Bytes,
  ) => void
  /** Throws if the tag is wrong. */
  crypto_aead_chacha20poly1305_ietf_decrypt: (
    text: Bytes,
    unused: null,
    sealed: Bytes,
    ad: Bytes,
    nonce: Bytes,
    key: Bytes,
  ) => void
}

/** libsodium is not built for every machine. */
export function loadSodium(): Sodium | undefined {
  try {
    return createRequire(import.meta.url)('sodium-native') as Sodium
  } catch {
    return undefined
  }
}
