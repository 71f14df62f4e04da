import { LIMITS } from '@siftcast/schema'
import { restartedWithin } from '../log/segment.js'
import type { Trim } from '../wire/messages.js'
import type { Mark } from './cursor.js'
import type { Terms } from './terms.js'

export const ANY_AGE_MS = 2 ** 48

/**
 * The entry at `position` is owed if it is younger than this. Ages can be wrong once a holder has read them back from
 * its disk, so an entry that is known to be newer than the subscription is owed at any age. So is one that may be newer.
 */
export function wantedAgeMs(terms: Terms, mark: Mark, position: number, { restoredAgeMs }: Trim): number {
  const ignoresAge = terms.startedMs <= mark.liveSinceMs || restartedWithin(terms.ageMs, restoredAgeMs)
  return terms.ageMs > 0 && ignoresAge && position >= mark.liveFrom ? ANY_AGE_MS : terms.ageMs
}

/** Whether a trim past the reader's position took what a subscription is owed. */
export function trimIsGap(terms: Terms, mark: Mark, trim: Trim, isUnderWay: boolean): boolean {
  if (trim.ageMs < wantedAgeMs(terms, mark, trim.to - 1, trim)) return true
  if (trim.damaged === true && terms.sinceMs !== undefined) {
    // Their dates are lost with them, and were by clocks that may have been ahead.
    return terms.startedAtMs + terms.elapsedMs - trim.ageMs + 2 * LIMITS.clockSkewMs >= terms.sinceMs
  }
  // What had left before a replay began is not owed to it.
  if (terms.sinceMs === undefined) return false
  if (trim.to > mark.trimSeenTo && mark.position > 0) return true
  // Latest values are kept below the trim, and can leave without moving it.
  return isUnderWay && (trim.quietMs ?? 0) < terms.elapsedMs
}
