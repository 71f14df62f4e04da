import { hashText } from '../base/hash.js'
import { isScalar, type Json, type Scalar } from '../base/json.js'
import type { Attribute } from '../event/attribute.js'
import { printValue } from '../filter/print.js'
import { countUpTo, isPoint, pairsOf, spansOfPrefix, spansWithin, type Spans } from '../region/spans.js'
import { ABSENT, FALSE, NESTED, TRUE, type ValueSet } from '../region/values.js'

export const DEFAULT_FOLD = 64

/** How one attribute's values map to the labels 0 to `size`. The last is reserved for values that have no other. */
export interface Axis {
  readonly attribute: Attribute
  /** All that decides the labels, as it goes into the index's definition. */
  readonly rule: readonly Json[]
  readonly size: number
  labelOf(value: Json | undefined): number
  /** At least the labels of all these values. */
  labelsOf(values: ValueSet): number[]
  /** Describes any label but the reserved one. */
  describe(label: number): string
}

export function axisOf(attribute: Attribute): Axis {
  if (attribute.type === 'boolean') return booleanAxis(attribute)
  return attribute.intervals ? intervalAxis(attribute, attribute.intervals) : foldAxis(attribute)
}

function booleanAxis(attribute: Attribute): Axis {
  return {
    attribute,
    rule: ['boolean'],
    size: 2,
    labelOf: (value) => (typeof value === 'boolean' ? Number(value) : 2),
    labelsOf: ({ flags, numbers, texts }) => [
      ...(flags & FALSE ? [0] : []),
      ...(flags & TRUE ? [1] : []),
      ...(flags & (ABSENT | NESTED) || numbers.length > 0 || texts.length > 0 ? [2] : []),
    ],
    describe: (label) => `${attribute.spelling} = ${printValue(label === 1)}`,
  }
}

function intervalAxis(attribute: Attribute, cuts: readonly (string | number)[]): Axis {
  const size = cuts.length + 1
  const isNumeric = typeof cuts[0] === 'number'
  return {
    attribute,
    rule: ['intervals', [...cuts]],
    size,
    labelOf(value) {
      if (typeof value === 'number') return isNumeric ? countUpTo(cuts, value) : size
      return typeof value === 'string' && !isNumeric ? countUpTo(cuts, value) : size
    },
    labelsOf({ flags, numbers, texts }) {
      const [ordered, others]: Spans<string | number>[] = isNumeric ? [numbers, texts] : [texts, numbers]
      const labels = pairsOf(ordered ?? []).flatMap(([from, to]) => {
        const last = to === undefined ? cuts.length : countUpTo(cuts, to) - Number(cuts.includes(to))
        return sequence(countUpTo(cuts, from), last)
      })
      return flags !== 0 || others?.length ? [...labels, size] : labels
    },
    describe(label) {
      const [from, to] = [cuts[label - 1], cuts[label]]
      if (from !== undefined && to === undefined) return `${attribute.spelling} >= ${printValue(from)}`
      return `${from === undefined ? '' : `${printValue(from)} <= `}${attribute.spelling} < ${printValue(to ?? null)}`
    },
  }
}

function foldAxis(attribute: Attribute): Axis {
  const { depth, cells: size = DEFAULT_FOLD } = attribute
  const fold = (value: Scalar): number => {
    const text = String(value)
    const end = depth === undefined ? -1 : endOfSegments(text, depth)
    return hashText(end < 0 ? text : text.slice(0, end)) % size
  }
  /** Whether all of a span folds alike: it is one value, or lies below one path of the full depth. */
  const foldsAlike = (from: string | number, to: string | number | undefined): boolean => {
    if (isPoint(from, to)) return true
    if (depth === undefined || typeof from !== 'string' || typeof to !== 'string') return false
    const end = endOfSegments(from, depth)
    return end >= 0 && spansWithin([from, to], spansOfPrefix(from.slice(0, end + 1)))
  }
  return {
    attribute,
    rule: depth === undefined ? ['fold', size] : ['fold', size, depth],
    size,
    labelOf: (value) => (isScalar(value) ? fold(value) : size),
    labelsOf({ flags, numbers, texts }) {
      const spans = [...pairsOf(numbers), ...pairsOf(texts)]
      const isNarrow = spans.every(([from, to]) => foldsAlike(from, to))
      const labels = isNarrow ? spans.map(([from]) => fold(from)) : sequence(0, size - 1)
      if (flags & FALSE) labels.push(fold(false))
      if (flags & TRUE) labels.push(fold(true))
      if (flags & (ABSENT | NESTED)) labels.push(size)
      return labels
    },
    describe: (label) => `${attribute.spelling} in hash bucket ${label} of ${size}`,
  }
}

/** The position of the slash after the first `depth` segments, or -1 if the path has no more than those. */
function endOfSegments(path: string, depth: number): number {
  let slash = path.indexOf('/')
  for (let seen = 1; seen < depth && slash >= 0; seen++) slash = path.indexOf('/', slash + 1)
  return slash
}

export function sequence(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
}
