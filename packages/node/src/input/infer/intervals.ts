export interface Intervals {
  /** Each interval runs from one boundary up to, but not including, the next. */
  readonly boundaries: readonly number[]
  /** The share of the numbers that the fullest interval holds. */
  readonly largestShare: number
}

/** Boundaries that divide numbers as evenly as their repeats allow into at most `parts` intervals. */
export function equalCountIntervals(numbers: readonly number[], parts: number): Intervals {
  const sorted = numbers.toSorted((a, b) => a - b)
  const boundaries: number[] = []
  let start = 0
  let largest = 0
  // A repeated value can overfill an interval, so each target is worked out from the numbers that are left.
  for (let left = parts; left > 1; left--) {
    const cut = cutNear(sorted, start, start + Math.round((sorted.length - start) / left))
    const [below, above] = [sorted[cut - 1], sorted[cut]]
    if (below === undefined || above === undefined) break
    boundaries.push(roundestIn(below, above))
    largest = Math.max(largest, cut - start)
    start = cut
  }
  return { boundaries, largestShare: Math.max(largest, sorted.length - start) / sorted.length }
}

/** The place after `start` and nearest to `target` where the value changes, or else the end. */
function cutNear(sorted: readonly number[], start: number, target: number): number {
  const value = sorted[target]
  if (value === undefined) return sorted.length
  const [before, after] = [sorted.indexOf(value), sorted.lastIndexOf(value) + 1]
  return before > start && (target - before <= after - target || after === sorted.length) ? before : after
}

/** The number with the fewest digits that is above `below` and not above `above`. */
function roundestIn(below: number, above: number): number {
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(((below + above) / 2).toPrecision(digits))
    const isNeedlessFraction = Number.isInteger(above) && !Number.isInteger(rounded)
    if (rounded > below && rounded <= above && !isNeedlessFraction) return rounded
  }
  return above
}
