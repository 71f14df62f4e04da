import type { BulkDomain, PositionReader } from '../api/internal.js'
import { Limiter, markHandled } from '../base/waiting.js'
import type { Backlog } from './backlog.js'
import type { FanOut } from './fan-out.js'
import type { Message } from './message.js'
import type { Progress } from './progress.js'
import { SubscriptionIndex, type Subscription } from './subscription.js'
import { filterOfParts } from './topic-filter.js'

const TURNS_AT_ONCE = 8
const TURN = { clients: 64, bytesPerClient: 4 * 1024 * 1024, ms: 10_000 }
/** Nothing tells when a reader has become current without an event. */
const CHECK_MS = 10

interface CatchUpParts {
  domain: BulkDomain
  fanOut: FanOut
  backlog: Backlog
}

/** A client that is behind. */
export interface Straggler {
  readonly progress: Progress
  readonly waitingBytes: number
  subscriptions(): Subscription[]
  send(): void
  onCurrent(): void
  onGap(reason: string): void
  onFailure(error: unknown): void
}

/** Lets the clients that are behind read the history in turns. Between turns, such a client costs only its position. */
export class CatchUp {
  private readonly limiter = new Limiter(TURNS_AT_ONCE)
  /** Those that have yet to begin, by position. Clients that stalled together share their turns. */
  private readonly queued = new Map<string, Turn>()

  constructor(private readonly parts: CatchUpParts) {}

  ask(client: Straggler): Turn {
    const from = client.progress.frontier()
    const key = Buffer.from(from).toString('latin1')
    const queued = this.queued.get(key)
    const turn = queued !== undefined && queued.clients.size < TURN.clients ? queued : this.queue(key, from)
    turn.clients.add(client)
    return turn
  }

  private queue(key: string, from: Uint8Array): Turn {
    const turn = new Turn(this.parts, from)
    this.queued.set(key, turn)
    const run = async (): Promise<void> => {
      // A turn is mostly asked for within a callback of another reader, where positions are not settled.
      await new Promise(setImmediate)
      if (this.queued.get(key) === turn) this.queued.delete(key)
      await turn.run()
    }
    this.limiter.run(run).catch((error: unknown) => turn.end((client) => client.onFailure(error)))
    return turn
  }
}

/** One read from one position. Each client leaves it when it has enough waiting, or is current. */
export class Turn {
  readonly clients = new Set<Straggler>()
  private readonly index = new SubscriptionIndex()
  private readonly subscriptions = new Map<Straggler, Subscription[]>()
  private readonly ended = Promise.withResolvers<undefined>()
  private reader: PositionReader | undefined
  private timer: NodeJS.Timeout | undefined
  private endMs = Infinity

  constructor(
    private readonly parts: CatchUpParts,
    private readonly from: Uint8Array,
  ) {}

  async run(): Promise<void> {
    for (const client of this.clients) this.subscriptions.set(client, client.subscriptions())
    const subscriptions = [...this.subscriptions.values()].flat()
    if (subscriptions.length === 0) return this.end((client) => client.onCurrent())
    for (const subscription of subscriptions) this.index.add(subscription)
    const reader = (this.reader = this.parts.domain.readByPosition({
      filter: filterOfParts([...new Set(subscriptions.map(({ filter }) => filter))]),
      from: this.from,
      onEvents: (events, expiryOf) => {
        const from = reader.position()
        const offer = (message: Message, each: Subscription): void => each.recipient.offerStored(message, each, from)
        events.forEach((event, at) => this.index.match(event, expiryOf(at), offer))
        // Once the position has moved past them.
        queueMicrotask(() => this.afterEvents())
      },
      onGap: (reason) => this.clients.forEach((client) => client.onGap(reason)),
      onFailure: (error) => this.end((client) => client.onFailure(error)),
    }))
    for (const { progress } of this.clients) progress.frontier = () => reader.position()
    this.endMs = performance.now() + TURN.ms
    this.timer = setInterval(() => this.check(), CHECK_MS)
    markHandled(reader.started().then(() => this.check()))
    await this.ended.promise
  }

  /** The client's frontier stands still where it has come to. */
  leave(client: Straggler): void {
    const { reader } = this
    if (!this.clients.delete(client) || reader === undefined) return
    client.progress.standAt(reader.position())
    for (const subscription of this.subscriptions.get(client) ?? []) this.index.remove(subscription)
    if (this.clients.size > 0) return
    reader.close()
    clearInterval(this.timer)
    this.ended.resolve(undefined)
  }

  end(then: (client: Straggler) => void): void {
    for (const client of [...this.clients]) {
      this.leave(client)
      then(client)
    }
  }

  private afterEvents(): void {
    const { backlog } = this.parts
    this.check()
    for (const client of [...this.clients]) client.send()
    const enoughBytes = Math.max(0, Math.min(TURN.bytesPerClient, backlog.roomBytes))
    for (const client of [...this.clients]) if (client.waitingBytes > enoughBytes) this.leave(client)
    backlog.relieve()
  }

  private check(): void {
    if (this.clients.size === 0) return
    if (this.reader?.isCurrent === true && this.parts.fanOut.isCurrent) this.end((client) => client.onCurrent())
    else if (performance.now() > this.endMs) this.end((client) => client.send())
  }
}
