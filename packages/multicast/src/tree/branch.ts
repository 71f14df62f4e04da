import type { Batch } from '../batch/batch.js'
import type { Head, Span, Want } from '../wire/messages.js'

/** What hangs below a peer in a tree: a child over a link, or a local reader. */
export interface Branch {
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

/** The part of `batch` that `want` matches, if any. */
export function select(batch: Batch, { filter, lacking }: Want): Batch | undefined {
  if (!concerns(lacking, batch)) return undefined
  if (filter.text === '') return batch
  const events = batch.events.filter(({ data }) => data !== undefined && filter.matches(data))
  return events.length === 0 ? undefined : batch.subset(events)
}
