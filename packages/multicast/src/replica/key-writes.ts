import { LIMITS, obtain } from '@siftcast/schema'
import type { Batch } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import { compareRanks, rankOf, type Rank } from '../model/write-order.js'
import type { KeyWrite } from '../wire/messages.js'

/** The publisher's clock may be off from its home root's, and that from this one. An older write is a replay. */
const LIVE_WITHIN_MS = 3 * LIMITS.clockSkewMs

/** The rank of the winning write to an event's key, or null if the key is not of this cell. */
export type StandingOf = (event: BatchEvent) => Rank | undefined | null

export function isLive({ batch, live }: KeyWrite, wallMs: number): boolean {
  return live && Math.abs(batch.header.timeMs - wallMs) <= LIVE_WITHIN_MS
}

/**
 * What a key cell appends for a write: only the events that win. A live one wins over all but a later event of its own
 * run, with the least stamp that it needs. Events share an entry only if they need the same, so that across a partition
 * none has a lead from another's key.
 */
export function winnersOf(batch: Batch, live: boolean, standingOf: StandingOf): { batch: Batch; stamp?: number }[] {
  const rank = rankOf(batch)
  const plain: BatchEvent[] = []
  const raised = new Map<number, BatchEvent[]>()
  for (const event of batch.events) {
    const standing = standingOf(event)
    if (standing === null) continue
    if (standing?.source === rank.source && standing.first >= rank.first) continue
    if (standing === undefined || compareRanks(rank, standing) > 0) plain.push(event)
    else if (live) obtain(raised, stampOver(standing, rank), () => []).push(event)
  }
  return [
    ...(plain.length > 0 ? [{ batch: batch.subset(plain) }] : []),
    ...Array.from(raised, ([stamp, events]) => ({ batch: batch.subset(events), stamp })),
  ]
}

function stampOver(standing: Rank, rank: Rank): number {
  const { stamp } = standing
  return compareRanks({ ...rank, stamp }, standing) > 0 ? stamp : stamp + 1
}
