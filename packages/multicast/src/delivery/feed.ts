import { filterCovering, type Filter } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { homeCells, type Cell } from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Branch } from '../tree/branch.js'
import { Sieve } from '../tree/sieve.js'
import type { Forest } from '../tree/tap.js'
import { Wants } from '../tree/wants.js'
import type { Head, PerLog, Span } from '../wire/messages.js'
import type { Cursor } from './cursor.js'
import { Reader, type Concerns, type ReaderOwner } from './reader.js'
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
  onBatch: (feed: Feed, batch: Batch) => void
}

export interface FeedParts {
  context: Context
  schemas: KnownSchemas
  requests: Requests
  trees: Forest
  watcher?: FeedWatcher | undefined
  /** Is told when a feed enters and leaves a tree. */
  registry: { enter: (feed: Feed, cell: Cell) => void; leave: (feed: Feed, cell: Cell) => void }
}

/**
 * A reader in each home log, a place in one tree, and the subscriptions that they serve. Subscriptions that keep up
 * share a feed, so one more costs only its filter. One that falls behind moves to a copy, and holds up no other.
 */
export class Feed implements Branch, ReaderOwner {
  readonly congested = false
  readonly readers: Reader[]
  earlyBytes = 0
  /** The tree that it is in. It is in none while it reads only stored events. */
  cell: Cell | undefined
  private isInTree = false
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
    cursorOf: (home: number) => Cursor | undefined,
    /** Given for a subscription that follows the readers itself. Its feed is not shared. */
    private readonly onReaderAdvanced?: (reader: Reader) => void,
  ) {
    this.wants = new Wants(parts.context, () => void this.stepSoon())
    this.readers = homeCells(domain).map(
      (cell) => new Reader(parts.context, parts.requests, this, cell, cursorOf(cell.number)),
    )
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
    const { cell, parts, readers } = this
    const isCutOff =
      cell === undefined || parts.trees.isCutOff(cell) || readers.some(({ cell }) => parts.trees.isCutOff(cell))
    return !isCutOff && this.lag === 0 && readers.every((reader) => reader.caughtUp)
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
    for (const reader of this.readers) reader.close()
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
    const feed = new Feed(this.parts, this.domain, this.terms, (home) => this.readers[home]?.cursor?.copy())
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

  onJoined(step: number, news: PerLog<Head[]>): void {
    news.forEach((heads, home) => heads && this.readers[home]?.onHeads(heads))
    for (const [taker, carriedBy] of this.unconfirmed) {
      if (carriedBy > step) break
      this.unconfirmed.delete(taker)
      this.parts.watcher?.onInForce(taker)
      taker.onInForce()
    }
  }

  onSpan(home: number, span: Span): void {
    this.readers[home]?.onSpan(span)
  }

  onProgress(spans: PerLog<Span>): void {
    spans.forEach((span, home) => span && this.onSpan(home, span))
  }

  onRefused(limit: string): void {
    for (const taker of [...this.unconfirmed.keys()]) taker.onRefused(limit)
  }

  onBatch(batch: Batch, concerns: Concerns): void {
    this.parts.watcher?.onBatch(this, batch)
    for (const [taker, share] of this.sieve.sift(batch)) {
      if (concerns(taker.terms)) taker.onBatch(share)
      if (taker.paused) this.stalled.add(taker)
    }
  }

  onGap(reason: string, concerns: Concerns): void {
    for (const taker of this.takers.keys()) {
      if (concerns(taker.terms)) taker.onGap(reason)
      if (taker.paused) this.stalled.add(taker)
    }
  }

  onAdvanced(reader: Reader): void {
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
    this.isInTree = false
    parts.registry.leave(this, cell)
    parts.trees.leave(cell, this)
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
    this.parts.trees.update(cell, this, nextStep, this.isInTree ? added : wants.current(), removed)
    this.isInTree = true
  }
}
