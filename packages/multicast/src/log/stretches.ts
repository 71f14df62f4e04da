import { firstWhere } from '@siftcast/schema'
import { runAt, timeAt, type Places } from '../model/place.js'

/** So many clocks can be apart in one block before a fetch has to read it for the times between them. */
const MAX_STRETCHES = 32

/**
 * Widens ascending, disjoint stretches to take in `added`. One that ends in the same run is drawn out to it, so that
 * clocks which agree come to share a stretch, and the others do not.
 */
export function cover(stretches: Places[], added: Places): void {
  const run = runAt(added.from)
  const earlier = stretches.findLast(({ to }) => to < added.from && runAt(to) === run)
  const from = earlier?.from ?? added.from
  const start = firstWhere(stretches, ({ to }) => to >= from)
  const end = firstWhere(stretches, (stretch) => stretch.from > added.to)
  stretches.splice(start, end - start, hullOf([{ from, to: added.to }, ...stretches.slice(start, end)]))
  if (stretches.length <= MAX_STRETCHES) return
  const gaps = stretches.slice(1).map((next, at) => timeAt(next.from) - timeAt(stretches[at]?.to ?? next.from))
  const nearest = gaps.indexOf(Math.min(...gaps))
  stretches.splice(nearest, 2, hullOf(stretches.slice(nearest, nearest + 2)))
}

/** Stretches that take in all these lists of them. */
export function coverOf(lists: readonly (readonly Places[])[]): Places[] {
  const all = lists.flat()
  // With one clock, this is far quicker.
  if (all.length > 0 && all.length === lists.length) return [hullOf(all)]
  const stretches: Places[] = []
  for (const added of all) cover(stretches, added)
  return stretches
}

/** For one or more. */
function hullOf(stretches: readonly Places[]): Places {
  let { from = '', to = '' } = stretches[0] ?? {}
  for (const stretch of stretches) {
    if (stretch.from < from) from = stretch.from
    if (stretch.to > to) to = stretch.to
  }
  return { from, to }
}
