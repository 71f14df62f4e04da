import { createMatcher, obtain, type Filter, type FilterTest, type JsonObject, type Matcher } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import { BatchEvent } from '../model/event.js'

/** The matching that all other peers together may ask for, in units of `Filter.cost`. */
const STEPS_PER_EVENT = 16_384
const STEPS_PER_BYTE = 8

/** A remote taker that wants nearly all of a sample of a large batch is sent all of it, which needs no proof. */
const SAMPLE = { events: 32, fromBatchEvents: 256, nearlyAll: 28 }

/** Sorts the events of a batch by who wants them. A peer has very many of these, so each part is made when needed. */
export class Sieve<Taker> {
  private local: Matcher<Taker> | undefined
  private remote: Matcher<Taker> | undefined
  /** Those that want everything, for whom no event need be parsed. */
  private greedy: Set<Taker> | undefined
  /** The number of filters that each has. */
  private remoteTakers: Map<Taker, number> | undefined

  /** A `remote` taker sifts again, so it may get more than it asked for where that saves work. */
  add(filter: Filter, taker: Taker, remote = false): void {
    if (filter.text === '') return void (this.greedy ??= new Set()).add(taker)
    if (!remote) return (this.local ??= createMatcher()).add(filter, taker)
    this.remote ??= createMatcher()
    this.remote.add(filter, taker)
    this.remoteTakers ??= new Map()
    this.remoteTakers.set(taker, 1 + (this.remoteTakers.get(taker) ?? 0))
  }

  remove(filter: Filter, taker: Taker): void {
    if (filter.text === '') return void this.greedy?.delete(taker)
    const filters = this.remoteTakers?.get(taker)
    if (filters === undefined) return this.local?.remove(filter, taker)
    this.remote?.remove(filter, taker)
    if (filters === 1) this.remoteTakers?.delete(taker)
    else this.remoteTakers?.set(taker, filters - 1)
  }

  sift(batch: Batch): Map<Taker, Batch> {
    const shares = new Map<Taker, Batch>()
    for (const taker of this.greedy ?? []) shares.set(taker, batch)
    if (!this.local?.size && !this.remote?.size) return shares

    const { events } = batch
    BatchEvent.decodeAhead(events)
    if (this.remoteTakers?.size && events.length >= SAMPLE.fromBatchEvents) {
      const spacing = Math.floor(events.length / SAMPLE.events)
      const sample = events.filter((_, at) => at % spacing === 0).slice(0, SAMPLE.events)
      for (const [taker, { length }] of this.pick(sample, shares))
        if (length >= SAMPLE.nearlyAll && this.remoteTakers.has(taker)) shares.set(taker, batch)
      if (!this.local?.size && [...this.remoteTakers.keys()].every((taker) => shares.has(taker))) return shares
    }
    for (const [taker, picked] of this.pick(events, shares)) shares.set(taker, batch.subset(picked))
    return shares
  }

  private pick(events: readonly BatchEvent[], served: ReadonlyMap<Taker, Batch>): Map<Taker, BatchEvent[]> {
    const picks = new Map<Taker, BatchEvent[]>()
    let current: BatchEvent
    const isPicked = (taker: Taker): boolean => picks.get(taker)?.at(-1) === current || served.has(taker)
    const pick = (taker: Taker): void => {
      if (!isPicked(taker) && !picks.get(taker)?.push(current)) picks.set(taker, [current])
    }
    for (current of events) {
      const data = dataOf(current)
      if (data === undefined) continue
      this.local?.match(data, pick, isPicked)
      this.remote?.match(data, pick, isPicked, boundedTest(current))
    }
    return picks
  }
}

/** The part of `batch` that `filter` matches, if any. For a `remote` peer it may hold more. */
export function select(batch: Batch, filter: Filter, remote: boolean): Batch | undefined {
  return selectWith(batch, filter, remote ? boundedTest : undefined)
}

/** As `select` for each filter of one remote peer. They share the steps of each event. */
export function selectEach(batch: Batch, filters: Filter[]): (Batch | undefined)[] {
  const tests = new Map<BatchEvent, FilterTest>()
  return filters.map((filter) => selectWith(batch, filter, (event) => obtain(tests, event, boundedTest)))
}

function selectWith(batch: Batch, filter: Filter, testOf?: (event: BatchEvent) => FilterTest): Batch | undefined {
  if (filter.text === '') return batch
  const events = batch.events.filter((event) => {
    const data = dataOf(event)
    return data !== undefined && (testOf ? testOf(event)(filter, data) : filter.matches(data))
  })
  return events.length === 0 ? undefined : batch.subset(events)
}

/** A reader of latest values needs the removals of the keys that it asks for. */
function dataOf(event: BatchEvent): JsonObject | undefined {
  return event.data ?? event.removed?.data
}

/** Runs other peers' filters on one event. One that there is no time left for passes, which loses nothing. */
function boundedTest({ size }: BatchEvent): FilterTest {
  let stepsLeft = STEPS_PER_EVENT + STEPS_PER_BYTE * size
  return (filter, data) => {
    const steps = filter.cost + filter.scanCost * size
    if (steps > stepsLeft) return true
    stepsLeft -= steps
    return filter.matches(data)
  }
}
