import { LIMITS } from '@siftcast/schema'
import { openBytes } from '../../input/bytes.js'
import { InputError, unreadableFile } from '../../base/input-errors.js'

/** The bytes of a file, or of stdin for `-`, exactly as they are. */
export async function readPayloadFile(path: string): Promise<Uint8Array> {
  const { name, stream } = await openBytes(path, () => process.stdin)
  const chunks: Buffer[] = []
  let bytes = 0
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk)
      bytes += chunk.length
      if (bytes > LIMITS.eventBytes) break
    }
  } catch (error) {
    throw unreadableFile(name, error)
  }
  if (bytes <= LIMITS.eventBytes) return Buffer.concat(chunks)
  throw new InputError(`the payload ${name} is over the event size limit of 1 MiB (eventBytes); send it in parts`)
}
