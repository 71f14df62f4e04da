import type { Path } from '../event/path.js'
import { Filter } from '../filter/filter.js'
import { referenceTo } from '../filter/names.js'
import { childrenOf, junction, literal, type Expression } from '../filter/syntax.js'
import { planQuery, sourcesIn, withoutAliases } from './plan.js'
import { valuesOf, type Query } from './syntax.js'

/**
 * All that a query reads of one domain or of all, its `time` too, as one filter for `filterWarnings`. What is no condition on
 * one event alone is in a branch that is always true.
 */
export function filterToReview(query: Query, domain: string | undefined, time?: Path): Filter {
  const { filters, joins } = planQuery(query)
  const isOfDomain = (source: number): boolean => domain === undefined || query.sources[source]?.domain === domain
  const partsOf = (node: Expression): Expression[] => {
    const sources = sourcesIn(query, node)
    if (sources.length > 1) return childrenOf(node).flatMap(partsOf)
    return sources.some(isOfDomain) ? [withoutAliases(node)] : []
  }
  const joint = joins.flatMap(({ equalities, condition }) => [...equalities.flat(), condition ?? literal(true)])
  const parts = [...[...valuesOf(query), ...joint].flatMap(partsOf), ...(time ? [referenceTo(time)] : [])]
  const mentions = parts.map((subject): Expression => ({ kind: 'null', subject, negated: false }))
  const conditions = filters.filter((_, at) => isOfDomain(at)).map(withoutAliases)
  return new Filter(junction('and', [junction('or', conditions), junction('or', [literal(true), ...mentions])]))
}
