import type { BulkDomain, PositionReader } from '../api/internal.js'
import type { Limiter } from '../base/waiting.js'
import type { Backlog } from './backlog.js'
import type { FanOut } from './fan-out.js'
import type { Message } from './message.js'
import type { Progress } from './progress.js'
import { SubscriptionIndex, type Subscription } from './subscription.js'
import { filterOfParts } from './topic-filter.js'

/** The clients that read the history at one time. */
export const CATCH_UP_TURNS = 8
const TURN_BYTES = 4 * 1024 * 1024
/** A turn that waits for a holder ends after this, so that others get theirs. */
const IDLE_TURN_MS = 10_000
/** Nothing tells when a reader has become current without an event. */
const CHECK_MS = 10

export interface CatchUpParts {
  domains: { messages: BulkDomain }
  fanOut: FanOut
  backlog: Backlog
  catchUpTurns: Limiter
}

/** A client that is behind. */
export interface Straggler {
  readonly progress: Progress
  readonly waitingBytes: number
  subscriptions(): Subscription[]
  onStored(message: Message, subscription: Subscription, from: Uint8Array): void
  send(): void
  onCurrent(): void
  onGap(reason: string): void
  onFailure(error: unknown): void
}

/** One turn of a client at reading from its position. Between turns, a client that is behind costs only that position. */
export class CatchUp {
  private reader: PositionReader | undefined
  private timer: NodeJS.Timeout | undefined
  private readonly ended = Promise.withResolvers<undefined>()
  private heardMs = 0
  isOver = false

  constructor(
    private readonly parts: CatchUpParts,
    private readonly client: Straggler,
  ) {
    parts.catchUpTurns.run(() => this.run()).catch((error: unknown) => this.fail(error))
  }

  /** Leaves the client's frontier standing where it has come to. */
  stop(): void {
    if (this.isOver) return
    this.isOver = true
    const { reader } = this
    if (reader !== undefined) {
      reader.close()
      this.client.progress.standAt(reader.position())
    }
    clearInterval(this.timer)
    this.ended.resolve(undefined)
  }

  private async run(): Promise<void> {
    // A turn is mostly asked for within a callback of another reader, where positions are not settled.
    await new Promise(setImmediate)
    if (this.isOver) return
    const { client, parts } = this
    const subscriptions = client.subscriptions()
    if (subscriptions.length === 0) return this.rejoin()
    const index = new SubscriptionIndex(subscriptions)
    const reader = (this.reader = parts.domains.messages.readByPosition({
      filter: filterOfParts(subscriptions.map(({ filter }) => filter)),
      from: client.progress.frontier(),
      onEvents: (events, expiryOf) => {
        const from = reader.position()
        const take = (message: Message, each: Subscription): void => client.onStored(message, each, from)
        events.forEach((event, at) => index.match(event, expiryOf(at), take))
        queueMicrotask(() => this.afterEvents())
      },
      onGap: (reason) => client.onGap(reason),
      onFailure: (error) => this.fail(error),
    }))
    client.progress.frontier = () => reader.position()
    this.heardMs = performance.now()
    this.timer = setInterval(() => this.check(), CHECK_MS)
    reader.started().then(
      () => this.check(),
      () => undefined,
    )
    await this.ended.promise
  }

  private afterEvents(): void {
    this.heardMs = performance.now()
    this.check()
    if (this.client.waitingBytes > Math.min(TURN_BYTES, this.parts.backlog.roomBytes)) this.stop()
    this.client.send()
    this.parts.backlog.relieve()
  }

  private check(): void {
    if (this.isOver) return
    if (this.reader?.isCurrent === true && this.parts.fanOut.isCurrent) return this.rejoin()
    if (performance.now() - this.heardMs < IDLE_TURN_MS) return
    this.stop()
    this.client.send()
  }

  private rejoin(): void {
    this.stop()
    this.client.onCurrent()
  }

  private fail(error: unknown): void {
    this.stop()
    this.client.onFailure(error)
  }
}
