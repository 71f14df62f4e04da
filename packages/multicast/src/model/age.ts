import { LIMITS } from '@siftcast/schema'

/**
 * The greatest age that an entry may show if it is in truth younger than `ageMs`. A holder that has restarted since
 * then told its time away by a wall clock, which may have been set from one end of the allowed skew to the other.
 */
export function greatestShownAgeMs(ageMs: number, restoredAgeMs: number | undefined): number {
  return restoredAgeMs !== undefined && restoredAgeMs < ageMs ? ageMs + 2 * LIMITS.clockSkewMs : ageMs
}
