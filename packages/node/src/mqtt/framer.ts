import { formatBytes } from '@siftcast/schema'
import { MQTT_LIMITS } from './limits.js'
import { ClientFault, type Frame } from './packets.js'

const NOTHING = Buffer.alloc(0)
const MAX_LENGTH_BYTES = 4

/** Cuts a client's bytes into packets. It refuses one that is too long at its header, which mqtt-packet would not. */
export class Framer {
  maxBytes: number = MQTT_LIMITS.connectBytes
  private bytes: Buffer = NOTHING
  private start = 0
  private end = 0

  /** The memory that it takes for what has not been read. */
  get heldBytes(): number {
    return this.bytes.length
  }

  push(chunk: Buffer): void {
    if (this.start === this.end) {
      this.bytes = chunk
      this.start = 0
      this.end = chunk.length
      return
    }
    if (this.end + chunk.length > this.bytes.length) {
      // Room to spare, or a packet that comes in small pieces would be copied anew for each.
      const grown = Buffer.allocUnsafe(2 * (this.end - this.start) + chunk.length)
      this.end = this.bytes.copy(grown, 0, this.start, this.end)
      this.bytes = grown
      this.start = 0
    }
    this.end += chunk.copy(this.bytes, this.end)
  }

  next(): Frame | undefined {
    const { bytes, start } = this
    let body = start + 1
    let length = 0
    for (let digit = 128, place = 0; digit > 127; place++) {
      if (place === MAX_LENGTH_BYTES) throw new ClientFault('the length of a packet is malformed')
      if (body >= this.end) return undefined
      digit = bytes[body++] ?? 0
      length += (digit & 127) << (7 * place)
    }
    if (length > this.maxBytes)
      throw new ClientFault(`a packet of ${length} bytes is over the limit of ${formatBytes(this.maxBytes)}`)
    const end = body + length
    if (end > this.end) return undefined
    if (end === this.end) this.clear()
    else this.start = end
    return { bytes, start, body, end }
  }

  clear(): void {
    this.bytes = NOTHING
    this.start = this.end = 0
  }
}

interface Owner {
  fail(cause: string): void
}

/** Bounds the packets that have begun to arrive and not ended, in all connections together. */
export class UnfinishedPackets {
  /** The oldest packet comes first. */
  private readonly held = new Map<Owner, number>()
  private totalBytes = 0

  note(owner: Owner, bytes: number): void {
    this.totalBytes += bytes - (this.held.get(owner) ?? 0)
    if (bytes === 0) return void this.held.delete(owner)
    this.held.set(owner, bytes)
    for (const oldest of this.held.keys()) {
      if (this.totalBytes <= MQTT_LIMITS.unfinishedBytes) return
      this.note(oldest, 0)
      oldest.fail(`unfinished packets are over ${formatBytes(MQTT_LIMITS.unfinishedBytes)}, and its own is the oldest`)
    }
  }
}
