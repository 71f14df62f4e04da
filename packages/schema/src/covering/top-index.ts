import { obtain } from '../base/cache.js'
import { createMatcher } from '../matching/matcher.js'
import type { ValueSet } from '../region/values.js'
import type { Cover } from './cover.js'

/** Narrows down the tops to compare a filter with. It answers `undefined` when it cannot. */
export class TopIndex {
  private readonly byText = new Map<string, Cover>()
  private readonly matcher = createMatcher<Cover>()
  /** Each top, under one value of each facet that it limits to single values. */
  private readonly byPoint = new Map<string, Set<Cover>>()
  /** For each facet, the tops that constrain it, with the least and the greatest number that they allow. */
  private readonly extents = new Map<string, Map<Cover, Extent>>()

  constructor(tops: readonly Cover[]) {
    for (const top of tops) this.add(top)
  }

  add(top: Cover): void {
    this.byText.set(top.filter.text, top)
    this.matcher.add(top.filter, top)
    for (const { facet, values } of top.box) {
      obtain(this.extents, facet.spelling, () => new Map()).set(top, extentOf(top, values))
    }
    for (const key of firstPointKeys(top)) obtain(this.byPoint, key, () => new Set()).add(top)
  }

  remove(top: Cover): void {
    this.byText.delete(top.filter.text)
    this.matcher.remove(top.filter, top)
    for (const { facet } of top.box) forget(this.extents, facet.spelling, top)
    for (const key of firstPointKeys(top)) forget(this.byPoint, key, top)
  }

  /** Whatever covers a filter matches that filter's sample. */
  mayBeAbove({ filter, sample }: Cover): Cover[] | undefined {
    const twin = this.byText.get(filter.text)
    if (twin) return [twin]
    if (!sample) return undefined
    const found: Cover[] = []
    this.matcher.match(sample, (top) => found.push(top))
    return found
  }

  /** Whatever a filter covers keeps to the single values that it allows, and to its ranges. */
  mayBeBelow(cover: Cover): Cover[] | undefined {
    if (cover.equalities.length > 0) return this.withinEqualities(cover)
    const [constraint] = cover.box
    if (!constraint) return undefined
    const { low, high } = extentOf(cover, constraint.values)
    const found: Cover[] = []
    for (const extent of this.extents.get(constraint.facet.spelling)?.values() ?? []) {
      if (extent.low >= low && extent.high <= high) found.push(extent.top)
    }
    return found
  }

  private withinEqualities({ equalities }: Cover): Cover[] | undefined {
    let fewest: Set<Cover>[] | undefined
    const count = (sets: Set<Cover>[]): number => sets.reduce((sum, { size }) => sum + size, 0)
    for (const { facet, points } of equalities) {
      const sets = points.flatMap((point) => this.byPoint.get(pointKey(facet.spelling, point)) ?? [])
      if (!fewest || count(sets) < count(fewest)) fewest = sets
    }
    // A top with several words or tags is filed under each.
    return fewest && [...new Set(fewest.flatMap((tops) => [...tops]))]
  }
}

interface Extent {
  readonly top: Cover
  readonly low: number
  readonly high: number
}

/** A set with no numbers gets an extent that lies within every other. */
function extentOf(top: Cover, { numbers }: ValueSet): Extent {
  return { top, low: numbers[0] ?? Infinity, high: numbers.length % 2 === 1 ? Infinity : (numbers.at(-1) ?? -Infinity) }
}

function forget(groups: Map<string, Set<Cover> | Map<Cover, Extent>>, key: string, top: Cover): void {
  const group = groups.get(key)
  if (group?.delete(top) && group.size === 0) groups.delete(key)
}

function firstPointKeys({ equalities }: Cover): string[] {
  return equalities.map(({ facet, points }) => pointKey(facet.spelling, points[0]))
}

function pointKey(spelling: string, point: unknown): string {
  return `${spelling} ${typeof point} ${String(point)}`
}
