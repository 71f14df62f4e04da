/**
 * An epoch is a rank of 8 hex digits, then 16 random ones. A root ranks a new epoch above all that it knows, so the
 * order of epochs as text is an order in which every batch comes after its predecessor. The rank is also at least the
 * time in seconds, so that a root which knew nothing of a long log still adds to its newest part, which readers watch.
 */
const RANK_DIGITS = 8
const MAX_RANK = 0xffffffff
/** A wild clock must leave ranks for later roots. */
const MAX_RANK_BY_TIME = 0xf0000000

export function isEpoch(text: string): boolean {
  return /^[0-9a-f]{24}$/.test(text)
}

/** The end of a log, as some peer knew it. */
export interface LogEnd {
  readonly epoch: string
  readonly length: number
}

/** How much of a segment lies before that end. */
export function lengthUpTo(end: LogEnd, epoch: string): number {
  return epoch === end.epoch ? end.length : epoch < end.epoch ? Infinity : 0
}

export function epochAfter(known: Iterable<string>, wallMs: number, random: string): string {
  let rank = Math.max(0, Math.min(Math.floor(wallMs / 1000), MAX_RANK_BY_TIME))
  for (const epoch of known) rank = Math.max(rank, parseInt(epoch.slice(0, RANK_DIGITS), 16))
  const next = Math.min(rank + 1, MAX_RANK)
  return next.toString(16).padStart(RANK_DIGITS, '0') + random
}
