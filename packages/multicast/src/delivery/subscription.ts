import { bindFilter, EVERYTHING, HOME_CELLS, LIMITS, planFilter, readsOnly, type Filter } from '@siftcast/schema'
import type { Batch } from '../batch/batch.js'
import type { BatchEvent } from '../batch/event.js'
import type { Context } from '../core/context.js'
import type { Failure } from '../core/effects.js'
import type { Input } from '../core/inputs.js'
import type { SubscriptionStatus } from '../core/status.js'
import { cellAt, homeCells, indexIdOf, type Cell } from '../domain/cell.js'
import { mayHavePublished } from '../domain/schema-record.js'
import { LatestValues } from '../log/latest-values.js'
import type { Requests } from '../routing/requests.js'
import type { Trees } from '../tree/trees.js'
import type { Position } from '../wire/generated/siftcast.js'
import { Cursor } from './cursor.js'
import { DurablePosition } from './durable-position.js'
import { Outlet } from './outlet.js'
import { Reader, type ReaderOwner } from './reader.js'

export type SubscribeInput = Extract<Input, { type: 'subscribe' }>

export interface SubscriptionParts {
  context: Context
  requests: Requests
  trees: Trees
}

/** Clocks run at slightly different rates, which adds up over a long subscription. */
const DRIFT = 1.001
/** While schemas change faster than readers retire, a subscription keeps to the home cells, which never move. */
const MAX_RETIRING = 512

/**
 * A fetch reads `stored` events and ends. The latest values are read in two rounds: first each cell's `latest`, and then
 * all `changes` since that began, because a holder leaves out a value that is superseded while it is being read.
 */
type Phase = 'stored' | 'latest' | 'changes' | 'live' | 'ended'

/** One `subscribe` or `fetch`: a reader per cell, and one outlet. */
export class Subscription implements ReaderOwner {
  earlyBytes = 0
  readonly outlet: Outlet
  readonly durable: DurablePosition | undefined
  private phase: Phase
  private subscribed = false
  private filter: Filter
  private latest: LatestValues<{ batch: Batch; event: BatchEvent }> | undefined
  private readonly context: Context
  /** By cell and `lacking`. */
  private readonly readers = new Map<string, Reader>()
  /** Readers of an earlier plan, which go on until the events published under its schema have all landed. */
  private readonly retiring = new Set<Reader>()
  private retireMs = Infinity
  private readonly startedMs: number
  private advancedMs: number

  constructor(
    private readonly parts: SubscriptionParts,
    private readonly input: SubscribeInput,
    private readonly start: Position,
  ) {
    const context = (this.context = parts.context)
    this.startedMs = context.nowMs - timeAwayMs(start, context.wallMs)
    this.advancedMs = context.nowMs
    this.filter = input.filter
    this.phase = start.latestPending ? 'latest' : input.fetch === true ? 'stored' : 'live'
    this.durable = input.durable && new DurablePosition(start)
    // The publisher's clock and this one may each be off from the root's.
    const earliestMs =
      this.readsHistory || start.sinceMs !== undefined ? -Infinity : start.startedAtMs - 2 * LIMITS.clockSkewMs
    this.outlet = new Outlet(context, input.subscription, earliestMs, this.durable)
  }

  get domain(): string {
    return this.input.domain
  }

  get ended(): boolean {
    return this.phase === 'ended'
  }

  get paused(): boolean {
    return this.outlet.paused
  }

  get sinceMs(): number | undefined {
    return this.start.sinceMs ?? (this.readsHistory ? 0 : undefined)
  }

  get latestOnly(): boolean {
    return this.phase === 'latest'
  }

  get startedAtMs(): number {
    return this.start.startedAtMs
  }

  get isResumed(): boolean {
    return this.input.durable?.position !== undefined
  }

  get elapsedMs(): number {
    return 1 + DRIFT * (this.context.nowMs - this.startedMs)
  }

