import { allocUnsafe } from 'uint8arrays/alloc'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'

export const FRAME_PREFIX_BYTES = 4

/** Cuts one link's stream of bytes into frames. It keeps no chunk, so a frame that drips in costs only its bytes. */
export class Deframer {
  /** How much has come of the prefix, or of the frame after it. */
  pendingBytes = 0
  private size = 0
  private frame: Uint8Array | undefined

  push(chunk: Uint8Array): Uint8Array[] {
    const frames: Uint8Array[] = []
    for (let at = 0; at < chunk.length;) {
      if (this.frame === undefined) {
        this.size = 256 * this.size + (chunk[at++] ?? 0)
        if (++this.pendingBytes < FRAME_PREFIX_BYTES) continue
        if (this.size > WIRE_LIMITS.frameBytes) throw new ProtocolError('a frame is too large')
        this.pendingBytes = 0
      }
      const part = chunk.subarray(at, at + this.size - this.pendingBytes)
      at += part.length
      if (part.length < this.size) this.frame ??= allocUnsafe(this.size)
      this.frame?.set(part, this.pendingBytes)
      this.pendingBytes += part.length
      if (this.pendingBytes < this.size) break
      frames.push(this.frame ?? part)
      this.frame = undefined
      this.size = this.pendingBytes = 0
    }
    return frames
  }
}
