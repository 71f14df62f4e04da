import type { Connection, Stream } from '@libp2p/interface'
import { Deframer, Outbox, type Codec, type Input, type Message } from '@siftcast/multicast'
import type { NodeCounters } from '../api/internal.js'

/** With this much queued, a frame is full and waits for nothing. */
const FRAME_BYTES = 64 * 1024
const CLOSE_TIMEOUT_MS = 2000

export interface LinkContext {
  codec: Codec
  counters: NodeCounters
  input: (input: Input) => void
  /** Asks for a `flush` at the end of this turn of the event loop. */
  flushSoon: (link: Link) => void
  onBadFrame: (link: Link, error: Error) => void
  onClosed: (link: Link) => void
}

const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(String(error)))

/** One long-lived stream to a peer: messages out through an outbox, and frames in through the codec. */
export class Link {
  readonly peer: string
  private readonly outbox = new Outbox()
  private readonly deframer = new Deframer()
  private state: 'open' | 'closing' | 'closed' = 'open'
  private congested = false
  private closeTimer: ReturnType<typeof setTimeout> | undefined

  constructor(
    readonly id: number,
    readonly connection: Connection,
    private readonly stream: Stream,
    private readonly context: LinkContext,
  ) {
    this.peer = connection.remotePeer.toString()
  }

  /** The stream is never paused: the core takes all input at once, and bounds what it keeps. */
  listen(): void {
    this.stream.addEventListener('message', ({ data }) => this.receive(data instanceof Uint8Array ? [data] : data))
    this.stream.addEventListener('drain', () => this.context.flushSoon(this))
    this.stream.addEventListener('end', () => this.close())
    this.stream.addEventListener('close', () => this.finish())
    if (this.stream.status !== 'open') this.finish()
    else if (this.stream.readableEnded) this.close()
  }

  send(message: Message): void {
    if (this.state !== 'open') return
    this.outbox.push(message)
    if (this.outbox.queuedBytes >= FRAME_BYTES) this.flush()
    if (this.outbox.overflowing) this.abort(new Error('the peer does not read what it is sent'))
    else this.context.flushSoon(this)
  }

  /** Writes frames for as long as the stream takes them. Its `drain` event brings us back. */
  flush(): void {
    try {
      while (this.stream.writeStatus === 'writable' && !this.stream.writableNeedsDrain) {
        const frame = this.outbox.take()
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
    if (this.state === 'open' && this.congested !== this.outbox.congested) {
      this.congested = this.outbox.congested
      this.context.input({ type: 'congestion', link: this.id, congested: this.congested })
    }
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

  private receive(chunks: Iterable<Uint8Array>): void {
    if (this.state !== 'open') return
    let messages: Message[] = []
    try {
      for (const chunk of chunks) {
        this.context.counters.bytesReceived += chunk.length
        for (const frame of this.deframer.push(chunk)) messages = messages.concat(this.context.codec.decode(frame))
      }
    } catch (error) {
      this.context.onBadFrame(this, asError(error))
      return
    }
    this.context.input({ type: 'received', link: this.id, messages })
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
    if (wasOpen) this.context.input({ type: 'linkDown', link: this.id })
  }
}
