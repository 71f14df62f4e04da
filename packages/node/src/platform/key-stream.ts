import { hsalsa, xsalsa20 } from '@noble/ciphers/salsa.js'
import type { Sodium } from './sodium.js'

const BLOCK_BYTES = 64
/** Both libraries count blocks in 32 bits, which last for 256 GiB. The connection then breaks, and is dialled again. */
const MAX_STREAM_BYTES = (2 ** 32 - 2) * BLOCK_BYTES
const SALSA_CONSTANT = new TextEncoder().encode('expand 32-byte k')

/** XSalsa20 over a stream: each call goes on where the last one ended, and gives a copy. */
export type KeyStream = (bytes: Uint8Array) => Uint8Array

/** A cipher can start only at a whole block, so what has been used of that block is padded. */
function streamOf(
  allocate: (length: number) => Uint8Array,
  xorInPlace: (bytes: Uint8Array, block: number) => void,
): KeyStream {
  let position = 0
  return (bytes) => {
    if (position + bytes.length > MAX_STREAM_BYTES) throw new Error('the key stream is used up')
    const used = position % BLOCK_BYTES
    const padded = allocate(used + bytes.length)
    padded.set(bytes, used)
    xorInPlace(padded, (position - used) / BLOCK_BYTES)
    position += bytes.length
    return padded.subarray(used)
  }
}

export function portableKeyStream(key: Uint8Array, nonce: Uint8Array): KeyStream {
  return streamOf(
    (length) => new Uint8Array(length),
    (bytes, block) => xsalsa20(key, nonce, bytes, bytes, block),
  )
}

const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(Uint8Array.from(bytes).buffer)

/** Several times as fast. XSalsa20 is Salsa20 under a subkey, and sodium-native can resume only the latter. */
export function sodiumKeyStream(sodium: Sodium, key: Uint8Array, nonce: Uint8Array): KeyStream {
  const words = new Uint32Array(8)
  hsalsa(wordsOf(SALSA_CONSTANT), wordsOf(key), wordsOf(nonce.subarray(0, 16)), words)
  const [subkey, shortNonce] = [new Uint8Array(words.buffer), Uint8Array.from(nonce.subarray(16))]
  return streamOf(
    (length) => Buffer.allocUnsafe(length),
    (bytes, block) => sodium.crypto_stream_salsa20_xor_ic(bytes, bytes, shortNonce, block, subkey),
  )
}
