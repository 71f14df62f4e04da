import type { AttributeType } from '@siftcast/schema'
import type { Intervals } from './intervals.js'
import type { Observations } from './survey.js'

export interface DraftAttribute {
  readonly seen: Observations
  readonly type: AttributeType
  readonly intervals: Intervals | undefined
}

/** Every index costs one more copy of every event. */
const MAX_SUGGESTED = 3
const MIN_INTERVALS = 4
/** A cell is too full when it holds this many times its fair share. */
const MAX_SKEW = 2.5
const MIN_DISTINCT_TEXTS = 3
const MAX_TEXT_SHARE = 0.5
const MIN_PRESENCE = 0.9

const LATITUDE = /(^|[._ ])lat(itude)?$|coordinates\[1\]$/i
const LONGITUDE = /(^|[._ ])(lon|lng|long|longitude)$|coordinates\[0\]$/i
const IDENTIFIER = /(^|[._ ])(id|ID|Id|index|seq|row|column1)$|[a-z]I[dD]$/

/** Whether numbers are probably epoch milliseconds, or epoch seconds, of the years 2001 to 2096. */
export function epochUnitOf({ min, max, isWhole, name }: Observations): 'milliseconds' | 'seconds' | undefined {
  if (isWhole && min >= 1e12 && max < 4e12 && min <= max) return 'milliseconds'
  return min >= 1e9 && max < 4e9 && min <= max && /time|date|ts$|at$/i.test(name) ? 'seconds' : undefined
}

/** Groups of attributes that would spread these events evenly: a few to use, and the others. */
export function suggestIndices(
  attributes: readonly DraftAttribute[],
  events: number,
): Record<'chosen' | 'others', string[][]> {
  const present = attributes.filter(({ seen }) => seen.count >= events * MIN_PRESENCE)
  const ranges = present.filter((each) => spreadsOverRanges(each, events) && !IDENTIFIER.test(each.seen.name))
  const texts = present.filter(spreadsByValue)
  const latitude = ranges.find(({ seen }) => LATITUDE.test(seen.name))
  const longitude = ranges.find(({ seen }) => LONGITUDE.test(seen.name))
  const box = latitude && longitude ? ranges.filter((each) => each === latitude || each === longitude) : []
  const singles = ranges.filter((each) => !box.includes(each))

  // Ranges and texts take turns, in the file's order, since people put the columns that matter first.
  const groups = box.length > 0 ? [box] : []
  for (let rank = 0; rank < Math.max(singles.length, texts.length); rank++) {
    for (const attribute of [singles[rank], texts[rank]]) if (attribute !== undefined) groups.push([attribute])
  }
  const names = groups.map((group) => group.map(({ seen }) => seen.name))
  return { chosen: names.slice(0, MAX_SUGGESTED), others: names.slice(MAX_SUGGESTED) }
}

function spreadsOverRanges({ seen, intervals }: DraftAttribute, events: number): boolean {
  if (intervals === undefined) return false
  const count = intervals.boundaries.length + 1
  // The cell for absent values counts too.
  const largestShare = Math.max(intervals.largestShare, 1 - seen.count / events)
  return count >= MIN_INTERVALS && largestShare * count <= MAX_SKEW && largestShare * (count + 1) < 3
}

/** Categories, which filters name by value: neither one value for most events, nor a value for each. */
function spreadsByValue({ seen, type }: DraftAttribute): boolean {
  if (type !== 'string' || seen.hasMoreTexts || seen.looksLikeDates) return false
  const { size } = seen.texts
  return (
    size >= MIN_DISTINCT_TEXTS &&
    size * 4 <= seen.count &&
    Math.max(...seen.texts.values()) <= seen.count * MAX_TEXT_SHARE
  )
}