  get ageMs(): number {
    return this.phase === 'stored' || this.phase === 'latest' ? 0 : this.elapsedMs
  }

  private get readsHistory(): boolean {
    return this.phase !== 'live' && this.phase !== 'ended'
  }

  begin(): void {
    if (this.phase === 'live') return this.replan()
    const schema = this.context.records.get(this.domain)?.schema
    this.filter = bindFilter(this.input.filter, schema)
    if (this.start.latestPending && schema !== undefined) this.latest = new LatestValues(schema)
    // The latest event is picked first and filtered second, so a holder may filter only by the value it is picked by.
    const filter =
      this.latest === undefined || readsOnly(this.filter, schema?.history?.latestBy ?? []) ? this.filter : EVERYTHING
    for (const cell of homeCells(this.domain)) this.addReader(cell, { filter, lacking: '' }, new Cursor()).survey()
  }

  /** Joins the cells that the filter needs under the domain's present schema. */
  replan(): void {
    if (this.phase !== 'live') return
    const schema = this.context.records.get(this.domain)?.schema
    const filter = (this.filter = bindFilter(this.input.filter, schema))
    const home = this.input.ordered === true || this.input.replay !== undefined || this.durable !== undefined
    const { index, cells } = planFilter(filter, schema, { home: home || this.retiring.size > MAX_RETIRING })
    const lacking = index === undefined ? '' : indexIdOf(this.context.cryptography, index)
    // A publisher whose schema lacks the index still reaches the home cells, so no race of schemas can lose an event.
    const planned = homeCells(this.domain).map((cell) => ({ cell, lacking }))
    if (index !== undefined)
      planned.push(...cells.map((number) => ({ cell: cellAt(this.domain, lacking, number), lacking: '' })))

    for (const reader of this.readers.values()) this.retiring.add(reader)
    this.retireMs = Infinity
    for (const { cell, lacking } of planned) {
      const reader = this.readers.get(readerId(cell, lacking))
      if (reader !== undefined) this.retiring.delete(reader)
      else this.follow(this.addReader(cell, { filter, lacking }, this.cursorAtStart(cell)))
    }
    for (const reader of this.readers.values()) {
      if (reader.want.filter.text === filter.text) continue
      reader.want = { ...reader.want, filter }
      this.follow(reader)
    }
  }

  onBatch(batch: Batch): void {
    if (!mayHavePublished(this.context.records.get(this.domain), batch.header)) {
      this.context.counters.unauthorised += batch.length
    } else if (this.latest === undefined) {
      this.outlet.put(batch)
    } else {
      for (const event of batch.events) {
        const key = this.latest.keyOf(event)
        if (key !== undefined) this.latest.offer(key, batch, event, { batch, event })
      }
    }
  }

  onGap(reason: string): void {
    this.outlet.gap(reason)
  }

  onAdvanced(reader: Reader): void {
    this.advancedMs = this.context.nowMs
    if (this.phase === 'live' && reader.cursor !== undefined)
      this.durable?.noteCursor(reader.cell.number, reader.cursor.snapshot(), reader.hasDelivered)
    if (!this.subscribed || this.readsHistory) this.context.defer(this.checkProgress)
  }

  consume(items: number): void {
    if (!this.outlet.consume(items)) return
    this.advancedMs = this.context.nowMs
    for (const reader of this.readers.values()) reader.catchUp()
  }

  tick(): void {
    const { nowMs, settings } = this.context
    const waitsForPeers = !this.subscribed || (this.readsHistory && !this.paused)
    if (waitsForPeers && nowMs - this.advancedMs > settings.acknowledgeTimeoutMs) {
      return this.end({
        kind: 'unanswered',
        message: `the peers that hold ${this.domain} did not answer; check that the network is up`,
      })
    }
    if (this.retiring.size === 0 || !this.allReaders('started')) return
    this.retireMs = Math.min(this.retireMs, nowMs + settings.acknowledgeTimeoutMs + settings.recoveryWindowMs)
    for (const reader of this.retiring) {
      if (nowMs >= this.retireMs && reader.cursor?.lag === 0 && this.parts.trees.get(reader.cell)?.joined)
        this.removeReader(reader)
    }
  }

