import { FilterError } from '../base/errors.js'
import { hashText } from '../base/hash.js'
import type { Scalar } from '../base/json.js'
import { normaliseTimestamp } from '../event/timestamp.js'
import { Filter, parseFilter } from '../filter/filter.js'
import { print } from '../filter/print.js'
import { junction, literal, mapChildren, type Call, type Expression } from '../filter/syntax.js'
import type { Schema } from '../schema/schema.js'
import { Declarations } from './declarations.js'
import { expandSynonyms } from './expansion.js'

/** Writes what the schema means into the filter, so that peers need no schema: timestamps' normal form, and synonyms. */
export function bindFilter(filter: Filter, schema: Schema | undefined): Filter {
  if (!schema?.attributes.some(({ type, of, synonyms }) => (of ?? type) === 'timestamp' || synonyms)) return filter
  const root = bind(filter.root, Declarations.in(schema))
  const text = print(root)
  if (text === print(filter.root)) return filter
  if (isWithinLimits(text)) return new Filter(root, text)
  // Thousands of dates or synonyms can outgrow a limit. The filter stays exact here, and travels as one that is always true.
  return new Filter(root, `'oversized ${text.length} ${hashText(text)} ${hashText(filter.text)}' IS NOT NULL`)
}

/** Asks the parser, as the next peer will. */
function isWithinLimits(text: string): boolean {
  try {
    parseFilter(text)
    return true
  } catch (error) {
    if (error instanceof FilterError) return false
    throw error
  }
}

function bind(node: Expression, declared: Declarations): Expression {
  if (node.kind === 'any') return { ...node, condition: bind(node.condition, declared.inside(node)) }
  const bound = mapChildren(node, (child) => bind(child, declared))
  if (bound.kind === 'and' || bound.kind === 'or') return junction(bound.kind, bound.operands)
  return expandSynonyms(bindTimestamps(bound, declared), declared)
}

/** Rewrites the literals that meet a timestamp in this node. */
function bindTimestamps(node: Expression, declared: Declarations): Expression {
  const isTimestamp = (term: Expression): boolean =>
    isCoalesce(term) ? term.operands.some(isTimestamp) : declared.of(term)?.type === 'timestamp'
  const against = (term: Expression, ...others: Expression[]): Expression =>
    others.some(isTimestamp) ? withTimestamps(term) : term
  switch (node.kind) {
    case 'compare':
      return { ...node, left: against(node.left, node.right), right: against(node.right, node.left) }
    case 'between': {
      const { subject, low, high } = node
      return { ...node, subject: against(subject, low, high), low: against(low, subject), high: against(high, subject) }
    }
    case 'in':
      return isTimestamp(node.subject) ? { ...node, values: node.values.map(asTimestamp) } : node
    case 'member':
      return declared.ofElements(node.array)?.type === 'timestamp'
        ? { ...node, subject: withTimestamps(node.subject) }
        : node
    case 'call':
      return against(node, node)
    default:
      return node
  }
}

function isCoalesce(term: Expression): term is Call & { name: 'COALESCE' } {
  return term.kind === 'call' && term.name === 'COALESCE'
}

function withTimestamps(term: Expression): Expression {
  if (isCoalesce(term)) return mapChildren(term, withTimestamps)
  return term.kind === 'literal' && term.value !== null ? literal(asTimestamp(term.value)) : term
}

/** A literal that is no timestamp stays as it is; `filterWarnings` tells the user. */
function asTimestamp(value: Scalar): Scalar {
  try {
    return typeof value === 'boolean' ? value : normaliseTimestamp(value)
  } catch {
    return value
  }
}
