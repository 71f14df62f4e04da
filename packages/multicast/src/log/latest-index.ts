import type { History } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import { LatestValues } from '../model/latest-values.js'
import type { LogEntry } from './segment.js'

/** What a value costs in memory beside its key. */
const VALUE_OVERHEAD_BYTES = 160

export type SpentShare = 'eighth' | 'half'

interface Tally {
  readonly entry: LogEntry
  events: number
  /** How many of them are the newest of their value. */
  latest: number
  /** Some lack a `latestBy` attribute, so nothing will ever stand in for them. */
  hasKeyless: boolean
}

/** Which entries of one log hold latest values. It keeps count, so that most questions need no entry to be parsed. */
export class LatestIndex {
  bytes = 0
  /** Expired entries in which an eighth of the events have since been superseded, and those in which half have. */
  readonly spent: Record<SpentShare, Set<LogEntry>> = { eighth: new Set(), half: new Set() }
  private readonly values: LatestValues<Tally>
  private readonly tallies = new Map<LogEntry, Tally>()
  private readonly latestBy: string

  constructor(history: History) {
    this.values = new LatestValues({ history })
    this.latestBy = JSON.stringify(history.latestBy)
  }

  suits(history: History): boolean {
    return this.latestBy === JSON.stringify(history.latestBy)
  }

  add(entry: LogEntry, batch: Batch): void {
    const tally = { entry, events: batch.length, latest: 0, hasKeyless: false }
    this.tallies.set(entry, tally)
    for (const event of batch.events) {
      const key = this.values.keyOf(event)
      if (key === undefined) {
        tally.hasKeyless = true
        continue
      }
      tally.latest++
      const loser = this.values.offer(key, batch, event, tally)
      if (loser === undefined) this.bytes += VALUE_OVERHEAD_BYTES + key.length
      else this.supersedeOneOf(loser)
    }
  }

  hasKeyless(entry: LogEntry): boolean {
    return this.tallies.get(entry)?.hasKeyless ?? false
  }

  isAllLatest(entry: LogEntry): boolean {
    const tally = this.tallies.get(entry)
    return tally !== undefined && tally.latest === tally.events
  }

  /** The part of an entry that is the newest of its values, if any. */
  latestOf(entry: LogEntry, read: () => Batch): Batch | undefined {
    const tally = this.tallies.get(entry)
    if (tally === undefined || tally.latest === 0) return undefined
    const batch = read()
    if (tally.latest === tally.events) return batch
    return batch.subset(batch.events.filter((event) => this.keyIfLatest(tally, batch, event) !== undefined))
  }

  /** The entry now holds only its latest values. */
  noteCompacted(entry: LogEntry): void {
    const tally = this.tallies.get(entry)
    if (tally !== undefined) Object.assign(tally, { events: tally.latest, hasKeyless: false })
    this.spent.eighth.delete(entry)
    this.spent.half.delete(entry)
  }

  remove(entry: LogEntry, read: () => Batch): void {
    const tally = this.tallies.get(entry)
    this.noteCompacted(entry)
    this.tallies.delete(entry)
    if (tally === undefined || tally.latest === 0) return
    const batch = read()
    for (const event of batch.events) {
      const key = this.keyIfLatest(tally, batch, event)
      if (key === undefined) continue
      this.values.forget(key)
      this.bytes -= VALUE_OVERHEAD_BYTES + key.length
    }
  }

  private keyIfLatest(tally: Tally, batch: Batch, event: BatchEvent): string | undefined {
    const key = this.values.keyOf(event)
    return key !== undefined && this.values.valueOf(key, batch, event) === tally ? key : undefined
  }

  private supersedeOneOf(tally: Tally): void {
    const { entry } = tally
    tally.latest--
    if (entry.position >= entry.segment.expiredTo) return
    const superseded = tally.events - tally.latest
    if (8 * superseded >= tally.events) this.spent.eighth.add(entry)
    if (2 * superseded >= tally.events) this.spent.half.add(entry)
  }
}
