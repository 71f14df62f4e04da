import type { Batch } from './batch.js'

/** Where a batch stands among the writes to a key. Its events follow each other in their own order. */
export interface Rank {
  /** Its time, unless a key cell's root had to raise it above an earlier write. */
  readonly stamp: number
  readonly timeMs: number
  readonly source: string
  readonly first: number
}

export function rankOf({ header: { timeMs, first }, source }: Batch, stamp = timeMs): Rank {
  return { stamp, timeMs, source, first }
}

/** Above zero if `a` is the later write. Every peer breaks ties alike. */
export function compareRanks(a: Rank, b: Rank): number {
  return (
    a.stamp - b.stamp ||
    a.timeMs - b.timeMs ||
    (a.source === b.source ? a.first - b.first : a.source < b.source ? -1 : 1)
  )
}
