import { platform } from '#platform'
import type { KeyKind, KeySource } from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import { decodeKey } from '../base/key-format.js'

export async function loadSecret(kind: KeyKind, source: KeySource): Promise<Uint8Array> {
  if (typeof source === 'string') {
    // Otherwise the error for a missing file would quote the secret.
    if (source.includes('\n')) throw new UsageError(`the ${kind} key is text; pass the file's path or its bytes`)
    return decodeKey(kind, await platform.readKeyFile(source), source)
  }
  if (source instanceof Uint8Array) return decodeKey(kind, source, `the ${kind} key`)
  throw new UsageError(`the ${kind} key must be the path of a key file, or its bytes`)
}
