import type { Filter } from '../filter/filter.js'
import type { Reference } from '../filter/syntax.js'
import { boxAround, equalitiesOf, type Equality } from '../region/box.js'
import { circleOf } from '../region/circle.js'
import { isPlural, type Computed, type Facet } from '../region/facet.js'
import { partsOf, regionOf, type Constraint, type Region } from '../region/region.js'
import { previousNumber } from '../region/spans.js'
import { pointsOf } from '../region/values.js'
import { isIndexable } from './readers.js'

/** The most index positions that a branch's second and later equalities may multiply it into. */
const MAX_FAN_OUT = 16
const MAX_EQUALITIES = 4
/** Of an OR inside an AND, and of that AND, for the OR to be filed choice by choice. */
const MAX_CHOICES = 4

/** A peer files one filter in several trees in a row. Keeping the routes of all would double a filter's memory. */
const RECENT_FILTERS = 2048
let recent = { routes: new WeakMap<Filter, Route[]>(), count: 0 }

/** Both ends are included. */
export interface Range {
  readonly facet: Reference | Computed
  readonly low: number
  readonly high: number
}

/** Where an index files one branch of a filter: under each equality in turn, and then by up to two ranges. */
export interface Route {
  readonly equalities: readonly Equality[]
  readonly ranges: readonly Range[]
  /** Whether every event that follows the whole route matches, so that the filter need not run. */
  readonly isExact: boolean
}

/** Every event that the filter matches follows at least one of its routes. */
export function routesOf(filter: Filter): Route[] {
  let routes = recent.routes.get(filter)
  if (routes) return routes
  if (++recent.count > RECENT_FILTERS) recent = { routes: new WeakMap(), count: 1 }
  recent.routes.set(filter, (routes = partsOf(regionOf(filter), 'any').flatMap(spreadChoice).map(routeOf)))
  return routes
}

/** How much of a filter the index answers for: all of it, enough to spare most events, or nothing. */
export function lookUpOf(filter: Filter): 'exact' | 'partial' | 'none' {
  const routes = routesOf(filter)
  if (routes.some(({ equalities, ranges }) => equalities.length + ranges.length === 0)) return 'none'
  return routes.every(({ isExact }) => isExact) ? 'exact' : 'partial'
}

/** `(a OR b) AND c` becomes `a AND c` and `b AND c`, or the index could use neither `a` nor `b`. */
function spreadChoice(branch: Region): Region[] {
  const parts = partsOf(branch, 'all')
  const choice = parts.find((part) => part.kind === 'any' && part.parts.length <= MAX_CHOICES)
  if (choice === undefined || parts.length > MAX_CHOICES) return [branch]
  const rest = parts.filter((part) => part !== choice)
  return partsOf(choice, 'any').map((each) => ({ kind: 'all', parts: [...partsOf(each, 'all'), ...rest] }))
}

function routeOf(branch: Region): Route {
  const parts = partsOf(branch, 'all')
  const box = boxAround(branch).filter(({ facet }) => isIndexable(facet))
  const candidates = equalitiesOf(box)
  const equalities = chooseEqualities(candidates)
  const chosen = chooseRanges(box.filter(isSpanning), parts)
  const isExact =
    equalities.length + chosen.length === parts.length &&
    parts.every(({ kind }) => kind === 'constraint') &&
    chosen.every(({ values }) => values.numbers.length <= 2)
  return { equalities, ranges: chosen.map(rangeOf), isExact }
}

function chooseEqualities(candidates: Equality[]): Equality[] {
  let places = 1
  return candidates
    .sort((a, b) => a.points.length - b.points.length)
    .filter(({ points }, at) => (places *= points.length) <= MAX_FAN_OUT || at === 0)
    .slice(0, MAX_EQUALITIES)
}

type Spanning = Constraint & Pick<Range, 'facet'>

function isSpanning(constraint: Constraint): constraint is Spanning {
  const { facet, values } = constraint
  if (isPlural(facet) || values.flags !== 0 || values.texts.length > 0) return false
  return values.numbers.length > 0 && !pointsOf(values)
}

/** A circle's two coordinates go first, since either alone lets through a band around the world. */
function chooseRanges(candidates: Spanning[], parts: readonly Region[]): Spanning[] {
  if (candidates.length > 2) {
    const [circle] = parts.flatMap((part) => (part.kind === 'constraint' && circleOf(part)) || [])
    const isAxis = ({ spelling }: Facet): boolean =>
      spelling === circle?.latitude.spelling || spelling === circle?.longitude.spelling
    const axes = candidates.filter(({ facet }) => isAxis(facet))
    if (axes.length === 2) return axes
  }
  return candidates.sort((a, b) => openEnds(a) - openEnds(b)).slice(0, 2)
}

function openEnds({ values: { numbers } }: Constraint): number {
  return Number(numbers[0] === -Infinity) + (numbers.length % 2)
}

function rangeOf({ facet, values: { numbers } }: Spanning): Range {
  const end = numbers.length % 2 === 0 ? numbers.at(-1) : undefined
  return { facet, low: numbers[0] ?? -Infinity, high: end === undefined ? Infinity : previousNumber(end) }
}
