import type { Duplex } from 'node:stream'
import type { Message } from './message.js'
import {
  ACKNOWLEDGEMENT_BYTES,
  PUBLISH_HEADER_BYTES,
  writeAcknowledgement,
  writePublishHeader,
  type Acknowledgement,
  type PublishHeader,
} from './packets.js'

/** What one write takes, and what may wait in a socket before its client counts as busy. */
export const WRITE_BYTES = 64 * 1024
/** A longer payload is written as it is, so that all its clients share it. */
const COPIED_PAYLOAD_BYTES = 8 * 1024
/** A client that leaves this many answers unread is not read either. */
const MAX_ANSWER_BYTES = 256 * 1024

export interface Outgoing extends PublishHeader {
  message: Message
}

/** Packets are put together here, and then copied at their size. Room for one write, and the longest topic. */
const scratch = Buffer.allocUnsafeSlow(3 * WRITE_BYTES)

/** The way to a client's socket. The packets of one turn share a write. */
export class Output {
  private acknowledgements: { type: Acknowledgement | 'unsuback'; packetId: number }[] = []
  private answerBytes = 0

  constructor(
    private readonly socket: Duplex,
    onRoom: () => void,
  ) {
    socket.on('drain', () => {
      this.answerBytes = 0
      onRoom()
    })
  }

  get hasRoom(): boolean {
    const { socket } = this
    return socket.writable && (socket.writableLength === 0 || !socket.writableNeedDrain)
  }

  get isClogged(): boolean {
    return this.answerBytes > MAX_ANSWER_BYTES && this.socket.writableNeedDrain
  }

  acknowledge(type: Acknowledgement | 'unsuback', packetId: number): void {
    if (this.acknowledgements.push({ type, packetId }) === 1) queueMicrotask(() => this.flush())
  }

  answer(packet: Buffer): void {
    this.flush()
    this.answerBytes += packet.length
    this.write(packet)
  }

  /** The caller keeps all but the last within `WRITE_BYTES`. */
  publish(batch: readonly Outgoing[]): void {
    this.socket.cork()
    this.flush()
    let at = 0
    for (const outgoing of batch) {
      const { topicBytes, payload } = outgoing.message
      at = writePublishHeader(scratch, at, outgoing, topicBytes, payload.length)
      if (payload.length > COPIED_PAYLOAD_BYTES) {
        this.write(Buffer.copyBytesFrom(scratch, 0, at))
        this.write(payload)
        at = 0
      } else {
        scratch.set(payload, at)
        at += payload.length
      }
    }
    if (at > 0) this.write(Buffer.copyBytesFrom(scratch, 0, at))
    this.socket.uncork()
  }

  flush(): void {
    if (this.acknowledgements.length === 0) return
    const bytes = Buffer.allocUnsafe(ACKNOWLEDGEMENT_BYTES * this.acknowledgements.length)
    let at = 0
    for (const { type, packetId } of this.acknowledgements) at = writeAcknowledgement(bytes, at, type, packetId)
    this.acknowledgements = []
    this.answerBytes += bytes.length
    this.write(bytes)
  }

  private write(bytes: Uint8Array): void {
    if (this.socket.writable) this.socket.write(bytes)
  }
}

export function packetBytesOf({ topicBytes, payload }: Message): number {
  return PUBLISH_HEADER_BYTES + topicBytes.length + payload.length
}
