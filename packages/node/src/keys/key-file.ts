import { open, rm } from 'node:fs/promises'
import { KeyFileError } from '../api/errors.js'
import type { KeyKind } from '../api/domain.js'
import { describeFileFault } from '../base/file-faults.js'
import { codeOf } from '../base/input-errors.js'
import { encodeKey, newSecret } from '../base/key-format.js'

/** Writes a new key that only its owner can read, never over an existing file. Gives an identity's peer id. */
export async function createKeyFile(kind: KeyKind, path: string): Promise<string | undefined> {
  const secret = newSecret()
  try {
    const file = await open(path, 'wx', 0o600)
    try {
      await file.writeFile(encodeKey(kind, secret))
      await file.sync()
    } catch (error) {
      await rm(path, { force: true })
      throw error
    } finally {
      await file.close()
    }
  } catch (cause) {
    const exists = 'it exists, and a key is never overwritten; choose another name'
    const fault = codeOf(cause) === 'EEXIST' ? exists : describeFileFault(cause)
    throw new KeyFileError(`cannot write the key file ${path}: ${fault}`, { cause })
  }
  if (kind !== 'identity') return undefined
  const { identityOf, peerIdOf } = await import('./identity.js')
  return peerIdOf(identityOf(secret))
}
