import type { Scalar } from '../base/json.js'
import type { Filter } from '../filter/filter.js'
import { pathOfName, spellPath } from '../filter/names.js'
import { boxAround, equalitiesOf } from './box.js'
import { regionOf } from './region.js'

/** The one value that each of these attributes has in every event that the filter matches, if they all have one. */
export function valuesFixedBy(filter: Filter, attributeNames: readonly string[]): Scalar[] | undefined {
  const equalities = equalitiesOf(boxAround(regionOf(filter))).filter(({ points }) => points.length === 1)
  const values = attributeNames.flatMap((name) => {
    const spelling = spellPath(pathOfName(name))
    return equalities.find(({ facet }) => facet.spelling === spelling)?.points ?? []
  })
  return values.length === attributeNames.length ? values : undefined
}
