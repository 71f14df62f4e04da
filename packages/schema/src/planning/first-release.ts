import { obtain } from '../base/cache.js'
import { FilterError } from '../base/errors.js'
import { EVERYTHING, Filter, parseFilter } from '../filter/filter.js'
import { quoteName, spellPath } from '../filter/names.js'
import { print } from '../filter/print.js'
import { childrenOf, junction, literal, mapChildren, someNode, type Expression } from '../filter/syntax.js'
import { boxAround } from '../region/box.js'
import { regionOf } from '../region/region.js'
import { filterAround } from '../region/widen.js'
import { isAscii } from '../text/characters.js'

/** For what stands in for one condition. */
const MAX_BOX_BYTES = 1024

const widened = new WeakMap<Filter, Filter>()

/**
 * A filter that the first release reads as we do, and that matches all that this one does. It names no other
 * attributes. Two results that the first release would take for one filter have the same text.
 */
export function forFirstRelease(filter: Filter): Filter {
  return someNode(filter.root, isDoubtful) ? obtain(widened, filter, widen) : filter
}

/** Reads what a peer asks for. The answer may hold more, since the peer applies its own filter. */
export function parseWant(text: string): Filter {
  const filter = parseFilter(text)
  // A filter too long for canonical spacing travels as it was typed, and the first release means `a` by `+a`.
  const mayDiffer = text.includes('+') && someNode(filter.root, isTwoSigns) && text !== print(filter.root)
  return mayDiffer ? EVERYTHING : filter
}

function widen(filter: Filter): Filter {
  try {
    const { root } = parseFilter(print(whenever(filter.root, true)))
    const text = print(withQuotedNames(root))
    parseFilter(text)
    return new Filter(root, text)
  } catch (error) {
    // It has grown too long or too deep.
    if (error instanceof FilterError) return EVERYTHING
    throw error
  }
}

/** A condition in the first release's language that is true whenever `node` has this truth. */
function whenever(node: Expression, truth: boolean): Expression {
  const exact: Expression = truth ? node : { kind: 'not', operand: node }
  if (!someNode(node, isLater)) return exact
  if (node.kind === 'not') return whenever(node.operand, !truth)
  if (node.kind === 'and' || node.kind === 'or') {
    const operands = node.operands.map((operand) => whenever(operand, truth))
    return simplest((node.kind === 'and') === truth ? 'and' : 'or', operands)
  }
  const box = boxAround(regionOf(new Filter(exact))).filter(({ facet }) => facet.kind === 'attribute')
  const bounded = new Set(box.map(({ facet }) => facet.spelling))
  const present = [...new Map(neededBy(node).map((subject) => [print(subject), subject]))]
    .filter(([spelling]) => !bounded.has(spelling))
    .map(([, subject]): Expression => ({ kind: 'null', subject, negated: true }))
  return simplest('and', [filterAround(box, MAX_BOX_BYTES).root, ...present])
}

/** Attributes without which the node is NULL, or unknown. */
function neededBy(node: Expression): Expression[] {
  switch (node.kind) {
    case 'attribute':
      return [node]
    case 'any':
      return neededBy(node.array)
    case 'between':
      return neededBy(node.subject)
    case 'and':
    case 'or':
    case 'null':
      return []
    default:
      return node.kind === 'call' && node.name === 'COALESCE' ? [] : childrenOf(node).flatMap(neededBy)
  }
}

function simplest(kind: 'and' | 'or', conditions: readonly Expression[]): Expression {
  const isAlways = (truth: boolean) => (node: Expression) => node.kind === 'literal' && node.value === truth
  if (conditions.some(isAlways(kind === 'or'))) return literal(kind === 'or')
  const open = conditions.filter((node) => !isAlways(kind === 'and')(node))
  return junction(kind, [...new Map(open.map((node) => [print(node), node])).values()])
}

/** Whether a bare name is one word depends on the Unicode of the engine that reads it. */
function withQuotedNames(node: Expression): Expression {
  if (node.kind !== 'attribute') return mapChildren(node, withQuotedNames)
  return { ...node, spelling: spellPath(node.path, (name) => quoteName(name, !isAscii(name))) }
}

function isDoubtful(node: Expression): boolean {
  return isLater(node) || isTwoSigns(node) || (node.kind === 'attribute' && !isAscii(node.spelling))
}

function isTwoSigns(node: Expression): boolean {
  return node.kind === 'negate' && node.operand.kind === 'negate'
}

function isLater(node: Expression): boolean {
  switch (node.kind) {
    case 'literal':
    case 'attribute':
    case 'and':
    case 'or':
    case 'not':
    case 'negate':
    case 'compare':
    case 'between':
    case 'in':
    case 'matches':
    case 'null':
      return false
    case 'like':
      return node.ignoresCase
    case 'arithmetic':
      return node.rest.some(({ operator }) => operator === '%')
    default:
      return true
  }
}
