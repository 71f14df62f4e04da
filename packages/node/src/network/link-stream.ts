import type { Connection, Stream } from '@libp2p/interface'
import { Deframer, SendQueue, WIRE_LIMITS, type Codec, type Input, type Message } from '@siftcast/multicast'
import type { NodeCounters } from '../api/internal.js'
import { boundReceiveWindow, holdBackWindowUpdates, sendInPieces } from './patches.js'
import type { Turns } from './turns.js'

const CLOSE_TIMEOUT_MS = 2000
/** yamux lets up to 16 MiB arrive on a paused stream, and libp2p resets one whose buffer overflows. */
const READ_BUFFER_BYTES = 32 * 1024 * 1024
/** While all links together hold too much, a link with this many bytes queued counts as congested. */
const CROWDED_BYTES = 256 * 1024

export interface LinkStreamContext {
  codec: Codec
  counters: NodeCounters
  turns: Turns
  isCrowded: () => boolean
  input: (input: Input) => void
  /** Asks for a `flush` at the end of this turn of the event loop. */
  flushSoon: (link: LinkStream) => void
  /** Sends now what waits for the end of the turn, unless the peer is busy and more is likely to join it. */
  flushIfIdle: () => void
  onBadFrame: (link: LinkStream, error: Error) => void
  onClosed: (link: LinkStream) => void
}

const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(String(error)))

/** One long-lived stream to a peer: messages out through a send queue, and frames in through the codec. */
export class LinkStream {
  readonly peer: string
  private readonly sendQueue = new SendQueue()
  private readonly deframer = new Deframer()
  /** What has arrived and waits for the peer's turn. The stream is paused meanwhile. */
  private readonly unread: Uint8Array[] = []
  private state: 'open' | 'closing' | 'closed' = 'open'
  private congested = false
  private congestedBy: string | undefined
  private resuming = false
  private closeTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    readonly id: number,
    readonly connection: Connection,
    private readonly stream: Stream,
    private readonly context: LinkStreamContext,
  ) {
    this.peer = connection.remotePeer.toString()
  }

  /** The bytes that wait in either direction. */
  get backlog(): number {
    const unreadBytes = this.unread.reduce((sum, chunk) => sum + chunk.length, this.stream.readBufferLength)
    return unreadBytes + this.deframer.pendingBytes + this.sendQueue.footprint + this.stream.writeBufferLength
  }

  listen(): void {
    this.stream.maxReadBufferLength = READ_BUFFER_BYTES
    holdBackWindowUpdates(this.stream)
    boundReceiveWindow(this.stream)
    sendInPieces(this.stream)
    this.stream.addEventListener('message', ({ data }) => this.receive(data instanceof Uint8Array ? [data] : data))
    this.stream.addEventListener('drain', () => this.context.flushSoon(this))
    this.stream.addEventListener('end', this.read)
    this.stream.addEventListener('close', () => this.finish())
    if (this.stream.status !== 'open') this.finish()
    else if (this.stream.readableEnded) this.close()
  }

  send(message: Message): void {
    if (this.state !== 'open') return
    this.sendQueue.push(message)
    if (this.sendQueue.queuedBytes >= WIRE_LIMITS.frameFillBytes) this.flush()
    if (this.sendQueue.overflowing) this.abort(new Error('the peer does not read what it is sent'))
    else this.context.flushSoon(this)
  }

  /** Writes frames for as long as the stream takes them. Its `drain` event brings us back. */
  flush(): void {
    try {
      while (this.stream.writeStatus === 'writable' && !this.stream.writableNeedsDrain) {
        const frame = this.sendQueue.take()
        if (frame === undefined) {
          if (this.state === 'closing') this.stream.close().catch((error: unknown) => this.abort(asError(error)))
          break
        }
        this.context.counters.bytesSent += frame.length
        this.stream.send(frame)
      }
    } catch (error) {
      this.abort(asError(error))
    }
    if (this.state === 'open') this.reportCongestion()
  }

  /** Sends what is queued, then closes. A peer that does not answer in time gets a reset. */
  close(): void {
    if (this.state !== 'open') return
    this.closeTimer = setTimeout(() => this.abort(new Error('the peer did not close its end')), CLOSE_TIMEOUT_MS)
    this.leaveOpenState('closing')
    this.flush()
  }

  abort(error: Error): void {
    this.finish()
    this.stream.abort(error)
  }

  private reportCongestion(): void {
    const { sendQueue } = this
    const isCrowded = sendQueue.footprint > CROWDED_BYTES && this.context.isCrowded()
    const congested = sendQueue.congested || isCrowded
    const by = congested && !isCrowded ? sendQueue.congestedBy : undefined
    if (congested === this.congested && by?.join('\n') === this.congestedBy) return
    this.congested = congested
    this.congestedBy = by?.join('\n')
    this.context.input({ type: 'congestion', link: this.id, congested, by })
  }

  private receive(chunks: Iterable<Uint8Array>): void {
    if (this.state !== 'open') return
    for (const chunk of chunks) this.unread.push(chunk)
    this.read()
  }

  private readonly read = (): void => {
    if (this.resuming) return
    const { stream, unread } = this
    while (unread.length > 0 && this.context.turns.take(this.peer, this.readChunk, this.read));
    if (unread.length > 0) {
      if (stream.readStatus === 'readable') stream.pause()
    } else if (stream.readableEnded) this.close()
    else if (stream.readStatus === 'paused') this.resume()
  }

  /** libp2p hands over its buffer before it reopens the window, which would undo a pause made in between. */
  private resume(): void {
    this.resuming = true
    try {
      this.stream.resume()
    } catch (error) {
      return this.abort(asError(error))
    } finally {
      this.resuming = false
    }
    this.read()
  }

  private readonly readChunk = (): void => {
    const chunk = this.unread.shift() ?? new Uint8Array()
    this.context.counters.bytesReceived += chunk.length
    let messages: Message[]
    try {
      messages = this.deframer.push(chunk).flatMap((frame) => this.context.codec.decode(frame))
    } catch (error) {
      this.context.onBadFrame(this, asError(error))
      return
    }
    this.context.input({ type: 'received', link: this.id, messages })
    this.context.flushIfIdle()
  }

  private finish(): void {
    if (this.state === 'closed') return
    clearTimeout(this.closeTimer)
    this.leaveOpenState('closed')
    this.context.onClosed(this)
  }

  private leaveOpenState(next: 'closing' | 'closed'): void {
    const wasOpen = this.state === 'open'
    this.state = next
    this.unread.length = 0
    if (wasOpen) this.context.input({ type: 'linkDown', link: this.id })
  }
}
