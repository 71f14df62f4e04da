import type { Batch } from '../model/batch.js'

/** A batch at its position in a segment. */
export interface Entry {
  position: number
  /** Time since a root appended it. Holders add their own elapsed time, so no clocks are compared. */
  ageMs: number
  batch: Batch
  /** In a key cell: it ranks as if this were its batch's time. In a home cell: its turn in the total order. */
  stamp?: number | undefined
  /** Only in a page: a later segment was begun without it. */
  late?: boolean | undefined
}

/** The batch of a home log's entry, which came at `cameMs`. */
export function batchIn(
  { batch, position, ageMs, stamp, late }: Entry,
  home: number,
  epoch: string,
  cameMs: number,
): Batch {
  return batch.withProvenance({ takenMs: cameMs - ageMs, spot: { home, epoch, position }, turn: stamp, isLate: late })
}