  end(failure?: Failure): void {
    this.outlet.flush()
    this.close()
    this.context.emit({ type: 'ended', subscription: this.input.subscription, failure })
  }

  close(): void {
    this.phase = 'ended'
    for (const reader of this.readers.values()) this.removeReader(reader)
  }

  status(): SubscriptionStatus {
    const lag = [...this.readers.values()].reduce((sum, reader) => sum + (reader.cursor?.lag ?? 0), 0)
    const { subscription, domain } = this.input
    return { subscription, domain, filter: this.filter.text, lag, queuedBytes: this.outlet.queuedBytes }
  }

  private readonly checkProgress = (): void => {
    if (this.ended || !this.allReaders('started')) return
    // A first position that lacked a replay's start would take what had left before it for a gap.
    if (this.durable !== undefined && !this.allReaders('hasFoundStart')) return
    // Until the latest values are picked, a new event could be dropped in favour of a newer one.
    if (this.latest === undefined || this.input.fetch === true) this.confirm()
    if (!this.readsHistory || !this.allReaders('caughtUp')) return
    if (this.phase === 'latest') {
      this.phase = 'changes'
      return this.readers.forEach((reader) => reader.survey())
    }

    for (const { batch, event } of this.latest?.oldestFirst() ?? []) {
      if (event.data !== undefined && this.filter.matches(event.data)) this.outlet.put(batch, [event])
    }
    this.latest = undefined
    if (this.input.fetch === true) return this.end()
    // The same readers go on from where they stopped, so there is no hole and no repeat.
    this.phase = 'live'
    for (const reader of this.readers.values()) {
      reader.want = { filter: this.filter, lacking: '' }
      this.onAdvanced(reader)
      this.follow(reader)
    }
    this.durable?.noteLatestDone()
    this.confirm()
  }

  private confirm(): void {
    if (!this.subscribed) this.context.emit({ type: 'subscribed', subscription: this.input.subscription })
    this.subscribed = true
  }

  private allReaders(state: 'started' | 'hasFoundStart' | 'caughtUp'): boolean {
    return [...this.readers.values()].every((reader) => reader[state])
  }

  private cursorAtStart(cell: Cell): Cursor | undefined {
    const kept = this.start.cells.find(({ number }) => number === cell.number)
    // A resumed subscription with no cursor yet reads from the start, where the entries' ages tell what it is owed.
    const readsFromStart = this.start.sinceMs !== undefined || this.isResumed
    return kept !== undefined || readsFromStart ? new Cursor(kept?.cursors) : undefined
  }

  private addReader(cell: Cell, want: Reader['want'], cursor: Cursor | undefined): Reader {
    const reader = new Reader(this.context, this.parts.requests, this, cell, want, cursor)
    this.readers.set(readerId(cell, want.lacking), reader)
    return reader
  }

  private follow(reader: Reader): void {
    this.parts.trees.join(reader.cell, reader, [reader.want])
  }

  private removeReader(reader: Reader): void {
    reader.close()
    this.parts.trees.leave(reader.cell, reader)
    this.readers.delete(readerId(reader.cell, reader.want.lacking))
    this.retiring.delete(reader)
  }
}

/** How long ago a durable subscription first began. Only the wall clock can tell, and it may have been set back. */
function timeAwayMs({ startedAtMs, cells }: Position, wallMs: number): number {
  // With a kept cursor in every cell, a generous age brings nothing unwanted.
  const setBackMs = cells.length === HOME_CELLS ? 2 * LIMITS.clockSkewMs : 0
  return Math.max(0, wallMs - startedAtMs + setBackMs)
}

function readerId(cell: Cell, lacking: string): string {
  return `${lacking}/${cell.id}`
}
