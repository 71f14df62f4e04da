import { filterCovering, HOME_CELLS, type Filter } from '@siftcast/schema'
import type { CellPosition } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'
import { inShard, type Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Branch } from '../tree/branch.js'
import { Sieve } from '../tree/sieve.js'
import type { Forest } from '../tree/tap.js'
import { Wants } from '../tree/wants.js'
import type { Head, Span } from '../wire/messages.js'
import type { Mark } from './cursor.js'
import type { Concerns, Reader, ReaderOwner } from './reader.js'
import { Readers, type ReadersParts, type Start } from './readers.js'
import type { Terms } from './terms.js'

/** The pages that a lean subscription has on their way, from all logs together. */
const LEAN_PULLS = 2

/** A subscription, as its feed sees it. */
export interface Taker {
  readonly terms: Terms
  /** The application has enough waiting. */
  readonly paused: boolean
  readonly isLean?: boolean
  /** A peer may have hundreds like it, each with pages of its own, so those wait outside the heap. */
  readonly isOneOfMany?: boolean
  readonly usesNoIndex?: boolean
  feed: Feed | undefined
  onBatch: (batch: Batch) => void
  onGap: (reason: string) => void
  /** Its filter is in force at every home root. */
  onInForce: () => void
  onRefused: (limit: string) => void
}

/** What an audit is told of all feeds. */
export interface FeedWatcher {
  onFilter: (taker: Taker, filter: Filter) => void
  onInForce: (taker: Taker) => void
  /** What is left of a share without the events that would come out of order, and are not owed. */
  inOrder: (taker: Taker, share: Batch, isAgeSure: boolean) => Batch | undefined
  onBatch: (feed: Feed, batch: Batch, isTooOld: boolean) => void
  onPassedOver: (feed: Feed, reader: Reader, epoch: string, position: number) => void
}

/** A feed's place in one shard of its tree. `step` is the last in force there. */
type Limb = Branch & { step: number; cell: Cell | undefined }

export interface FeedParts extends ReadersParts {
  schemas: KnownSchemas
  trees: Forest
  watcher?: FeedWatcher | undefined
  /** Is told when a feed enters and leaves a tree. */
  registry: { enter: (feed: Feed, cell: Cell) => void; leave: (feed: Feed, cell: Cell) => void }
}

/**
 * A reader in each home log, a place in one tree and its shards, and the subscriptions that they serve. Subscriptions that keep up
 * share a feed, so one more costs only its filter. One that falls behind moves to a copy, and holds up no other.
 */
export class Feed implements ReaderOwner {
  earlyBytes = 0
  /** The tree that it is in. It is in none while it reads only stored events. */
  cell: Cell | undefined
  private readonly logs: Readers
  /** By shard. */
  private readonly limbs: Limb[] = []
  private readonly takers = new Map<Taker, Filter>()
  private readonly sieve = new Sieve<Taker>()
  private readonly wants: Wants
  private knownPullFilter: Filter | undefined
  /** Those whose filters are not yet in force, each with the step that carries it, in order. */
  private readonly unconfirmed = new Map<Taker, number>()
  private nextStep: number | undefined
  private readonly stalled = new Set<Taker>()
  /** A reader waits for another's pull to end. They then take turns, from `firstReader` on. */
  private isPullWanted = false
  private firstReader = 0

  constructor(
    private readonly parts: FeedParts,
    readonly domain: string,
    readonly terms: Terms,
    start: Start,
    /** Given for a subscription that follows the readers itself. Its feed is not shared. */
    private readonly onReaderAdvanced?: (reader: Reader) => void,
  ) {
    this.wants = new Wants(parts.context, () => void this.stepSoon())
    this.logs = new Readers(parts, this, domain, start)
  }

  /** By the number of their log. */
  get readers(): readonly Reader[] {
    return this.logs.all
  }

  get subscriptions(): number {
    return this.takers.size
  }

  get paused(): boolean {
    return this.takers.size === 1 && this.takers.keys().next().value?.paused === true
  }

