import type { SiftcastEvent } from '../../api/domain.js'
import { StoppedError } from '../../api/errors.js'
import type { Reading } from '../exchange.js'
import { failureOf } from '../failure.js'
import type { GatewayDomains } from './domains.js'

/** Proxies close a response that stays silent for long. */
const KEEP_ALIVE_MS = 15_000

export const notice = (type: string, data: object): string => `event: ${type}\ndata: ${JSON.stringify(data)}\n\n`

/** `json` is one line, and goes out as it was signed. `type` is that of a view's change. */
export function messageOf({ id, publisher, time, json, payload }: SiftcastEvent, type?: string): string {
  const tail = payload === undefined ? '' : `,"payload":"${Buffer.from(payload).toString('base64')}"`
  return `data: ${JSON.stringify({ type, id, publisher, time }).slice(0, -1)},"data":${json}${tail}}\n\n`
}

/**
 * A response of Server-Sent Events. It begins with its first message, so that a failure before that has a status.
 * An `EventSource` gives up for good on any status but 200, so it waits for the network, and a stop is only a message.
 */
export class EventStream {
  /** What is written when the stream has been quiet, in place of a comment. */
  keepAlive: (() => string | undefined) | undefined
  /** The client asked for this type by name, as an `EventSource` does. */
  private readonly waits: boolean

  constructor(
    private readonly exchange: Reading,
    private readonly domains: GatewayDomains,
  ) {
    this.waits = /\btext\/event-stream\b/i.test(exchange.request.headers.accept ?? '')
  }

  write(...pieces: (string | Buffer)[]): void {
    const { response } = this.exchange
    if (response.writableEnded) return
    if (!response.headersSent)
      response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8', 'X-Accel-Buffering': 'no' })
    for (const piece of pieces) response.write(piece)
  }

  /** `relay` is to go on for as long as the peer does. */
  async run<Source>(open: () => Promise<Source>, relay: (source: Source) => Promise<void>): Promise<void> {
    const { response, signal } = this.exchange
    const timer = setInterval(() => {
      if (!response.writableNeedDrain && (this.waits || response.headersSent)) this.write(this.keepAlive?.() ?? ':\n\n')
    }, KEEP_ALIVE_MS)
    try {
      await relay(await (this.waits ? this.domains.whenOnline(open, signal) : open()))
      throw new StoppedError('the peer is stopping; try again, or use another')
    } catch (error) {
      const cause: unknown = signal.aborted ? signal.reason : error
      if (!response.headersSent && !(this.waits && cause instanceof StoppedError)) throw cause
      this.write(notice('failure', failureOf(cause)))
      response.end()
    } finally {
      clearInterval(timer)
    }
  }
}
