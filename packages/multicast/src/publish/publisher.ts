import { formatDuration, homeCellOf, type Index } from '@siftcast/schema'
import { Batch } from '../batch/batch.js'
import type { BatchEvent } from '../batch/event.js'
import type { Context } from '../core/context.js'
import type { Failure } from '../core/effects.js'
import type { NewEvent } from '../core/inputs.js'
import { cellAt, HOME_INDEX, type Cell } from '../domain/cell.js'
import type { Requests } from '../routing/requests.js'
import type { Answer } from '../wire/messages.js'
import { Lane, type Publication } from './lane.js'

class Call implements Publication {
  done = false
  private subscribers = false
  readonly startedMs: number

  constructor(
    private readonly context: Context,
    private readonly calls: Set<Call>,
    private readonly id: number,
    private partsLeft: number,
  ) {
    this.startedMs = context.nowMs
    calls.add(this)
  }

  onAnswer(cell: Cell, answer: Extract<Answer, { type: 'held' | 'refused' }>): void {
    if (answer.type === 'refused') return this.finish({ kind: 'refused', message: answer.reason })
    // Every subscription has a branch in every home tree, so the home root speaks for the whole domain.
    if (cell.index === HOME_INDEX) this.subscribers = answer.subscribers
    if (--this.partsLeft === 0) this.finish(undefined)
  }

  finish(failure: Failure | undefined): void {
    if (this.done) return
    this.done = true
    this.calls.delete(this)
    this.context.emit({ type: 'published', call: this.id, subscribers: this.subscribers, failure })
  }
}

/** Signs batches, and sends each event to one cell per index. */
export class Publisher {
  private readonly run: string
  private readonly homeNumber: number
  private readonly nextSequence = new Map<string, number>()
  private lastTimeMs = 0
  private readonly lanes = new Map<string, Lane>()
  private readonly calls = new Set<Call>()

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
  ) {
    this.run = context.draw()
    this.homeNumber = homeCellOf(context.signer)
  }

  get laneCount(): number {
    return this.lanes.size
  }

  publish(id: number, domain: string, events: NewEvent[]): void {
    const { context } = this
    const record = context.records.get(domain)
    const first = this.nextSequence.get(domain) ?? 0
    this.nextSequence.set(domain, first + events.length)
    context.counters.published += events.length
    const fields = {
      domain,
      publisher: context.signer,
      run: this.run,
      first,
      timeMs: this.stamp(),
      schemaVersion: record?.schema.version ?? 0,
      indices: [...(record?.indices.keys() ?? [])],
    }
    const batch = Batch.sign(context.cryptography, fields, events)

    const parts: [Cell, Batch][] = [[cellAt(domain, HOME_INDEX, this.homeNumber), batch]]
    for (const [indexId, index] of record?.indices ?? []) {
      for (const [number, share] of byCell(batch, index))
        parts.push([cellAt(domain, indexId, number), batch.subset(share)])
    }
    const call = new Call(context, this.calls, id, parts.length)
    for (const [cell, part] of parts) this.laneOf(cell).add(part, call)
  }

  tick(): void {
    const { nowMs, settings } = this.context
    for (const call of this.calls) {
      if (nowMs - call.startedMs < settings.acknowledgeTimeoutMs) break
      const message = `no acknowledgement came within ${formatDuration(settings.acknowledgeTimeoutMs)}; check that the network is up`
      call.finish({ kind: 'unanswered', message })
    }
    for (const [id, lane] of this.lanes) if (lane.spent) this.lanes.delete(id)
  }

  stop(): void {
    for (const call of this.calls)
      call.finish({ kind: 'stopped', message: 'the peer stopped before an acknowledgement came' })
  }

  /** A small step back of the clock must not make a newer event look older. A large one is a correction. */
  private stamp(): number {
    const wallMs = Math.floor(this.context.wallMs)
    const stepBackMs = this.lastTimeMs - wallMs
    if (stepBackMs <= 0 || stepBackMs > this.context.settings.recoveryWindowMs) this.lastTimeMs = wallMs
    return this.lastTimeMs
  }

  private laneOf(cell: Cell): Lane {
    let lane = this.lanes.get(cell.id)
    if (lane === undefined) this.lanes.set(cell.id, (lane = new Lane(this.context, this.requests, cell)))
    return lane
  }
}

function byCell(batch: Batch, index: Index): Map<number, BatchEvent[]> {
  const cells = new Map<number, BatchEvent[]>()
  for (const event of batch.events) {
    const number = index.cellOf(event.data ?? {})
    const share = cells.get(number)
    if (share === undefined) cells.set(number, [event])
    else share.push(event)
  }
  return cells
}
