import { parseFilter } from '@siftcast/schema'
import { pipe } from 'it-pipe'
import { once } from 'node:events'
import type { Gap, SiftcastEvent } from '../../api/domain.js'
import { StoppedError } from '../../api/errors.js'
import type { BulkSubscription } from '../../api/internal.js'
import { markHandled } from '../../base/waiting.js'
import type { Exchange } from '../exchange.js'
import { failureOf, HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'
import type { GatewayDomains } from './domains.js'
import { checkParameters, flagIn } from './parameters.js'

/** Proxies close a response that stays silent for long. */
const KEEP_ALIVE_MS = 15_000
const RECONNECTED: Gap = { reason: 'the stream was interrupted, and does not resume where it stopped' }

const notice = (type: string, data: object): string => `event: ${type}\ndata: ${JSON.stringify(data)}\n\n`

/** `json` is one line, and goes out as it was signed. */
function messageOf({ id, publisher, time, json, payload }: SiftcastEvent): string {
  const tail = payload === undefined ? '' : `,"payload":"${Buffer.from(payload).toString('base64')}"`
  return `data: ${JSON.stringify({ id, publisher, time }).slice(0, -1)},"data":${json}${tail}}\n\n`
}

/** `GET /domains/NAME/events`: a subscription as Server-Sent Events, consumed only as fast as the client reads. */
export class Streams {
  size = 0

  constructor(private readonly domains: GatewayDomains) {}

  async serve(exchange: Exchange, name: string): Promise<void> {
    if (this.size >= HTTP_LIMITS.streams) {
      const remedy = 'close one, or run another peer'
      throw new HttpError('ERR_LIMIT', `the gateway is at its limit of ${HTTP_LIMITS.streams} streams; ${remedy}`)
    }
    this.size++
    try {
      await this.subscribe(exchange, name)
    } finally {
      this.size--
    }
  }

  private async subscribe(exchange: Exchange, name: string): Promise<void> {
    const { request, response, query, signal } = exchange
    checkParameters(query, ['filter', 'since', 'latest', 'ordered'])
    const filter = parseFilter(query.get('filter') ?? '')
    const options = {
      since: query.get('since') ?? undefined,
      latest: flagIn(query, 'latest'),
      ordered: flagIn(query, 'ordered'),
      onGap: (gap: Gap) => void response.write(notice('gap', gap)),
      signal,
    }
    const domain = await this.domains.open(name, signal)
    const warnings: string[] = []
    const subscription = await domain.subscribe(filter, options, (message) => {
      if (!response.headersSent) warnings.push(message)
      else if (!response.writableEnded) response.write(notice('warning', { message }))
    })

    response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8', 'X-Accel-Buffering': 'no' })
    const subscribed = { domain: name, filter: filter.text, warnings }
    // EventSource sends this id back when it reconnects, and is then told that it may have missed events.
    response.write(`id: ${Date.now()}\n${notice('subscribed', subscribed)}`)
    if (request.headers['last-event-id'] !== undefined) options.onGap(RECONNECTED)
    await relay(subscription, exchange)
  }
}

/** A batch counts as consumed when the next is asked for, which is after it has been written. */
async function* batchesOf(subscription: BulkSubscription): AsyncGenerator<SiftcastEvent[]> {
  for (let events = await subscription.read(); events !== undefined; events = await subscription.read()) {
    yield events
    subscription.consumed(events.length)
  }
}

async function relay(subscription: BulkSubscription, { response, signal }: Exchange): Promise<void> {
  const close = (): void => markHandled(subscription.close())
  const keepAlive = setInterval(() => response.writableNeedDrain || response.write(':\n\n'), KEEP_ALIVE_MS)
  signal.addEventListener('abort', close)
  try {
    signal.throwIfAborted()
    await pipe(batchesOf(subscription), async (batches) => {
      for await (const events of batches) {
        if (!response.write(events.map(messageOf).join(''))) await once(response, 'drain', { signal })
      }
    })
    throw new StoppedError('the peer is stopping; try again, or use another')
  } catch (error) {
    response.end(notice('failure', failureOf(signal.aborted ? signal.reason : error)))
  } finally {
    clearInterval(keepAlive)
    close()
  }
}
