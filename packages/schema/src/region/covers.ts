import type { Filter } from '../filter/filter.js'
import { print } from '../filter/print.js'
import type { Expression } from '../filter/syntax.js'
import { regionOf, type Region } from './region.js'
import { isWithin } from './values.js'

/** Covering is NP-hard in general, and a wrong "no" only costs a filter on a link, so the search is cut short. */
const MAX_STEPS = 2000

const spellings = new WeakMap<Expression, string>()

/** True only if `wide` matches every event that `narrow` matches. It may be false when it cannot tell. */
export function covers(wide: Filter, narrow: Filter): boolean {
  if (wide.text === '' || wide.text === narrow.text) return true
  return encloses(regionOf(wide), regionOf(narrow))
}

/** As `covers`, for those who keep the regions. */
export function encloses(outer: Region, inner: Region): boolean {
  return isInside(inner, outer, { steps: MAX_STEPS })
}

function isInside(inner: Region, outer: Region, budget: { steps: number }): boolean {
  if (--budget.steps < 0) return false
  if (inner.kind === 'any') return inner.parts.every((part) => isInside(part, outer, budget))
  if (outer.kind === 'all') return outer.parts.every((part) => isInside(inner, part, budget))
  if (outer.kind === 'any' && outer.parts.some((part) => isInside(inner, part, budget))) return true
  if (inner.kind === 'all') return inner.parts.some((part) => isInside(part, outer, budget))
  if (inner.kind === 'constraint' && outer.kind === 'constraint') {
    return inner.attribute.spelling === outer.attribute.spelling && isWithin(inner.values, outer.values)
  }
  if (inner.kind !== 'opaque' || outer.kind !== 'opaque') return false
  return inner.truth === outer.truth && spellingOf(inner.condition) === spellingOf(outer.condition)
}

function spellingOf(condition: Expression): string {
  let spelling = spellings.get(condition)
  if (spelling === undefined) spellings.set(condition, (spelling = print(condition)))
  return spelling
}
