import { newerOf, shardingOf, WHOLE, type Sharding } from '../model/sharding.js'
import type { Context } from '../runtime/context.js'
import type { Head } from '../wire/messages.js'
import type { Cursor, Mark } from './cursor.js'
import { PATIENCE_IN_WINDOWS, type Reader } from './reader.js'

/** The feed, as the generations of one home cell see it. */
export interface GenerationsOwner {
  /** Those of the home log, first, and of its shards in order. */
  readers: () => Reader[]
  onPassed: (home: Reader) => void
}

/**
 * Keeps a publisher's order as it moves between a home cell and its shards: no log is read under a generation until all
 * have been read up to their markers of it. A log that brings no such marker is waited for as a missing segment is.
 */
export class Generations {
  /** The newest that may be read. */
  passed: number
  private sharding: Sharding = WHOLE
  /** As the home log names it now, which is less than before if that log was lost. */
  private widestAtHome = 0
  private isHeldBack = false
  /** Since when it has waited for a marker. */
  private missingSinceMs: number | undefined
  private restsUntilMs = -Infinity

  constructor(
    private readonly context: Context,
    private readonly owner: GenerationsOwner,
    private readonly beganAt: number,
  ) {
    this.passed = beganAt
  }

  /** None, if they have been at rest since before the feed began. */
  get shardsToRead(): number {
    const { generation, widest, dormant } = this.sharding
    return dormant && generation <= this.beganAt ? 0 : widest
  }

  /** Before the `cursor` does. What a partition gives back comes log by log, so the others are given time to follow. */
  learn(heads: Head[], cursor: Cursor | undefined, isHome: boolean): void {
    const { nowMs, settings } = this.context
    const named = shardingOf(heads)
    this.sharding = newerOf(this.sharding, named)
    if (isHome) this.widestAtHome = named.widest
    const late = cursor !== undefined && cursor.markedAt > 0 ? cursor.lateGenerationIn(heads) : Infinity
    if (late === Infinity) return
    this.passed = Math.min(this.passed, Math.max(0, late - 1))
    this.restsUntilMs = nowMs + settings.predecessorWaitMs
  }

  /** After a no, the reader is told to catch up in time. */
  allows({ generation }: Mark): boolean {
    if (generation <= this.passed) return true
    this.isHeldBack = true
    this.onAdvanced()
    return false
  }

  onAdvanced(): void {
    if (this.isHeldBack) this.context.defer('passGeneration', this.advance)
  }

  close(): void {
    this.isHeldBack = false
  }

  private readonly advanceSoon = (): void => this.onAdvanced()

  private readonly advance = (): void => {
    if (!this.isHeldBack) return
    const restMs = this.restsUntilMs - this.context.nowMs
    if (restMs > 0) return this.context.onceAfter('awaitLateSegments', restMs, this.advanceSoon)
    const readers = this.owner.readers().slice(0, 1 + this.sharding.widest)
    const [home] = readers
    const due = Math.min(...readers.map(({ cursor }) => cursor?.next()?.generation ?? Infinity))
    if (due === Infinity) this.missingSinceMs = undefined
    if (home === undefined || due <= this.passed || due === Infinity) return
    const unmarked = readers.filter(({ cursor }) => (cursor?.markedAt ?? 0) < due)
    if (unmarked.length > 0 && !this.givesUpOn(unmarked)) return
    this.missingSinceMs = undefined
    if (readers.some(({ cursor }) => cursor?.lacksBefore(due))) return
    this.passed = due
    this.isHeldBack = false
    this.owner.onPassed(home)
    for (const reader of readers) reader.catchUp()
  }

  private givesUpOn(readers: Reader[]): boolean {
    const { context } = this
    const sinceMs = (this.missingSinceMs ??= context.nowMs)
    const restMs = sinceMs + PATIENCE_IN_WINDOWS * context.settings.recoveryWindowMs - context.nowMs
    if (restMs > 0) {
      context.onceAfter('awaitMissingSegment', restMs, this.advance)
      return false
    }
    for (const reader of readers) reader.giveUpMarker(this.sharding.generation, sinceMs)
    // No later generation will mark a shard that its home log has forgotten.
    this.sharding = { ...this.sharding, widest: this.widestAtHome }
    return true
  }
}