  get isOneOfMany(): boolean {
    return this.takers.keys().next().value?.isOneOfMany === true
  }

  /** Another subscription may join it. */
  get isOpen(): boolean {
    return this.onReaderAdvanced === undefined && !this.paused
  }

  get lag(): number {
    return this.readers.reduce((sum, reader) => sum + (reader.cursor?.lag ?? 0), 0)
  }

  /** Events can reach it, and it has read all that it knows of. */
  get isCurrent(): boolean {
    const { limbs, parts, readers } = this
    const isCutOff = [...limbs, ...readers].some(({ cell }) => cell === undefined || parts.trees.isCutOff(cell))
    return this.cell !== undefined && !isCutOff && this.lag === 0 && readers.every((reader) => reader.caughtUp)
  }

  get keepsHistory(): boolean {
    return this.parts.schemas.get(this.domain)?.schema.history !== undefined
  }

  get pullFilter(): Filter {
    return (this.knownPullFilter ??= filterCovering(this.wants.current()))
  }

  /** Adds a subscription, or changes its filter. */
  set(taker: Taker, filter: Filter): void {
    if (this.takers.get(taker)?.text === filter.text) return
    this.withdraw(taker)
    taker.feed = this
    this.takers.set(taker, filter)
    this.sieve.add(filter, taker)
    this.wants.add(filter)
    this.unconfirmed.set(taker, this.stepSoon())
    this.parts.watcher?.onFilter(taker, filter)
  }

  isInForce(taker: Taker): boolean {
    return !this.unconfirmed.has(taker)
  }

  remove(taker: Taker): void {
    this.withdraw(taker)
    taker.feed = undefined
    if (this.takers.size > 0) return void this.stepSoon()
    this.leaveTree()
    this.wants.close()
    this.logs.close()
  }

  /** The cursors are in the home logs, so they hold in any tree. What passes during the move is pulled. */
  follow(cell: Cell): void {
    if (cell.id === this.cell?.id) return
    this.leaveTree()
    this.cell = cell
    this.parts.registry.enter(this, cell)
    this.stepSoon()
  }

  /** Moves some subscriptions to a feed of their own, which goes on from here. */
  split(takers: Taker[], cell: Cell): void {
    const feed = new Feed(this.parts, this.domain, this.terms, this.logs.copy())
    feed.follow(cell)
    for (const taker of takers) {
      const filter = this.takers.get(taker)
      this.remove(taker)
      if (filter !== undefined) feed.set(taker, filter)
    }
    for (const reader of feed.readers) reader.review()
  }

  catchUp(): void {
    const { readers, firstReader } = this
    for (const reader of [...readers.slice(firstReader), ...readers.slice(0, firstReader)]) reader.catchUp()
  }

  askToPull(): boolean {
    if (this.takers.size > 1 || this.takers.keys().next().value?.isLean !== true) return true
    const mayPull = this.readers.reduce((sum, { pulls }) => sum + pulls, 0) < LEAN_PULLS
    this.isPullWanted ||= !mayPull
    return mayPull
  }

  onPullEnded(reader: Reader): void {
    if (!this.isPullWanted) return reader.catchUp()
    this.isPullWanted = false
    this.firstReader = reader.cell.number + 1
    this.catchUp()
  }

  /** Frees the live spans that were kept for later. They can be pulled. */
  dropEarly(): void {
    for (const reader of this.readers) reader.dropEarly()
  }

  onHeads(log: number, heads: Head[]): void {
    this.logs.onHeads(log, heads)
    if (this.limbs.length <= this.logs.shards) this.stepSoon()
  }

  positionOf(reader: Reader): CellPosition | undefined {
    return this.logs.positionOf(reader)
  }

  mayRead(reader: Reader, mark: Mark): boolean {
    return this.logs.mayRead(reader, mark)
  }

  onRefused(limit: string): void {
    for (const taker of [...this.unconfirmed.keys()]) taker.onRefused(limit)
  }

