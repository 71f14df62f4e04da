import { open } from 'node:fs/promises'
import { KeyFileError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'

/** Far more than any key file holds, so that naming a huge file by mistake costs nothing. */
const MAX_KEY_FILE_BYTES = 4096

export async function readKeyFile(path: string): Promise<Uint8Array> {
  try {
    const file = await open(path)
    try {
      const { buffer, bytesRead } = await file.read({ buffer: new Uint8Array(MAX_KEY_FILE_BYTES) })
      return buffer.subarray(0, bytesRead)
    } finally {
      await file.close()
    }
  } catch (cause) {
    throw new KeyFileError(`cannot read the key file ${path}: ${describeFileFault(cause)}`, { cause })
  }
}
