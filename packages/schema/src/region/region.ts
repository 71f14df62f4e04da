import type { Filter } from '../filter/filter.js'
import { stretchesOf } from '../filter/like.js'
import { attributeFirst, expandBetween } from '../filter/syntax.js'
import type { Expression, Like, Matches, Reference } from '../filter/syntax.js'
import { spansOfPrefix } from './spans.js'
import { comparedWith, difference, intersection, isEmpty, joinAll, ofTexts, union } from './values.js'
import { ONLY_ABSENT, PRESENT, type ValueSet } from './values.js'

/** One attribute has one of these values. */
export interface Constraint {
  readonly kind: 'constraint'
  readonly attribute: Reference
  readonly values: ValueSet
}

/**
 * Exactly the events that a filter matches, with NOT and unknown worked out of it, in a tree no larger than the
 * filter's own. Planning, covering, merging and the matcher's index all reason about this form.
 */
export type Region =
  | Constraint
  | { readonly kind: 'all' | 'any'; readonly parts: readonly Region[] }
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
  const opaque: Region = { kind: 'opaque', condition: node, truth }
  switch (node.kind) {
    case 'literal':
      return node.value === truth ? EVERYWHERE : NOWHERE
    case 'attribute':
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
      const simple = attributeFirst(node)
      if (!simple) return opaque
      return simple.value === null
        ? NOWHERE
        : test(simple.attribute, comparedWith(simple.operator, simple.value), truth)
    }
    case 'in': {
      if (node.subject.kind !== 'attribute') return opaque
      const points = node.values.map((value) => comparedWith('=', value))
      return test(node.subject, joinAll(points, union), truth !== node.negated)
    }
    case 'null':
      if (node.subject.kind !== 'attribute') return opaque
      return constrain(node.subject, truth === node.negated ? PRESENT : ONLY_ABSENT)
    case 'like':
    case 'matches': {
      if (node.subject.kind !== 'attribute' || (node.kind === 'like' && node.ignoresCase)) return opaque
      const { values, isExact } = node.kind === 'like' ? likeBounds(node) : topicBounds(node)
      if (isExact) return test(node.subject, values, truth !== node.negated)
      return join('all', [constrain(node.subject, truth === node.negated ? PRESENT : values), opaque])
    }
    case 'member':
    case 'any':
    case 'element':
    case 'contains':
    case 'call':
    case 'arithmetic':
    case 'negate':
      return opaque
  }
}

/** A test that is true of `passing`, unknown of an absent value, and false of the rest. */
function test(attribute: Reference, passing: ValueSet, truth: boolean): Region {
  return constrain(attribute, truth ? passing : difference(PRESENT, passing))
}

function constrain(attribute: Reference, values: ValueSet): Region {
  return isEmpty(values) ? NOWHERE : { kind: 'constraint', attribute, values }
}

/** Flattens the parts, and joins the constraints on each attribute into one. */
function join(kind: 'all' | 'any', regions: readonly Region[]): Region {
  const byAttribute = new Map<string, { attribute: Reference; sets: ValueSet[] }>()
  const parts: Region[] = []
  for (const region of regions) {
    for (const part of partsOf(region, kind)) {
      if (part.kind !== 'constraint') parts.push(part)
      else if (!byAttribute.get(part.attribute.spelling)?.sets.push(part.values)) {
        byAttribute.set(part.attribute.spelling, { attribute: part.attribute, sets: [part.values] })
      }
    }
  }
  for (const { attribute, sets } of byAttribute.values()) {
    parts.push(constrain(attribute, joinAll(sets, kind === 'all' ? intersection : union)))
  }
  const decisive = kind === 'all' ? NOWHERE : EVERYWHERE
  if (parts.includes(decisive)) return decisive
  if (parts.length > 1) return { kind, parts }
  return parts[0] ?? (kind === 'all' ? EVERYWHERE : NOWHERE)
}

interface Bounds {
  /** Includes all that the pattern matches. */
  readonly values: ValueSet
  readonly isExact: boolean
}

function likeBounds({ pattern, escape }: Like): Bounds {
  const [head = [], ...rest] = stretchesOf(pattern, escape)
  const prefix = head[0] ?? ''
  const isLiteral = !head.includes(null)
  if (isLiteral && rest.length === 0) return { values: comparedWith('=', prefix), isExact: true }
  return { values: ofTexts(spansOfPrefix(prefix)), isExact: isLiteral && rest.every(({ length }) => length === 0) }
}

function topicBounds({ pattern }: Matches): Bounds {
  const wildcard = pattern.search(/[+#]/)
  if (wildcard < 0) return { values: comparedWith('=', pattern), isExact: true }
  const below = ofTexts(spansOfPrefix(pattern.slice(0, wildcard)))
  if (wildcard === 0 || pattern[wildcard] === '+') return { values: below, isExact: false }
  return { values: union(below, comparedWith('=', pattern.slice(0, wildcard - 1))), isExact: true }
}
