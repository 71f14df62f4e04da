import { Backoff } from '../base/backoff.js'
import type { Batch } from '../model/batch.js'
import { HOME_INDEX, inShard, type Cell } from '../model/cell.js'
import { shardFor, WHOLE, type Sharding } from '../model/sharding.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer } from '../wire/messages.js'

/** One `publish` call, which is done once it is answered or given up. */
export interface Publication {
  isDone: () => boolean
  /** Of the domain's present schema. */
  minReplicas: () => number
  /** It will be sent again. */
  onDelayed: (reason: string | undefined) => void
  onHeld: (subscribers: boolean) => void
  onRefused: (reason: string) => void
  onMoved: (sharding: Sharding) => void
}

interface Part {
  readonly batch: Batch
  readonly publication: Publication
  predecessor: Predecessor | undefined
  readonly outcome: Predecessor
  /** The last answer said that it belongs in another shard, under this. */
  movesUnder?: Sharding | undefined
  /** Since when the root has been missing a predecessor that was acknowledged. */
  blockedSinceMs: number | undefined
}

/** What a part must know of the one before it, apart from its events, which can then be freed. */
interface Predecessor {
  readonly first: number
  heldMs: number | undefined
}

/**
 * One run's batches to one cell, sent until they are acknowledged. Each names the one before it, to keep their order. The lane
 * moves to another shard only when its oldest batch is turned away, so all before that are held where it was.
 */
export class Lane {
  private readonly parts = new Set<Part>()
  private last: Predecessor | undefined
  private inFlight = 0
  /** After a `retry`, nothing is sent until all answers are in and a pause has passed. Then all goes again, in order. */
  private state: 'flowing' | 'draining' | 'pausing' = 'flowing'
  private readonly backoff = new Backoff()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly cell: Cell,
    private sharding: Sharding = WHOLE,
  ) {}

  /** Nothing is waiting, and the next batch need name no predecessor. */
  get spent(): boolean {
    return this.parts.size === 0 && this.nameable(this.last) === undefined
  }

  add(batch: Batch, publication: Publication): void {
    const outcome = { first: batch.header.first, heldMs: undefined }
    const part = { batch, publication, predecessor: this.last, outcome, blockedSinceMs: undefined }
    this.last = outcome
    this.parts.add(part)
    if (this.state === 'flowing') this.send(part)
  }

  private send(part: Part): void {
    this.inFlight++
    const after = this.nameable(part.predecessor)?.first
    const minReplicas = part.publication.minReplicas()
    const { batch } = part
    const { generation } = this.sharding
    const question = { type: 'publish', batch, after, generation, ...(minReplicas > 1 && { minReplicas }) } as const
    const cell = inShard(this.cell, shardFor(batch.header.publisher, this.sharding))
    this.requests.ask(cell, question, (answer) => this.onAnswer(part, answer))
  }

  /** A predecessor that was acknowledged long ago may have left the log, and its subscribers have it by now. */
  private nameable(predecessor: Predecessor | undefined): Predecessor | undefined {
    const { nowMs, settings } = this.context
    return nowMs - (predecessor?.heldMs ?? nowMs) < settings.recoveryWindowMs ? predecessor : undefined
  }

  private onAnswer(part: Part, answer: Answer): void {
    this.inFlight--
    part.movesUnder = answer.type === 'sharded' ? answer.sharding : undefined
    if (answer.type === 'held') {
      part.outcome.heldMs = this.context.nowMs
      this.parts.delete(part)
      this.backoff.reset()
      part.publication.onHeld(answer.subscribers)
    } else if (answer.type === 'refused') {
      this.abandon(part)
      part.publication.onRefused(answer.reason)
    } else {
      if (answer.type === 'retry' && answer.cause === 'predecessor') this.onBlocked(part)
      if (answer.type === 'retry') part.publication.onDelayed(answer.reason)
      this.state = 'draining'
    }
    if (this.state !== 'draining' || this.inFlight > 0) return
    this.state = 'pausing'
    this.moveIfTold()
    this.context.after('resendBatches', this.backoff.next(), () => this.resend())
  }

  private moveIfTold(): void {
    const [oldest] = this.parts
    if (oldest?.movesUnder === undefined || this.cell.index !== HOME_INDEX) return
    this.sharding = oldest.movesUnder
    oldest.predecessor = undefined
    oldest.publication.onMoved(this.sharding)
  }

  /** An acknowledged predecessor that does not turn up is across a partition, or lost. Then order gives way. */
  private onBlocked(part: Part): void {
    if (part.predecessor?.heldMs === undefined) return
    const { nowMs, settings } = this.context
    part.blockedSinceMs ??= nowMs
    if (nowMs - part.blockedSinceMs >= settings.predecessorWaitMs) part.predecessor = undefined
  }

  private resend(): void {
    this.state = 'flowing'
    for (const part of this.parts) if (part.publication.isDone()) this.abandon(part)
    for (const part of this.parts) {
      this.context.counters.resends++
      this.send(part)
    }
  }

  /** The part will not be sent again, so its successor follows the one before it. */
  private abandon(part: Part): void {
    this.parts.delete(part)
    if (this.last === part.outcome) this.last = part.predecessor
    for (const other of this.parts) {
      if (other.predecessor !== part.outcome) continue
      other.predecessor = part.predecessor
      break
    }
  }
}
