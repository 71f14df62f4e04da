import type { Scalar } from '../base/json.js'
import { fitsBytes } from '../base/utf8.js'
import { Filter } from '../filter/filter.js'
import { junction, literal, type Comparison, type Expression } from '../filter/syntax.js'
import { isRepeat, type Box } from './box.js'
import { anyElement, anyWord } from './facet.js'
import type { Constraint } from './region.js'
import { isPoint, pairsOf, previousNumber, type Spans } from './spans.js'
import { ABSENT, ALL_TEXTS, FALSE, NESTED, pointsOf, TRUE, type ValueSet } from './values.js'

/** A list of single values is one look-up however long it is, but each range is work for every event. */
const MAX_RANGES = 8

/** A filter of at most `maxBytes` that matches everything in the box, and little else. */
export function filterAround(box: Box, maxBytes: number): Filter {
  // At most two constraints on one facet.
  let kept: Box = box.filter((_, at) => !isRepeat(box, at) || !isRepeat(box, at - 1))
  let maxSpans = box.reduce((most, { values }) => Math.max(most, values.numbers.length, values.texts.length), 1)
  for (;;) {
    const conditions = kept.flatMap((constraint) => conditionAround(constraint, maxSpans) ?? [])
    const filter = new Filter(junction('and', conditions))
    if (kept.length === 0 || fitsBytes(filter.text, maxBytes)) return filter
    // A second word or tag says less than the first one whole.
    const repeat = kept.findLastIndex((_, at) => isRepeat(kept, at))
    if (repeat >= 0) kept = kept.toSpliced(repeat, 1)
    else if (maxSpans > 1) maxSpans = Math.ceil(maxSpans / 2)
    else kept = kept.slice(0, kept.length >> 1)
  }
}

function conditionAround({ facet, values }: Constraint, maxSpans: number): Expression | undefined {
  switch (facet.kind) {
    case 'attribute':
      return testAround(facet, values, maxSpans)
    case 'computed':
      return testAround(facet.source, values, maxSpans)
    case 'elements':
      return anyElement(facet, (element) => testAround(element, values, maxSpans))
    case 'words': {
      // No filter can ask for a range of words.
      const words = pointsOf(values)
      const fits = words !== undefined && words.length <= maxSpans
      return fits ? anyWord(facet, words.map(String)) : testAround(facet.source, ALL_TEXTS, maxSpans)
    }
  }
}

function testAround(subject: Expression, values: ValueSet, maxSpans: number): Expression | undefined {
  if (values.flags & NESTED) return values.flags & ABSENT ? undefined : { kind: 'null', subject, negated: true }
  const points: Scalar[] = []
  const terms: Expression[] = []
  for (const [from, to] of pairsOf(coarsen(values.numbers, maxSpans))) {
    if (isPoint(from, to) && Number.isFinite(from)) points.push(from)
    else terms.push(numberRange(subject, from, to))
  }
  for (const [from, to] of pairsOf(coarsen(values.texts, maxSpans))) {
    if (isPoint(from, to) && from.isWellFormed()) points.push(from)
    else terms.push(textRange(subject, from, to))
  }
  if (values.flags & FALSE) points.push(false)
  if (values.flags & TRUE) points.push(true)
  if (points.length > 1) terms.push({ kind: 'in', subject, negated: false, values: points })
  else terms.push(...points.map((point) => compare(subject, '=', point)))
  if (values.flags & ABSENT) terms.push({ kind: 'null', subject, negated: false })
  return junction('or', terms)
}

/** Closes the narrowest gaps between spans until few enough are left. */
function coarsen<T extends string | number>(spans: Spans<T>, maxSpans: number): Spans<T> {
  const pairs = pairsOf(spans)
  const ranges = pairs.filter(([from, to]) => !isPoint(from, to)).length
  if (pairs.length <= maxSpans && ranges <= MAX_RANGES) return spans
  const gaps = pairs.slice(1).map(([from], at) => ({ at, width: gapWidth(pairs[at]?.[1] ?? from, from) }))
  const widest = gaps.sort((a, b) => b.width - a.width).slice(0, Math.min(maxSpans, MAX_RANGES) - 1)
  const open = new Set(widest.map(({ at }) => at))
  return spans.filter((_, edge) => edge === 0 || edge === 2 * pairs.length - 1 || open.has((edge - 1) >> 1))
}

/** Texts count as further apart the sooner they differ. */
function gapWidth(from: string | number, to: string | number): number {
  if (typeof from === 'number' || typeof to === 'number') return Number(to) - Number(from)
  let shared = 0
  while (shared < from.length && from[shared] === to[shared]) shared++
  return -shared
}

function numberRange(subject: Expression, from: number, to = Infinity): Expression {
  const bounds: Expression[] = []
  if (from > -Infinity) bounds.push(numberBound(subject, from, '>=', '>'))
  if (to < Infinity) bounds.push(numberBound(subject, to, '<', '<='))
  if (bounds.length > 0) return junction('and', bounds)
  return junction('or', [compare(subject, '<', 0), compare(subject, '>=', 0)])
}

/** An edge can be told by its own value or by the one before it: `> 5` reads better than `>= 5.000000000000001`. */
function numberBound(subject: Expression, edge: number, atEdge: Comparison, atPrevious: Comparison): Expression {
  const previous = previousNumber(edge)
  const isShorter = Number.isFinite(previous) && String(previous).length < String(edge).length
  return isShorter || edge === Infinity ? compare(subject, atPrevious, previous) : compare(subject, atEdge, edge)
}

/** An edge that is half of a character cannot travel as UTF-8, so the range gives up that bound. */
function textRange(subject: Expression, from: string, to: string | undefined): Expression {
  const lower = compare(subject, '>=', from.isWellFormed() ? from : '')
  if (!to?.isWellFormed()) return lower
  const upper = to.endsWith('\0') ? compare(subject, '<=', to.slice(0, -1)) : compare(subject, '<', to)
  return junction('and', [lower, upper])
}

function compare(left: Expression, operator: Comparison, value: Scalar): Expression {
  return { kind: 'compare', operator, left, right: literal(value) }
}
