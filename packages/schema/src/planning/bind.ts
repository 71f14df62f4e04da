import { hashText } from '../base/hash.js'
import type { Scalar } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { fitsBytes } from '../base/utf8.js'
import { normaliseTimestamp } from '../event/timestamp.js'
import { Filter } from '../filter/filter.js'
import { print } from '../filter/print.js'
import { literal, type Expression } from '../filter/syntax.js'
import type { Schema } from '../schema/schema.js'

/** Rewrites the literals that meet a timestamp attribute in the form that events carry, so peers need no schema. */
export function bindFilter(filter: Filter, schema: Schema | undefined): Filter {
  const timestamps = schema?.attributes.filter(({ type }) => type === 'timestamp') ?? []
  if (timestamps.length === 0) return filter
  const root = bind(filter.root, new Set(timestamps.map(({ spelling }) => spelling)))
  const text = print(root)
  if (text === print(filter.root)) return filter
  if (fitsBytes(text, LIMITS.filterBytes)) return new Filter(root, text)
  // Thousands of dates can outgrow the limit. The filter stays exact here, and travels as one that is always true.
  return new Filter(root, `'oversized ${text.length} ${hashText(text)} ${hashText(filter.text)}' IS NOT NULL`)
}

function bind(node: Expression, timestamps: ReadonlySet<string>): Expression {
  const isTimestamp = (term: Expression): boolean => term.kind === 'attribute' && timestamps.has(term.spelling)
  const inner = (term: Expression): Expression => bind(term, timestamps)
  const against = (term: Expression, ...others: Expression[]): Expression => {
    if (term.kind !== 'literal' || term.value === null || !others.some(isTimestamp)) return inner(term)
    return literal(asTimestamp(term.value))
  }
  switch (node.kind) {
    case 'and':
    case 'or':
      return { ...node, operands: node.operands.map(inner) }
    case 'not':
      return { ...node, operand: inner(node.operand) }
    case 'compare':
      return { ...node, left: against(node.left, node.right), right: against(node.right, node.left) }
    case 'between': {
      const { subject, low, high } = node
      return { ...node, subject: against(subject, low, high), low: against(low, subject), high: against(high, subject) }
    }
    case 'in':
      if (isTimestamp(node.subject)) return { ...node, values: node.values.map(asTimestamp) }
      return { ...node, subject: inner(node.subject) }
    case 'null':
      return { ...node, subject: inner(node.subject) }
    case 'literal':
    case 'attribute':
    case 'like':
    case 'matches':
    case 'member':
    case 'any':
    case 'element':
    case 'contains':
    case 'call':
    case 'arithmetic':
    case 'negate':
      return node
  }
}

/** A literal that is no timestamp stays as it is; `filterWarnings` tells the user. */
function asTimestamp(value: Scalar): Scalar {
  try {
    return typeof value === 'boolean' ? value : normaliseTimestamp(value)
  } catch {
    return value
  }
}
