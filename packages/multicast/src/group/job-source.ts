import { bindFilter, HOME_CELLS, obtain, parseFilter, type Filter } from '@siftcast/schema'
import { Feed, type Taker } from '../delivery/feed.js'
import type { Feeds } from '../delivery/feeds.js'
import { GAPS } from '../delivery/gaps.js'
import { timeAwayMs } from '../delivery/history-subscription.js'
import { startAt } from '../delivery/readers.js'
import { Terms } from '../delivery/terms.js'
import type { CellPosition, Checkpoint, ReadBatches } from '../format/generated/siftcast.js'
import { nameOfBatch, type Batch, type Spot } from '../model/batch.js'
import type { Founding } from '../model/group.js'
import { mayHavePublished } from '../model/schema-record.js'
import type { Context } from '../runtime/context.js'

/** A resend comes within a publisher's window of its original. A checkpoint has room for only the last few. */
const KNOWN_BATCHES = 2048
const SAVED_BATCHES = 256

export interface SourceOwner {
  /** It has enough jobs waiting. */
  readonly isFull: boolean
  onJobs: (spot: Spot, batch: Batch, places: number[]) => void
  onGap: (reason: string) => void
  onAdvanced: () => void
  onRefused: (limit: string) => void
}

/** A second reader that runs ahead, and only counts. */
interface Counter extends Taker {
  /** What it has read, less what the group has read since it began. */
  events: number
  hasCaughtUp: boolean
}

/** Reads a group's events from the home logs, as a durable subscription would, and counts those that are still to be read. */
export class JobSource implements Taker {
  readonly isOneOfMany = true
  terms: Terms
  feed: Feed | undefined
  filter: Filter
  private readonly context: Context
  private readonly givenFilter: Filter
  /** Where it stands while it has no feed. */
  private kept: CellPosition[]
  private readonly read: Set<string>
  private counter: Counter | undefined
  private wasBehind = false

  /** A group that `isNew` starts where the logs stand. Any other has been away, even if it has no position yet. */
  constructor(
    private readonly feeds: Feeds,
    private readonly owner: SourceOwner,
    private readonly domain: string,
    private readonly founding: Founding,
    { cells, read }: Pick<Checkpoint, 'cells' | 'read'>,
    isNew: boolean,
  ) {
    this.context = feeds.parts.context
    this.kept = cells
    this.read = new Set(read.flatMap(({ source, batches }) => batches.map((batch) => `${source}/${batch}`)))
    this.givenFilter = parseFilter(founding.filter)
    this.filter = this.boundFilter()
    this.terms = isNew ? new Terms(this.context, founding.startedAtMs, founding.sinceMs) : this.resumedTerms()
    this.startFeed(this)
  }

  get paused(): boolean {
    return this.owner.isFull
  }

  /** Its position can be saved. One that lacked a replay's start would take what had left before that for a gap. */
  get hasPosition(): boolean {
    return (
      this.kept.length >= HOME_CELLS || this.feed?.readers.every((each) => each.started && each.hasFoundStart) === true
    )
  }

  get unread(): number {
    return Math.max(0, this.counter?.events ?? 0)
  }

  get isCounting(): boolean {
    return this.counter === undefined ? this.feed?.isCurrent !== true : !this.counter.hasCaughtUp
  }

  position(): CellPosition[] {
    const { feed } = this
    return feed?.readers.flatMap((reader) => feed.positionOf(reader) ?? []) ?? this.kept
  }

  lastRead(): ReadBatches[] {
    const bySource = new Map<string, ReadBatches>()
    for (const name of [...this.read].slice(-SAVED_BATCHES)) {
      const [publisher = '', run = '', ...numbers] = name.split('/')
      obtain(bySource, `${publisher}/${run}`, (source) => ({ source, batches: [] })).batches.push(numbers.join('/'))
    }
    return [...bySource.values()]
  }

  hasRead({ home, epoch, position }: Spot): boolean {
    return this.feed?.readers[home]?.cursor?.hasRead(epoch, position) === true
  }

  /** Reads on, if there is room. */
  resume(): void {
    if (this.feed !== undefined) return this.feed.catchUp()
    this.terms = this.resumedTerms()
    this.startFeed(this)
  }

  /** A feed that is behind keeps live events for later, which an idle group has no use for. */
  rest(): void {
    this.count()
    this.kept = this.position()
    this.feed?.remove(this)
  }

  count(): void {
    if (this.counter !== undefined || !this.hasPosition || this.feed?.isCurrent === true) return
    const ignore = (): void => undefined
    const counter: Counter = {
      terms: this.resumedTerms(),
      paused: false,
      isOneOfMany: true,
      feed: undefined,
      events: 0,
      hasCaughtUp: false,
      onBatch: (batch) => void (counter.events += this.countsAsJobs(batch) ? batch.length : 0),
      onGap: ignore,
      onInForce: ignore,
      onRefused: ignore,
    }
    this.startFeed((this.counter = counter), () => void (counter.hasCaughtUp ||= counter.feed?.isCurrent === true))
  }

  tick(): void {
    const isBehind = this.feed?.isCurrent !== true
    if (!isBehind) this.stopCounting()
    else if (this.feed === undefined || (this.wasBehind && this.paused)) this.count()
    this.wasBehind = isBehind && this.paused
  }

  rebind(): void {
    this.filter = this.boundFilter()
    for (const taker of [this, this.counter]) if (taker?.feed !== undefined) this.enter(taker.feed, taker)
  }

  close(): void {
    this.stopCounting()
    this.feed?.remove(this)
  }

  onBatch(batch: Batch): void {
    const spot = batch.provenance?.spot
    if (spot === undefined || !this.countsAsJobs(batch)) return
    if (this.counter !== undefined) this.counter.events -= batch.length
    const name = nameOfBatch(batch)
    if (this.read.has(name)) return
    this.read.add(name)
    for (const oldest of this.read) if (this.read.size <= KNOWN_BATCHES || !this.read.delete(oldest)) break
    this.owner.onJobs(
      spot,
      batch,
      batch.events.map(({ place }) => place),
    )
  }

  onGap(reason: string): void {
    // Jobs have no order to lose.
    if (reason === GAPS.disordered) return
    this.stopCounting()
    this.owner.onGap(reason)
  }

  onInForce(): void {
    this.owner.onAdvanced()
  }

  onRefused(limit: string): void {
    this.owner.onRefused(limit)
  }

  private countsAsJobs(batch: Batch): boolean {
    const isExpired = (batch.expiresMs ?? Infinity) <= this.context.nowMs
    return !isExpired && !batch.removes && mayHavePublished(this.feeds.parts.schemas.get(this.domain), batch.header)
  }

  private boundFilter(): Filter {
    return bindFilter(this.givenFilter, this.feeds.parts.schemas.get(this.domain)?.schema)
  }

  private resumedTerms(): Terms {
    const { startedAtMs, sinceMs } = this.founding
    return new Terms(
      this.context,
      startedAtMs,
      sinceMs,
      timeAwayMs({ startedAtMs, cells: this.position() }, this.context.wallMs),
    )
  }

  private startFeed(taker: Taker, onAdvanced = (): void => this.owner.onAdvanced()): void {
    const { terms } = taker
    const start = startAt(this.position(), terms)
    this.enter(new Feed(this.feeds.parts, this.domain, terms, start, onAdvanced), taker)
  }

  private enter(feed: Feed, taker: Taker): void {
    feed.set(taker, this.filter)
    feed.follow(this.feeds.cellFor(this.domain, this.filter))
  }

  private stopCounting(): void {
    this.counter?.feed?.remove(this.counter)
    this.counter = undefined
  }
}
