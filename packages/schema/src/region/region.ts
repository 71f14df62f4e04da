import { rereads } from '../filter/cost.js'
import type { Filter } from '../filter/filter.js'
import { print } from '../filter/print.js'
import { expandBetween, literalLast } from '../filter/syntax.js'
import type { Any, Contains, Expression, Like, Matches, Member } from '../filter/syntax.js'
import { wordsOf } from '../text/words.js'
import { circleOf, extentOfCircle } from './circle.js'
import { elementsOf, facetOf, isPlural, possibleValuesOf, wordsIn, type Facet } from './facet.js'
import { likeBounds, topicBounds, type Bounds } from './patterns.js'
import { comparedWith, difference, intersection, isEmpty, joinAll, ofNumbers, union } from './values.js'
import { ONLY_ABSENT, PRESENT, type ValueSet } from './values.js'

/** One facet has one of these values. */
export interface Constraint {
  readonly kind: 'constraint'
  readonly facet: Facet
  readonly values: ValueSet
}

/**
 * Exactly the events that a filter matches, with NOT and unknown worked out of it, in a tree that grows in step with
 * the filter. Planning, covering, merging and the matcher's index all reason about this form.
 */
export type Region =
  | Constraint
  | { readonly kind: 'all' | 'any'; readonly parts: readonly Region[] }
  /** One element of an array lies in a region. `scope` spells the array, and the name that its elements go by. */
  | { readonly kind: 'some'; readonly scope: string; readonly element: Region }
  /** The events for which a condition that value sets cannot express has the given truth. */
  | { readonly kind: 'opaque'; readonly condition: Expression; readonly truth: boolean }

const EVERYWHERE: Region = { kind: 'all', parts: [] }
const NOWHERE: Region = { kind: 'any', parts: [] }

export function regionOf(filter: Filter): Region {
  return where(filter.root, true)
}

export function isNothing(region: Region): boolean {
  return region.kind === 'any' && region.parts.length === 0
}

/** The regions that together make up this one: its parts if it is of that kind, or else itself. */
export function partsOf(region: Region, kind: 'all' | 'any'): readonly Region[] {
  return region.kind === kind ? region.parts : [region]
}

/** The events for which `node` has the given truth; those for which it is unknown are in neither region. */
function where(node: Expression, truth: boolean): Region {
  return reasoned(node, truth) ?? { kind: 'opaque', condition: node, truth }
}

function reasoned(node: Expression, truth: boolean): Region | undefined {
  switch (node.kind) {
    case 'literal':
      return node.value === truth ? EVERYWHERE : NOWHERE
    case 'attribute':
    case 'element':
    case 'call':
      return test(node, comparedWith('=', true), truth)
    case 'not':
      return where(node.operand, !truth)
    case 'and':
    case 'or': {
      const parts = node.operands.map((operand) => where(operand, truth))
      return join((node.kind === 'and') === truth ? 'all' : 'any', parts)
    }
    case 'between':
      return where(expandBetween(node), truth)
    case 'compare': {
      const simple = literalLast(node)
      if (!simple) return undefined
      return simple.value === null ? NOWHERE : test(simple.subject, comparedWith(simple.operator, simple.value), truth)
    }
    case 'in': {
      const points = node.values.map((value) => comparedWith('=', value))
      return test(node.subject, joinAll(points, union), truth !== node.negated)
    }
    case 'null':
      return limit(facetOf(node.subject), truth === node.negated ? PRESENT : ONLY_ABSENT)
    case 'like':
      if (node.ignoresCase) return truth === node.negated ? undefined : likeInAnyCase(node, truth)
      return fitting(node, truth, node.subject, likeBounds(node))
    case 'matches':
      return fitting(node, truth, node.subject, topicBounds(node))
    case 'member':
      return truth === node.negated ? undefined : havingMember(node)
    case 'contains':
      return truth === node.negated ? undefined : havingWords(node)
    case 'any':
      return truth ? havingElement(node) : undefined
    case 'arithmetic':
    case 'negate':
      return undefined
  }
}

/** A test that is true of `passing`, unknown of an absent value, and false of the rest. */
function test(subject: Expression, passing: ValueSet, truth: boolean): Region | undefined {
  return limit(facetOf(subject), truth ? passing : difference(PRESENT, passing))
}

