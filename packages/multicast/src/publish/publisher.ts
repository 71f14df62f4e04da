import { formatDuration, homeCellOf, obtain } from '@siftcast/schema'
import { Batch, type BatchId } from '../model/batch.js'
import { cellAt, HOME_INDEX, type Cell } from '../model/cell.js'
import type { NewEvent } from '../model/event.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Sharding } from '../model/sharding.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Failure } from '../runtime/effects.js'
import { Lane } from './lane.js'
import { SetBack } from './set-back.js'

/** Signs batches, and sends each to this peer's home cell. */
export class Publisher {
  private readonly run: string
  private readonly homeNumber: number
  private readonly nextSequence = new Map<string, number>()
  private lastTimeMs = 0
  /** Per domain, the last batch that came with its id. */
  private readonly lastNumbered = new Map<string, { run: string; timeMs: number }>()
  /** By domain, for the outbox's batches and for the others. */
  private readonly setBacks = new Map<string, SetBack>()
  /** By run and cell. */
  private readonly lanes = new Map<string, Lane>()
  /** By home cell, so that a peer which seldom publishes spares a hot root too. */
  private readonly shardings = new Map<string, Sharding>()
  /** When each unanswered call began, and why it was last put off. */
  private readonly calls = new Map<number, { startedMs: number; reason?: string | undefined }>()

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly requests: Requests,
  ) {
    this.run = context.draw()
    this.homeNumber = homeCellOf(context.signer)
  }

  get laneCount(): number {
    return this.lanes.size
  }

  publish(id: number, domain: string, events: NewEvent[], given?: BatchId): void {
    const { context } = this
    const { run, first } = given ?? this.number(domain, events.length)
    context.counters.published += events.length
    const timeMs = given === undefined ? this.stamp() : this.stampNumbered(domain, run)
    const fields = {
      domain,
      publisher: context.signer,
      run,
      first,
      timeMs,
      setBackMs: obtain(this.setBacks, `${given === undefined}/${domain}`, () => new SetBack()).of(run, timeMs),
      schemaVersion: this.schemas.get(domain)?.schema.version ?? 0,
      // With none listed, the first release's subscribers on an index take the batch from the home cell.
      indices: [],
      ttlMs: events[0]?.ttlMs,
      attachment: events[0]?.attachment,
    }
    this.send(id, cellAt(domain, HOME_INDEX, this.homeNumber), Batch.sign(context.cryptography, fields, events))
  }

  /** Ends in `published`. */
  send(id: number, cell: Cell, batch: Batch): void {
    const { context } = this
    const { domain } = cell
    const startedMs = context.nowMs
    this.calls.set(id, { startedMs })
    const lane = obtain(
      this.lanes,
      `${batch.header.run}/${cell.id}`,
      () => new Lane(context, this.requests, cell, this.shardings.get(cell.id)),
    )
    lane.add(batch, {
      isDone: () => !this.calls.has(id),
      minReplicas: () => this.schemas.get(domain)?.schema.minReplicas ?? 1,
      onDelayed: (reason) => this.calls.has(id) && this.calls.set(id, { startedMs, reason }),
      onHeld: (subscribers) => this.finish(id, undefined, subscribers),
      onRefused: (message) => this.finish(id, { kind: 'refused', message }),
      onMoved: (sharding) => this.shardings.set(cell.id, sharding),
    })
  }

  tick(): void {
    const { nowMs, settings } = this.context
    for (const [id, { startedMs, reason }] of this.calls) {
      if (nowMs - startedMs < settings.acknowledgeTimeoutMs) break
      const cause = reason === undefined ? '; check that the network is up' : `: ${reason}`
      const message = `no acknowledgement came within ${formatDuration(settings.acknowledgeTimeoutMs)}${cause}`
      this.finish(id, { kind: 'unanswered', message })
    }
    for (const [id, lane] of this.lanes) if (lane.spent) this.lanes.delete(id)
  }

  stop(): void {
    for (const id of this.calls.keys())
      this.finish(id, { kind: 'stopped', message: 'the peer stopped before an acknowledgement came' })
  }

  private finish(call: number, failure: Failure | undefined, subscribers = false): void {
    if (this.calls.delete(call)) this.context.emit({ type: 'published', call, subscribers, failure })
  }

  private number(domain: string, count: number): BatchId {
    const first = this.nextSequence.get(domain) ?? 0
    this.nextSequence.set(domain, first + count)
    return { run: this.run, first }
  }

  /** An outbox sends many runs in turn, and only their times say which of two runs' latest values is the later. */
  private stampNumbered(domain: string, run: string): number {
    const nowMs = this.stamp()
    const last = this.lastNumbered.get(domain)
    const earliestMs = last === undefined ? nowMs : last.timeMs + Number(last.run !== run)
    const timeMs = earliestMs - nowMs > this.context.settings.recoveryWindowMs ? nowMs : Math.max(nowMs, earliestMs)
    this.lastNumbered.set(domain, { run, timeMs })
    return timeMs
  }

  /** A small step back of the clock must not make a newer event look older. A large one is a correction. */
  private stamp(): number {
    const wallMs = Math.floor(this.context.wallMs)
    const stepBackMs = this.lastTimeMs - wallMs
    if (stepBackMs <= 0 || stepBackMs > this.context.settings.recoveryWindowMs) this.lastTimeMs = wallMs
    return this.lastTimeMs
  }
}
