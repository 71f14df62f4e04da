import { concat } from 'uint8arrays/concat'
import { WIRE_LIMITS } from '../base/settings.js'
import { FRAME_PREFIX_BYTES } from './deframer.js'
import { encodeMessage } from './encode.js'
import type { Message } from './messages.js'

/** What a queued message takes beside its bytes, which for a short one is nearly all. */
const MESSAGE_OVERHEAD_BYTES = 128
const CONGESTED_BYTES = 8 * 1024 * 1024
const RELIEVED_BYTES = CONGESTED_BYTES / 4
/** The core stops sending events to a congested link, so only a peer that does not read gets here. */
const OVERFLOW_BYTES = 64 * 1024 * 1024

type Lane = 'control' | 'live' | 'catchUp'

/** Messages whose order matters share a lane: all that goes down a tree, and all of a holder's session. */
function laneOf(message: Message): Lane {
  switch (message.type) {
    case 'span':
    case 'progress':
    case 'joined':
    case 'hold':
    case 'holding':
    case 'copy':
    case 'release':
    case 'goodbye':
      return 'live'
    case 'hello':
      // A root's last word to its trees must come before the news that makes its children leave.
      return message.leaving ? 'live' : 'control'
    case 'request':
      return message.question.type === 'publish' ? 'live' : 'control'
    case 'reply':
      return message.answer.type === 'page' ? 'catchUp' : 'control'
    default:
      return 'control'
  }
}

/** What waits to go out on one link. */
export class SendQueue {
  queuedBytes = 0
  congested = false
  private readonly lanes: Record<Lane, Uint8Array[]> = { control: [], live: [], catchUp: [] }
  private framesTaken = 0

  get footprint(): number {
    const { control, live, catchUp } = this.lanes
    return this.queuedBytes + MESSAGE_OVERHEAD_BYTES * (control.length + live.length + catchUp.length)
  }

  get overflowing(): boolean {
    return this.footprint > OVERFLOW_BYTES
  }

  push(message: Message): void {
    const bytes = encodeMessage(message)
    this.lanes[laneOf(message)].push(bytes)
    this.queuedBytes += bytes.length
    if (this.footprint > CONGESTED_BYTES) this.congested = true
  }

  /** The next frame, with its length in front. */
  take(): Uint8Array | undefined {
    if (this.queuedBytes === 0) return undefined
    const { control, live, catchUp } = this.lanes
    const parts: Uint8Array[] = []
    let size = 0
    // Pages go first in every fourth frame, or a link that live events fill would never let a reader catch up.
    for (const lane of ++this.framesTaken % 4 === 0 ? [control, catchUp, live] : [control, live, catchUp]) {
      const before = parts.length
      for (const bytes of lane) {
        if (size >= WIRE_LIMITS.frameFillBytes || parts.length === WIRE_LIMITS.messagesPerFrame) break
        parts.push(bytes)
        size += bytes.length
      }
      lane.splice(0, parts.length - before)
    }
    this.queuedBytes -= size
    if (this.footprint < RELIEVED_BYTES) this.congested = false

    const prefix = new Uint8Array(FRAME_PREFIX_BYTES)
    new DataView(prefix.buffer).setUint32(0, size)
    return concat([prefix, ...parts])
  }
}
