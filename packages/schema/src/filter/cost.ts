import { LIMITS } from '../base/limits.js'
import { stretchesOf } from './like.js'
import { childrenOf, someNode, type Any, type Expression } from './syntax.js'

/** Work is counted in steps, each about the time of one node. */
export interface Cost {
  /** The most that one event takes, whatever its size. */
  cost: number
  /** The most that each byte of the event adds. */
  scanCost: number
}

/** Characters that the engine compares in one step. */
const CHARACTERS_PER_STEP = 16
/** An element takes at least a digit and a comma. */
const BYTES_PER_ELEMENT = 2
/** Steps for each character, beyond ASCII, of changing its case, finding its word, and taking its trigram. */
const [CASE_STEPS, WORD_STEPS, TRIGRAM_STEPS] = [2, 4, 8]
const DISTANCE_STEPS = 20
const CONTAINS_STEPS = 8

/** With `turns` at 'once', each ANY counts as if it had one element. */
export function costOf(root: Expression, turns: 'once' | 'all' = 'all'): Cost {
  const total = { cost: stepsOf(root), scanCost: scanStepsOf(root) }
  for (const child of childrenOf(root)) {
    const { cost, scanCost } = costOf(child, turns)
    total.cost += cost
    total.scanCost += scanCost
  }
  if (root.kind !== 'any' || turns === 'once') return total
  total.scanCost += total.cost / BYTES_PER_ELEMENT
  if (rereads(root)) {
    // Its work grows as a power of the event's size until the limit stops it. That is where a byte costs most.
    const bytesAtLimit = (LIMITS.anySteps / total.scanCost) ** (1 / (1 + nestingOf(root)))
    total.scanCost = Math.max(total.scanCost, LIMITS.anySteps / Math.max(1, bytesAtLimit))
  }
  return total
}

/**
 * Whether an ANY may go through some text or array again for each element, so that its work outgrows the event.
 * Only such a one is held to `LIMITS.anySteps`, and is unknown beyond that.
 */
export function rereads({ variable, condition }: Any): boolean {
  const isOuter = (node: Expression): boolean =>
    node.kind === 'attribute' || (node.kind === 'element' && node.variable !== variable)
  const hasOuter = (node: Expression): boolean => someNode(node, isOuter)
  const scansOuter = (node: Expression): boolean => {
    if (node.kind === 'any') return isOuter(node.array) || rereads(node)
    if (node.kind === 'member') return hasOuter(node.array) || scansOuter(node.subject)
    const children = childrenOf(node)
    // A comparison stops at the end of the shorter text.
    if (node.kind === 'compare' || node.kind === 'between') {
      const [subject, ...others] = children.map((child) => mayBeLongText(child) && hasOuter(child))
      return (subject === true && others.includes(true)) || children.some(scansOuter)
    }
    return children.some(readsWholeText(node) ? hasOuter : scansOuter)
  }
  return scansOuter(condition)
}

function readsWholeText(node: Expression): boolean {
  return node.kind === 'like' || scanStepsOf(node) > 0
}

function nestingOf(node: Expression): number {
  const inner = childrenOf(node).reduce((most, child) => Math.max(most, nestingOf(child)), 0)
  return node.kind === 'any' ? inner + 1 : inner
}

function stepsOf(node: Expression): number {
  switch (node.kind) {
    case 'attribute':
      return node.path.length
    case 'element':
      return 1 + node.path.length
    case 'like':
    case 'matches':
      return 1 + node.pattern.length + stepsForLiteral(node, node.subject)
    case 'contains':
      return CONTAINS_STEPS + stepsForLiteral(node, node.subject)
    case 'call':
      return node.name === 'DISTANCE' ? DISTANCE_STEPS : 1 + stepsForLiteral(node, node)
    case 'compare':
    case 'between':
      return stepsToCompare(childrenOf(node).map(literalLengthOf))
    case 'in':
      return stepsToCompare(node.values.map((value) => (typeof value === 'string' ? value.length : 0)))
    default:
      return 1
  }
}

/** A comparison may run to the end of a literal, and inside an ANY it does so for each element. */
function stepsToCompare(literalLengths: readonly number[]): number {
  return 1 + Math.floor(literalLengths.reduce((most, length) => Math.max(most, length)) / CHARACTERS_PER_STEP)
}

/** What reads a whole text may be given one from the filter, and not from the event. */
function stepsForLiteral(reader: Expression, source: Expression): number {
  const length = literalLengthOf(source)
  return length && Math.ceil(length * scanStepsOf(reader))
}

function literalLengthOf(node: Expression): number {
  if (node.kind === 'literal') return typeof node.value === 'string' ? node.value.length : 0
  return node.kind === 'call' ? node.operands.reduce((sum, operand) => sum + literalLengthOf(operand), 0) : 0
}

function scanStepsOf(node: Expression): number {
  switch (node.kind) {
    case 'like':
      // Each character of the text is tried against one of the stretches between the first % and the last.
      return (
        stretchesOf(node.pattern, node.escape)
          .slice(1, -1)
          .reduce(
            (most, pieces) => Math.max(most, pieces.length - 1 + pieces.join('').length / CHARACTERS_PER_STEP),
            0,
          ) + (node.ignoresCase ? CASE_STEPS : 0)
      )
    case 'matches':
    case 'member':
      return 1 / CHARACTERS_PER_STEP
    case 'contains':
      return WORD_STEPS
    case 'call':
      if (node.name === 'SIMILARITY') return TRIGRAM_STEPS
      if (node.name === 'LOWER' || node.name === 'UPPER') return CASE_STEPS
      return node.name === 'LENGTH' ? 1 / BYTES_PER_ELEMENT : 0
    case 'compare':
    case 'between':
      return childrenOf(node).filter(mayBeLongText).length > 1 ? 1 / CHARACTERS_PER_STEP : 0
    default:
      return 0
  }
}

function mayBeLongText(node: Expression): boolean {
  if (node.kind === 'call') return node.name === 'LOWER' || node.name === 'UPPER' || node.name === 'COALESCE'
  return node.kind === 'attribute' || node.kind === 'element'
}
