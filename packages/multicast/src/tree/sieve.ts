import { createMatcher, type Filter, type FilterTest, type Matcher } from '@siftcast/schema'
import type { Batch } from '../batch/batch.js'
import { BatchEvent } from '../batch/event.js'

/** The matching that all other peers together may ask for, in units of `Filter.cost`. */
const STEPS_PER_EVENT = 16_384
const STEPS_PER_BYTE = 8

/** Sorts the events of a batch by who wants them. A peer has very many of these, so each part is made when needed. */
export class Sieve<Taker> {
  private local: Matcher<Taker> | undefined
  private remote: Matcher<Taker> | undefined
  /** Those that want everything, for whom no event need be parsed. */
  private greedy: Set<Taker> | undefined

  /** A `remote` taker may get more than it asked for, if its filters are too costly. */
  add(filter: Filter, taker: Taker, remote = false): void {
    if (filter.text === '') (this.greedy ??= new Set()).add(taker)
    else if (remote) (this.remote ??= createMatcher()).add(filter, taker)
    else (this.local ??= createMatcher()).add(filter, taker)
  }

  remove(filter: Filter, taker: Taker): void {
    if (filter.text === '') this.greedy?.delete(taker)
    this.remote?.remove(filter, taker)
    this.local?.remove(filter, taker)
  }

  sift(batch: Batch): Map<Taker, Batch> {
    const shares = new Map<Taker, Batch>()
    const { local, remote } = this
    if (local?.size || remote?.size) {
      const picks = new Map<Taker, BatchEvent[]>()
      BatchEvent.decodeAhead(batch.events)
      for (const event of batch.events) {
        const { data } = event
        if (data === undefined) continue
        const pick = (taker: Taker): void => {
          const picked = picks.get(taker)
          if (picked === undefined) picks.set(taker, [event])
          else if (picked[picked.length - 1] !== event) picked.push(event)
        }
        local?.match(data, pick)
        remote?.match(data, pick, boundedTest(event))
      }
      for (const [taker, events] of picks) shares.set(taker, batch.subset(events))
    }
    for (const taker of this.greedy ?? []) shares.set(taker, batch)
    return shares
  }
}

/** The part of `batch` that `filter` matches, if any. For a `remote` peer it may hold more. */
export function select(batch: Batch, filter: Filter, remote: boolean): Batch | undefined {
  if (filter.text === '') return batch
  const events = batch.events.filter((event) => {
    const { data } = event
    return data !== undefined && (remote ? boundedTest(event)(filter, data) : filter.matches(data))
  })
  return events.length === 0 ? undefined : batch.subset(events)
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