/** A constraint, and for a circle also those on its coordinates, which an index can use. */
function limit(facet: Facet | undefined, values: ValueSet): Region | undefined {
  if (facet?.kind !== 'computed') return facet && constrain(facet, values)
  const region = constrain(facet, intersection(values, possibleValuesOf(facet)))
  const circle = region.kind === 'constraint' && circleOf(region)
  if (!circle) return region
  const [latitudes, longitudes] = extentOfCircle(circle)
  const box = [constrain(circle.latitude, ofNumbers(latitudes)), constrain(circle.longitude, ofNumbers(longitudes))]
  return join('all', [...box, region])
}

function constrain(facet: Facet, values: ValueSet): Region {
  return isEmpty(values) ? NOWHERE : { kind: 'constraint', facet, values }
}

function fitting(node: Like | Matches, truth: boolean, subject: Expression, bounds: Bounds): Region | undefined {
  if (bounds.isExact) return test(subject, bounds.values, truth !== node.negated)
  const around = limit(facetOf(subject), truth === node.negated ? PRESENT : bounds.values)
  return around && join('all', [around, { kind: 'opaque', condition: node, truth }])
}

/** ILIKE compares what `LOWER(UPPER(…))` gives. */
function likeInAnyCase(node: Like, truth: boolean): Region | undefined {
  const upper: Expression = { kind: 'call', name: 'UPPER', operands: [node.subject] }
  return fitting(node, truth, { kind: 'call', name: 'LOWER', operands: [upper] }, likeBounds(node))
}

function havingMember({ subject, array }: Member): Region | undefined {
  if (subject.kind !== 'literal' || subject.value === null) return undefined
  return limit(elementsOf(array, []), comparedWith('=', subject.value))
}

/** The longest words come first. They tend to be the rarest, and an index or a merged filter takes only a few. */
function havingWords({ subject, text }: Contains): Region | undefined {
  const facet = wordsIn(subject)
  const words = [...new Set(wordsOf(text))].sort((a, b) => b.length - a.length)
  if (!facet || words.length === 0) return undefined
  const parts = words.map((word) => constrain(facet, comparedWith('=', word)))
  return join('all', parts)
}

/** What one element must have, the array must have somewhere. For a single test, that says it all. */
function havingElement(node: Any): Region {
  const { variable, array, condition } = node
  const lift = (part: Region): Region[] => {
    if (part.kind !== 'constraint' || part.facet.kind !== 'computed') return []
    const { source } = part.facet
    const facet = source.kind === 'element' && source.variable === variable && elementsOf(array, source.path)
    return facet ? [constrain(facet, part.values)] : []
  }
  const scope = `${JSON.stringify(variable)} in ${print(array)}`
  const branches = partsOf(where(condition, true), 'any').map((element) => {
    const lifted = partsOf(element, 'all').flatMap(lift)
    if (element.kind === 'constraint' && lifted[0]) return lifted[0]
    return join('all', [...lifted, { kind: 'some', scope, element }])
  })
  const region = join('any', branches)
  // One that may run out of steps can miss an element, so it covers nothing but its own text.
  return rereads(node) ? join('all', [region, { kind: 'opaque', condition: node, truth: true }]) : region
}

/** Flattens the parts, and joins the constraints on each facet into one. */
function join(kind: 'all' | 'any', regions: readonly Region[]): Region {
  const byFacet = new Map<string, { facet: Facet; sets: ValueSet[] }>()
  const parts: Region[] = []
  for (const region of regions) {
    for (const part of partsOf(region, kind)) {
      // An array can have both of two elements, so those constraints stay apart.
      if (part.kind !== 'constraint' || (kind === 'all' && isPlural(part.facet))) parts.push(part)
      else if (!byFacet.get(part.facet.spelling)?.sets.push(part.values)) {
        byFacet.set(part.facet.spelling, { facet: part.facet, sets: [part.values] })
      }
    }
  }
  for (const { facet, sets } of byFacet.values()) {
    parts.push(constrain(facet, joinAll(sets, kind === 'all' ? intersection : union)))
  }
  const decisive = kind === 'all' ? NOWHERE : EVERYWHERE
  if (parts.includes(decisive)) return decisive
  if (parts.length > 1) return { kind, parts }
  return parts[0] ?? (kind === 'all' ? EVERYWHERE : NOWHERE)
}
