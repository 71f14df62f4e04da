import type { FilterTest } from '@siftcast/schema'
import type { Batch } from '../batch/batch.js'
import type { BatchEvent } from '../batch/event.js'
import type { Head, Span, Want } from '../wire/messages.js'

/** The matching that all other peers together may ask for, in units of `Filter.cost`. */
const STEPS_PER_EVENT = 16_384
const STEPS_PER_BYTE = 8

/** What hangs below a peer in a tree: a child over a link, or a local reader. */
export interface Branch {
  /** It is another peer, which sifts again what it is sent. */
  readonly remote?: true
  /** While true, the branch is passed over. It learns what it missed from its next `onJoined`. */
  readonly congested: boolean
  /** The branch's steps up to `step` are in force, and the root's log stands at `heads`. */
  onJoined: (step: number, heads: Head[]) => void
  /** Each span starts where the last one, or the open head of the last `onJoined`, ended. */
  onSpan: (span: Span, progress: boolean) => void
}

export function wantId({ filter, lacking }: Want): string {
  return `${lacking}/${filter.text}`
}

/** Whether a want looks at this batch at all. */
export function concerns(lacking: string, batch: Batch): boolean {
  return lacking === '' || !batch.header.indices.includes(lacking)
}

/** Runs other peers' filters on one event. One that there is no time left for passes, which loses nothing. */
export function boundedTest({ size }: BatchEvent): FilterTest {
  let stepsLeft = STEPS_PER_EVENT + STEPS_PER_BYTE * size
  return (filter, data) => {
    const steps = filter.cost + filter.scanCost * size
    if (steps > stepsLeft) return true
    stepsLeft -= steps
    return filter.matches(data)
  }
}

/** The part of `batch` that `want` matches, if any. For a `remote` peer it may hold more. */
export function select(batch: Batch, { filter, lacking }: Want, remote = false): Batch | undefined {
  if (!concerns(lacking, batch)) return undefined
  if (filter.text === '') return batch
  const events = batch.events.filter((event) => {
    const { data } = event
    return data !== undefined && (remote ? boundedTest(event)(filter, data) : filter.matches(data))
  })
  return events.length === 0 ? undefined : batch.subset(events)
}