  onBatch(batch: Batch, concerns: Concerns, isAgeSure: boolean): void {
    const { watcher } = this.parts
    let isTooOld = false
    for (const [taker, share] of this.sieve.sift(batch)) {
      let due = concerns(taker.terms) ? share : undefined
      if (due !== undefined && watcher !== undefined) due = watcher.inOrder(taker, due, isAgeSure)
      if (due !== undefined) taker.onBatch(due)
      isTooOld ||= due !== share
      if (taker.paused) this.stalled.add(taker)
    }
    watcher?.onBatch(this, batch, isTooOld)
  }

  onPassedOver(reader: Reader, epoch: string, position: number): void {
    this.parts.watcher?.onPassedOver(this, reader, epoch, position)
  }

  onGap(reason: string, concerns: Concerns): void {
    for (const taker of this.takers.keys()) {
      if (concerns(taker.terms)) taker.onGap(reason)
      if (taker.paused) this.stalled.add(taker)
    }
  }

  onAdvanced(reader: Reader): void {
    this.logs.onAdvanced(reader)
    this.onReaderAdvanced?.(reader)
    if (this.stalled.size === 0) return
    for (const taker of this.stalled) if (this.takers.size > 1 && this.cell) this.split([taker], this.cell)
    this.stalled.clear()
  }

  private withdraw(taker: Taker): void {
    const filter = this.takers.get(taker)
    if (filter === undefined) return
    this.takers.delete(taker)
    this.unconfirmed.delete(taker)
    this.stalled.delete(taker)
    this.sieve.remove(filter, taker)
    this.wants.remove(filter)
  }

  private leaveTree(): void {
    const { cell, parts } = this
    if (cell === undefined) return
    this.cell = undefined
    parts.registry.leave(this, cell)
    for (const limb of this.limbs) {
      if (limb.cell !== undefined) parts.trees.leave(limb.cell, limb)
      limb.cell = undefined
    }
  }

  private limbFor(shard: number): Limb {
    const first = shard * HOME_CELLS
    const subscriptions = (): number => this.subscriptions
    const onSpan = (home: number, span: Span): void => this.readers[first + home]?.onSpan(span)
    const limb: Limb = {
      step: 0,
      cell: undefined,
      congested: false,
      get subscriptions() {
        return subscriptions()
      },
      onJoined: (step, news) => {
        limb.step = step
        news.forEach((heads, home) => heads && this.onHeads(first + home, heads))
        this.confirm()
      },
      onSpan,
      onProgress: (spans) => spans.forEach((span, home) => span && onSpan(home, span)),
      onRefused: (limit) => this.onRefused(limit),
    }
    return limb
  }

  /** A step is in force once it is so in every shard. */
  private confirm(): void {
    if (this.limbs.length <= this.logs.shards) return
    const inForce = Math.min(...this.limbs.map(({ step }) => step))
    for (const [taker, carriedBy] of this.unconfirmed) {
      if (carriedBy > inForce) break
      this.logs.isFresh = false
      this.unconfirmed.delete(taker)
      this.parts.watcher?.onInForce(taker)
      taker.onInForce()
    }
  }

  /** Gives the number of the step that will carry the changes so far. */
  private stepSoon(): number {
    this.parts.context.defer('sendWants', this.step)
    return (this.nextStep ??= this.parts.context.nextId())
  }

  private readonly step = (): void => {
    const { cell, nextStep, wants } = this
    this.nextStep = undefined
    const { added, removed } = wants.takeChanges()
    if (added.length + removed.length > 0) this.knownPullFilter = undefined
    if (cell === undefined || nextStep === undefined) return
    for (let shard = 0; shard <= this.logs.shards; shard++) {
      const limb = (this.limbs[shard] ??= this.limbFor(shard))
      const news = limb.cell === undefined ? wants.current() : added
      this.parts.trees.update((limb.cell ??= inShard(cell, shard)), limb, nextStep, news, removed)
    }
  }
}
