import { utf8 } from '@siftcast/schema'

/** A SHA-256 digest as 32 characters with codes 0 to 255. Strings are the cheapest digests to make and compare. */
export type Digest = string

/** The pure functions that the core is handed, so that it depends on no platform. */
export interface Cryptography {
  sha256: (bytes: Uint8Array) => Digest
  /** A peer's place in the overlay: the SHA-256 of its id's multihash. Throws if `peer` is no peer id. */
  positionOf: (peer: string) => Digest
  /** Signs as `CoreInit.signer`. */
  sign: (bytes: Uint8Array) => Uint8Array
  /** False, and never an exception, for a bad signature or a `peer` that holds no Ed25519 key. */
  verify: (peer: string, bytes: Uint8Array, signature: Uint8Array) => boolean
}

export function hex(digest: Digest): string {
  let text = ''
  for (let at = 0; at < digest.length; at++) text += digest.charCodeAt(at).toString(16).padStart(2, '0')
  return text
}

/** The first 64 bits of the SHA-256 of `text`, in hex. */
export function shortHash(cryptography: Pick<Cryptography, 'sha256'>, text: string): string {
  return hex(cryptography.sha256(utf8(text)).slice(0, 8))
}
