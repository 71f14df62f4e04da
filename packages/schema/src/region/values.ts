import type { Scalar } from '../base/json.js'
import type { Comparison } from '../filter/syntax.js'
import { combineSpans, isPoint, nextNumber, nextText, spansWithin, type Spans } from './spans.js'

/** A set of the values that one attribute can have. */
export interface ValueSet {
  /** A bit for each kind of value that has no order. */
  readonly flags: number
  readonly numbers: Spans<number>
  readonly texts: Spans<string>
}

export const ABSENT = 1
export const FALSE = 2
export const TRUE = 4
/** Objects and arrays. */
export const NESTED = 8

export const NO_VALUES: ValueSet = { flags: 0, numbers: [], texts: [] }
export const PRESENT: ValueSet = { flags: FALSE | TRUE | NESTED, numbers: [-Infinity], texts: [''] }
export const ONLY_ABSENT: ValueSet = { ...NO_VALUES, flags: ABSENT }
export const ONLY_NESTED: ValueSet = { ...NO_VALUES, flags: NESTED }
export const ALL_TEXTS: ValueSet = ofTexts([''])

export function ofNumbers(numbers: Spans<number>): ValueSet {
  return { flags: 0, numbers, texts: NO_VALUES.texts }
}

export function ofTexts(texts: Spans<string>): ValueSet {
  return { flags: 0, numbers: NO_VALUES.numbers, texts }
}

/** The values `x` for which `x operator value` is true. */
export function comparedWith(operator: Comparison, value: Scalar): ValueSet {
  if (typeof value === 'string') return ofTexts(comparedSpans(operator, '', value, nextText(value)))
  if (typeof value === 'number') return ofNumbers(comparedSpans(operator, -Infinity, value, nextNumber(value)))
  if (operator !== '=' && operator !== '<>') return NO_VALUES
  return { ...NO_VALUES, flags: value === (operator === '=') ? TRUE : FALSE }
}

function comparedSpans<T extends string | number>(operator: Comparison, least: T, value: T, next: T): Spans<T> {
  switch (operator) {
    case '=':
      return [value, next]
    case '<>':
      return value === least ? [next] : [least, value, next]
    case '<':
      return value === least ? [] : [least, value]
    case '<=':
      return [least, next]
    case '>':
      return [next]
    case '>=':
      return [value]
  }
}

export function union(a: ValueSet, b: ValueSet): ValueSet {
  return combine(a, b, a.flags | b.flags, (inA, inB) => inA || inB)
}

export function intersection(a: ValueSet, b: ValueSet): ValueSet {
  return combine(a, b, a.flags & b.flags, (inA, inB) => inA && inB)
}

export function difference(a: ValueSet, b: ValueSet): ValueSet {
  return combine(a, b, a.flags & ~b.flags, (inA, inB) => inA && !inB)
}

function combine(a: ValueSet, b: ValueSet, flags: number, keep: (inA: boolean, inB: boolean) => boolean): ValueSet {
  return { flags, numbers: combineSpans(a.numbers, b.numbers, keep), texts: combineSpans(a.texts, b.texts, keep) }
}

/** Joins one or more sets by halves, which keeps a list of thousands from costing its square. */
export function joinAll(sets: readonly ValueSet[], join: typeof union, from = 0, to = sets.length): ValueSet {
  if (to - from <= 1) return sets[from] ?? NO_VALUES
  const middle = (from + to) >>> 1
  return join(joinAll(sets, join, from, middle), joinAll(sets, join, middle, to))
}

export function isEmpty({ flags, numbers, texts }: ValueSet): boolean {
  return flags === 0 && numbers.length === 0 && texts.length === 0
}

export function isWithin(inner: ValueSet, outer: ValueSet): boolean {
  return (
    (inner.flags & ~outer.flags) === 0 &&
    spansWithin(inner.numbers, outer.numbers) &&
    spansWithin(inner.texts, outer.texts)
  )
}

/** The members one by one, if the set is nothing but single scalars. */
export function pointsOf({ flags, numbers, texts }: ValueSet): Scalar[] | undefined {
  if (flags & (ABSENT | NESTED)) return undefined
  const points: Scalar[] = []
  for (const spans of [numbers, texts]) {
    for (let at = 0, from; (from = spans[at]) !== undefined; at += 2) {
      if (!isPoint(from, spans[at + 1])) return undefined
      points.push(from)
    }
  }
  if (flags & FALSE) points.push(false)
  if (flags & TRUE) points.push(true)
  return points
}
