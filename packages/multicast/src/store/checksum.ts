import { concat } from 'uint8arrays/concat'
import { equals } from 'uint8arrays/equals'
import type { Cryptography } from '../base/cryptography.js'
import { bytesOfDigest } from '../model/merkle.js'

export type Hasher = Pick<Cryptography, 'sha256'>

export const CHECKSUM_BYTES = 4

export function checksumOf(hasher: Hasher, body: Uint8Array): Uint8Array {
  return bytesOfDigest(hasher.sha256(body)).subarray(0, CHECKSUM_BYTES)
}

export function withChecksum(hasher: Hasher, body: Uint8Array): Uint8Array {
  return concat([checksumOf(hasher, body), body])
}

/** The body of what `withChecksum` gave, unless it is damaged. */
export function checkedBody(hasher: Hasher, value: Uint8Array): Uint8Array | undefined {
  const body = value.subarray(CHECKSUM_BYTES)
  return equals(value.subarray(0, CHECKSUM_BYTES), checksumOf(hasher, body)) ? body : undefined
}
