import { Uint8ArrayList } from 'uint8arraylist'
import { ProtocolError } from '../core/errors.js'
import { WIRE_LIMITS } from '../core/settings.js'

export const FRAME_PREFIX_BYTES = 4
/** A peer that sends a frame a byte at a time must not make us keep an object per byte. */
const MAX_CHUNKS = 1024

/** Cuts one link's stream of bytes into frames. */
export class Deframer {
  private pending = new Uint8ArrayList()
  private chunks = 0

  push(chunk: Uint8Array): Uint8Array[] {
    this.pending.append(chunk)
    const frames: Uint8Array[] = []
    while (this.pending.length >= FRAME_PREFIX_BYTES) {
      const size = this.pending.getUint32(0)
      if (size > WIRE_LIMITS.frameBytes) throw new ProtocolError('a frame is too large')
      if (this.pending.length < FRAME_PREFIX_BYTES + size) break
      frames.push(this.pending.subarray(FRAME_PREFIX_BYTES, FRAME_PREFIX_BYTES + size))
      this.pending.consume(FRAME_PREFIX_BYTES + size)
      this.chunks = 0
    }
    if (++this.chunks > MAX_CHUNKS) {
      this.pending = new Uint8ArrayList(this.pending.slice())
      this.chunks = 0
    }
    return frames
  }
}
