import { obtain } from '../base/cache.js'
import { print } from '../filter/print.js'
import type { Expression } from '../filter/syntax.js'
import { circleOf, isCircleWithin } from './circle.js'
import type { Constraint, Region } from './region.js'
import { isWithin } from './values.js'

/** Covering is NP-hard in general, and a wrong "no" only costs a filter on a link, so the search is cut short. */
const MAX_STEPS = 2000

const spellings = new WeakMap<Expression, string>()

/** True only if `outer` holds every event that `inner` does. It may be false when it cannot tell. */
export function encloses(outer: Region, inner: Region): boolean {
  return isInside(inner, outer, { steps: MAX_STEPS })
}

function isInside(inner: Region, outer: Region, budget: { steps: number }): boolean {
  if (--budget.steps < 0) return false
  if (inner.kind === 'any') return inner.parts.every((part) => isInside(part, outer, budget))
  if (outer.kind === 'all') return outer.parts.every((part) => isInside(inner, part, budget))
  if (outer.kind === 'any' && outer.parts.some((part) => isInside(inner, part, budget))) return true
  if (inner.kind === 'all') return inner.parts.some((part) => isInside(part, outer, budget))
  if (inner.kind === 'constraint' && outer.kind === 'constraint') return implies(inner, outer)
  if (inner.kind === 'some' && outer.kind === 'some') {
    return inner.scope === outer.scope && isInside(inner.element, outer.element, budget)
  }
  if (inner.kind !== 'opaque' || outer.kind !== 'opaque') return false
  if (inner.truth !== outer.truth) return false
  return obtain(spellings, inner.condition, print) === obtain(spellings, outer.condition, print)
}

function implies(inner: Constraint, outer: Constraint): boolean {
  if (inner.facet.spelling === outer.facet.spelling) return isWithin(inner.values, outer.values)
  const circle = circleOf(inner)
  return circle !== undefined && isCircleWithin(circle, outer)
}
