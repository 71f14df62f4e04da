import type { KeyKind } from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import { encodeKey, KEY_KINDS, newSecret } from '../base/key-format.js'

/** A new key, as the bytes of the file that `siftcast keygen` would write. Pass them as a key option, and keep them secret. */
export function generateKey(kind: KeyKind): Uint8Array {
  if (!KEY_KINDS.includes(kind)) throw new UsageError(`generateKey() takes one of: ${KEY_KINDS.join(', ')}`)
  return encodeKey(kind, newSecret())
}
