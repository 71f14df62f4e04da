import { concat } from 'uint8arrays/concat'
import { WIRE_LIMITS } from '../base/settings.js'
import { flowOf } from '../model/cell.js'
import { FRAME_PREFIX_BYTES } from './deframer.js'
import { encodeMessage } from './encode.js'
import { FairLane, LIGHT_BYTES, MESSAGE_OVERHEAD_BYTES } from './fair-lane.js'
import { carriesEvents, isBulky, type Hello, type Message } from './messages.js'

const CONGESTED_BYTES = 8 * 1024 * 1024
const RELIEVED_BYTES = CONGESTED_BYTES / 4
/** The core stops sending events to a congested link, so only a peer that does not read gets here. */
const OVERFLOW_BYTES = 64 * 1024 * 1024
/** Pages get a share, or a link that live events fill would never let a reader catch up. */
const LIVE_BYTES_PER_PAGE_BYTE = 3

type Lane = 'control' | 'live' | 'pages'
/** Puts a message into the frame, if there is room. */
type Add = (bytes: Uint8Array) => boolean

/** Messages whose order matters share a lane: all that goes down a tree, and all of a holder's session. */
function laneOf(message: Message): Lane {
  switch (message.type) {
    case 'span':
    case 'progress':
    case 'joined':
    case 'hold':
    case 'holding':
    case 'copy':
    case 'mend':
    case 'mended':
    case 'release':
    case 'goodbye':
    case 'report':
    case 'lease':
    case 'hangUp':
      return 'live'
    case 'request':
      return carriesEvents(message.question) ? 'live' : 'control'
    case 'reply':
      return isBulky(message.answer) ? 'pages' : message.answer.type === 'replied' ? 'live' : 'control'
    default:
      return 'control'
  }
}

function flowOfMessage(message: Message): string | undefined {
  if (message.type === 'reply' && message.answer.type === 'replied') return message.answer.batch.header.domain
  return 'cell' in message ? flowOf(message.cell) : undefined
}

/**
 * What waits to go out on one link. Control messages go first. Domains with little waiting come next, with up to half of
 * the bytes, so that a bulk of events holds up no other domain, and is not starved either.
 */
export class SendQueue {
  queuedBytes = 0
  congested = false
  private count = 0
  private hasGreeted = false
  private readonly control: Uint8Array[] = []
  private readonly live = new FairLane()
  private readonly pages: Uint8Array[] = []
  /** How many more bytes may overtake. Those that leave in their turn earn it. */
  private credit = LIGHT_BYTES
  private bytesPastPage = 0

  get footprint(): number {
    return this.queuedBytes + MESSAGE_OVERHEAD_BYTES * this.count
  }

  get overflowing(): boolean {
    return this.footprint > OVERFLOW_BYTES
  }

  /** The domains whose events fill the queue, unless it would be too full even without them. */
  get congestedBy(): string[] | undefined {
    const backlogs = this.live.backlogs()
    const pageBytes = this.pages.reduce((sum, page) => sum + page.length, 0)
    const rest = backlogs.reduce((left, { footprint }) => left - footprint, this.footprint - pageBytes)
    return rest < RELIEVED_BYTES ? backlogs.map(({ domain }) => domain).sort() : undefined
  }

  push(message: Message): void {
    const bytes = encodeMessage(message)
    const lane = message.type === 'hello' ? this.laneOfHello(message) : laneOf(message)
    if (lane === 'live') this.live.push(bytes, flowOfMessage(message))
    else this[lane].push(bytes)
    this.count++
    this.queuedBytes += bytes.length
    if (this.footprint > CONGESTED_BYTES) this.congested = true
  }

  /** The next frame, with its length in front. */
  take(): Uint8Array | undefined {
    if (this.count === 0) return undefined
    const parts: Uint8Array[] = []
    let size = 0
    // A frame is read only once it is whole, so a large message would hold up those before it.
    const add = (bytes: Uint8Array): boolean => {
      const { frameFillBytes, messagesPerFrame } = WIRE_LIMITS
      if (size > 0 && (Math.max(size, bytes.length) >= frameFillBytes || parts.length === messagesPerFrame))
        return false
      parts.push(bytes)
      size += bytes.length
      return true
    }
    for (const bytes of this.control) if (!add(bytes)) break
    this.control.splice(0, parts.length)
    while (this.control.length === 0 && (this.overtake(add) ?? this.takeInTurn(add)));
    this.count -= parts.length
    this.queuedBytes -= size
    if (this.footprint < RELIEVED_BYTES) this.congested = false

    const prefix = new Uint8Array(FRAME_PREFIX_BYTES)
    new DataView(prefix.buffer).setUint32(0, size)
    return concat([prefix, ...parts])
  }

  /**
   * A root's last word to its trees must come before the news that makes its children leave. Nothing may pass the first
   * hello, and no hello an earlier one.
   */
  private laneOfHello({ leaving }: Hello): Lane {
    const waits = this.hasGreeted && (leaving || this.live.hasBarrier)
    this.hasGreeted = true
    return waits ? 'live' : 'control'
  }

  /** Whether the frame took the message, or undefined if none may overtake. */
  private overtake(add: Add): boolean | undefined {
    const message = this.credit > 0 ? this.live.overtaker : undefined
    if (message === undefined) return undefined
    if (!add(message.bytes)) return false
    this.live.remove(message)
    this.credit -= message.bytes.length
    return true
  }

  private takeInTurn(add: Add): boolean {
    const [page] = this.pages
    const isPageDue = page !== undefined && this.bytesPastPage >= LIVE_BYTES_PER_PAGE_BYTE * page.length
    const message = isPageDue ? undefined : this.live.oldest
    const bytes = message?.bytes ?? page
    if (bytes === undefined || !add(bytes)) return false
    if (message === undefined) this.pages.shift()
    else this.live.remove(message)
    this.bytesPastPage = message === undefined ? 0 : this.bytesPastPage + bytes.length
    this.credit = Math.min(LIGHT_BYTES, this.credit + bytes.length)
    return true
  }
}
