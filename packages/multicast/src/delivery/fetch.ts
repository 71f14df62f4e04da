import type { Batch } from '../model/batch.js'
import { homeCells, shardsOf, type Cell } from '../model/cell.js'
import type { BatchEvent } from '../model/event.js'
import { ALL_PLACES, Course, MAX_SET_BACK_MS, placeAfter, placeAt } from '../model/place.js'
import type { EventPlace, Place, Places } from '../model/place.js'
import { mayHavePublished } from '../model/schema-record.js'
import type { Window } from '../runtime/inputs.js'
import { select } from '../tree/sieve.js'
import { CellScan, type ScanOwner } from './cell-scan.js'
import type { Feeds } from './feeds.js'
import { Newest } from './newest.js'
import { Subscription, type SubscribeInput } from './subscription.js'
import { Terms } from './terms.js'

/** After this many events, the rest wait until the world has had a turn. */
const EVENTS_PER_TURN = 2048

/** The stored events of all home cells and their shards, merged in order of place. For `last` it goes backwards first, to find its start. */
export class Fetch extends Subscription implements ScanOwner {
  private readonly window: Window
  /** The first event that it may deliver. */
  private start: EventPlace | undefined
  private newest: Newest | undefined
  private scans: CellScan[] = []
  private advancedMs: number

  constructor(feeds: Feeds, input: SubscribeInput) {
    const { context } = feeds.parts
    const sinceMs = input.replay?.type === 'since' ? Math.max(0, Math.floor(input.replay.sinceMs)) : 0
    const terms = new Terms(context, Math.floor(context.wallMs), sinceMs)
    terms.phase = 'stored'
    super(feeds, input, terms)
    const { after, last } = (this.window = input.window ?? {})
    this.start = after && { batch: after.batch, leaf: after.leaf + 1 }
    if (last !== undefined) this.newest = new Newest(last, this.outlet.maxBytes)
    this.advancedMs = context.nowMs
  }

  override get ended(): boolean {
    return this.scans.length === 0
  }

  get untilMs(): number | undefined {
    return this.window.untilMs
  }

  get lacking(): number | undefined {
    return this.newest?.lacking
  }

  protected override get waitedMs(): number {
    return this.paused ? 0 : this.context.nowMs - this.advancedMs
  }

  private get places(): Places {
    const { untilMs, before } = this.window
    const since = placeAt(this.terms.sinceMs ?? 0)
    const until = untilMs === undefined ? ALL_PLACES.to : placeAt(untilMs + MAX_SET_BACK_MS)
    const from = this.start !== undefined && this.start.batch > since ? this.start.batch : since
    const end = before && (before.leaf === 0 ? before.batch : placeAfter(before.batch))
    return { from, to: end !== undefined && end < until ? end : until }
  }

  override begin(): void {
    const { places } = this
    if (places.from >= places.to) return this.finish()
    this.scan(homeCells(this.domain))
  }

  onShards(cell: Cell, count: number): void {
    if (count > 0) this.scan(shardsOf(cell, count))
  }

  override close(): void {
    this.scans = []
  }

  override onRefused(limit: string): void {
    this.end({ kind: 'refused', message: limit })
  }

  /** The timer lets the next request leave before this page is read, and keeps a log of this peer's own from blocking all else. */
  onProgress(): void {
    this.advancedMs = this.context.nowMs
    this.context.onceAfter('readPage', 0, this.merge)
  }

  protected override resume(): void {
    this.onProgress()
  }

  private scan(cells: Cell[]): void {
    const { context, places } = this
    const scans = cells.map((cell) => new CellScan(context, this.feeds.parts.requests, this, cell, places))
    this.scans.push(...scans)
    for (const scan of scans) scan.askIfDue()
  }

  private askIfDue(): void {
    for (const scan of this.scans) scan.askIfDue()
  }

  private readonly merge = (): void => {
    if (this.ended || !this.scans.every((scan) => scan.started)) return
    this.confirm()
    for (const scan of this.scans) scan.advance()
    const course = new Course(this.newest !== undefined)
    for (let events = 0; !this.paused;) {
      const { scan, place } = nearestOf(this.scans, course)
      if (scan === undefined) return this.finish()
      if (events >= EVENTS_PER_TURN) this.onProgress()
      const batch = events < EVENTS_PER_TURN ? scan.take() : undefined
      if (batch === undefined) break
      events += batch.length
      this.sift(batch, place)
      if (this.lacking === 0) return this.finish()
      scan.advance()
    }
    this.askIfDue()
  }

  private sift(batch: Batch, place: Place): void {
    const { timeMs } = batch.header
    if (timeMs < (this.terms.sinceMs ?? 0) || timeMs >= (this.untilMs ?? Infinity)) return
    if ((batch.expiresMs ?? Infinity) <= this.context.nowMs) return
    if (!mayHavePublished(this.record, batch.header)) return void (this.context.counters.unauthorised += batch.length)
    const events = this.withinCursors(select(batch, this.filter, false)?.events ?? [], place)
    if (events.length > 0) this.checkOrder(batch)
    if (this.newest === undefined) this.outlet.put(batch, events)
    else this.newest.offer(batch, events)
  }

  private withinCursors(events: readonly BatchEvent[], place: Place): readonly BatchEvent[] {
    const { before } = this.window
    const from = place === this.start?.batch ? this.start.leaf : 0
    const to = place === before?.batch ? before.leaf : Infinity
    return from === 0 && to === Infinity ? events : events.filter((event) => event.place >= from && event.place < to)
  }

  private finish(): void {
    const { newest } = this
    this.newest = undefined
    this.confirm()
    if (newest === undefined || newest.kept !== undefined) {
      for (const { batch, events } of newest?.kept?.toReversed() ?? []) this.outlet.put(batch, events)
      return this.end()
    }
    this.start = newest.oldest
    for (const scan of this.scans) scan.turnRound(this.places)
    this.askIfDue()
  }
}

function nearestOf(scans: readonly CellScan[], course: Course): { scan: CellScan | undefined; place: Place } {
  let scan: CellScan | undefined
  let place = ''
  for (const each of scans) {
    const { next } = each
    if (next !== undefined && (scan === undefined || course.precedes(next, place))) [scan, place] = [each, next]
  }
  return { scan, place }
}
