import { fitsBytes } from '../base/utf8.js'
import { Filter } from '../filter/filter.js'
import { junction } from '../filter/syntax.js'
import { hullOf, type Box } from '../region/box.js'
import { ALL_TEXTS, isWithin } from '../region/values.js'
import { filterAround } from '../region/widen.js'
import type { Cover } from './cover.js'

/** One filter of at most `maxBytes` that covers all of these. Where their hull says next to nothing, it is their OR. */
export function merge(group: readonly Cover[], maxBytes: number): Filter {
  const hull = hullOf(group.map(({ box }) => box))
  if (group.length > 1 && isVague(hull)) {
    const roots = group.map(({ filter }) => filter.root)
    const either = new Filter(junction('or', roots))
    if (fitsBytes(either.text, maxBytes)) return either
  }
  return filterAround(hull, maxBytes)
}

/** Such is the box of `SIMILARITY(place, 'Hualian') > 0.4 OR …`, or of `name ILIKE '%a%'`. */
export function isVague(box: Box): boolean {
  return box.every(({ values }) => isWithin(ALL_TEXTS, values))
}
