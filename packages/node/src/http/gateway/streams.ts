import { parseFilter, type Filter } from '@siftcast/schema'
import type { Gap, SiftcastEvent } from '../../api/domain.js'
import type { Stream } from '../../api/internal.js'
import type { Reading } from '../exchange.js'
import { Backlog, type Relaying } from './backlog.js'
import { bookmarkIn, idOf } from './event-ids.js'
import { EventStream, messageOf, notice } from './event-stream.js'
import type { Audience } from './audience.js'
import { checkParameters, flagIn } from './parameters.js'

/** An id grows with the changes of root. One that is longer than this waits until the events have made up the rest. */
const FREE_ID_BYTES = 1024
const NO_HISTORY: Gap = { reason: 'the stream was interrupted, and resumes only on a domain with history' }
const UNREADABLE: Gap = { reason: 'the stream was interrupted, and its Last-Event-ID is not a place in this domain' }

/** A smaller event is quicker to encode again than to write on its own. */
const MIN_SHARED_BYTES = 4096

/** By an event's `data`, which the streams that keep up have in common. */
const sharedMessages = new WeakMap<object, Buffer>()

function sharedMessageOf(event: SiftcastEvent): string | Buffer {
  if (event.json.length + (event.payload?.length ?? 0) < MIN_SHARED_BYTES) return messageOf(event)
  const message = sharedMessages.get(event.data) ?? Buffer.from(messageOf(event))
  sharedMessages.set(event.data, message)
  return message
}

/** `GET /domains/NAME/events`: a subscription as Server-Sent Events, consumed only as fast as the client reads. */
export function serveEvents(
  audience: Audience,
  exchange: Reading,
  name: string,
  textOf: Relaying['textOf'] = sharedMessageOf,
): Promise<void> {
  const { query } = exchange
  checkParameters(query, ['filter', 'since', 'latest', 'ordered'])
  flagIn(query, 'ordered')
  const replay = { since: query.get('since') ?? undefined, latest: flagIn(query, 'latest') }
  return new SubscriptionStream(audience, exchange, {
    name,
    filter: parseFilter(query.get('filter') ?? ''),
    replay,
    textOf,
  }).run()
}

interface Asked {
  name: string
  filter: Filter
  replay: { since: string | undefined; latest: boolean }
  textOf: Relaying['textOf']
}

class SubscriptionStream {
  private readonly stream: EventStream
  private readonly backlog: Backlog
  /** Undefined once they have gone out with `subscribed`. */
  private firstWarnings: Set<string> | undefined = new Set()
  private firstGap: Gap | undefined
  private lastId = ''
  private bytesSinceId = 0

  constructor(
    private readonly audience: Audience,
    private readonly exchange: Reading,
    private readonly asked: Asked,
  ) {
    this.stream = new EventStream(exchange, audience.domains)
    this.backlog = new Backlog(audience, exchange)
  }

  run(): Promise<void> {
    return this.stream.run(
      () => this.subscribe(),
      (subscription) => this.relay(subscription),
    )
  }

  private async subscribe(): Promise<Stream> {
    const { name, filter, replay } = this.asked
    const { request, signal } = this.exchange
    const domain = await this.audience.domains.open(name, signal)
    const givenId = String(request.headers['last-event-id'] ?? '')
    const resume = domain.schema?.history && { bookmark: bookmarkIn(name, givenId) }
    const isResumed = resume?.bookmark !== undefined
    this.firstGap = givenId === '' || isResumed ? undefined : resume ? UNREADABLE : NO_HISTORY
    const start = (): Promise<Stream> =>
      domain.lean.subscribe(filter, {
        ...replay,
        resume,
        signal,
        onGap: (gap) => this.backlog.addGap(notice('gap', gap)),
        onWarning: (message) => this.warn(message),
      })
    if (isResumed) return this.audience.startReplay(start, {})
    return replay.latest || replay.since !== undefined ? this.audience.startReplay(start, replay) : start()
  }

  private warn(message: string): void {
    if (this.firstWarnings === undefined) this.stream.write(notice('warning', { message }))
    else this.firstWarnings.add(message)
  }

  private relay(subscription: Stream): Promise<void> {
    const { stream, backlog, firstGap } = this
    const { name, filter } = this.asked
    const subscribed = notice('subscribed', {
      domain: name,
      filter: filter.text,
      warnings: [...(this.firstWarnings ?? [])],
    })
    this.firstWarnings = undefined
    // With no history any id will do: `EventSource` sends it back when it reconnects, and is then told of its gap.
    const id = this.idLine(subscription, Infinity) ?? `id: ${Date.now()}\n`
    // A client that had the new id without the gap would never hear of it.
    stream.write(firstGap === undefined ? id + subscribed : subscribed + id + notice('gap', firstGap))
    // The place moves on while nothing matches, and retention would overtake an old one.
    stream.keepAlive = () =>
      backlog.isEmpty ? this.idLine(subscription, Infinity)?.concat(notice('position', {})) : undefined
    return backlog.relay(subscription, {
      textOf: this.asked.textOf,
      write: (pieces) => this.write(subscription, pieces),
    })
  }

  /** The id goes into the last message, since some clients ignore one that stands alone. */
  private write(subscription: Stream, pieces: Buffer[]): void {
    for (const { length } of pieces) this.bytesSinceId += length
    const line = this.idLine(subscription, FREE_ID_BYTES + this.bytesSinceId)
    const last = line === undefined ? undefined : pieces.pop()
    this.stream.write(...pieces, ...(last === undefined ? [] : [last.subarray(0, -1), `${line ?? ''}\n`]))
  }

  /** Undefined unless there is a new place to resume from, after all that was written. */
  private idLine(subscription: Stream, maxBytes: number): string | undefined {
    const bookmark = subscription.bookmark()
    const id = bookmark === undefined ? this.lastId : idOf(this.asked.name, bookmark)
    if (id === this.lastId || id.length > maxBytes) return undefined
    this.lastId = id
    this.bytesSinceId = 0
    return `id: ${id}\n`
  }
}
