import { obtain } from '../base/cache.js'
import type { JsonObject } from '../base/json.js'
import type { Attribute } from '../event/attribute.js'
import type { Filter } from '../filter/filter.js'
import type { Reference } from '../filter/syntax.js'
import { regionOf, type Region } from './region.js'
import { nextNumber, nextText, spansOfPrefix, type Spans } from './spans.js'
import { ABSENT, ALL_TEXTS, FALSE, intersection, isEmpty, NESTED, ONLY_NESTED, TRUE, type ValueSet } from './values.js'

const MAX_ATTRIBUTES = 32
const MAX_SPELLING_CHARS = 64
/** Room for a timestamp. A text of this length stands for all that start with it. */
const TEXT_CHARS = 32

type Ends<T> = readonly [least: T, greatest: T] | null
type Range = readonly [spelling: string, flags: number, numbers: Ends<number>, texts: Ends<string>]

/** Bounds on the values of some attributes in a set of events, in a form that survives JSON. Others may have any value. */
export type Ranges = readonly Range[]

const regions = new WeakMap<Filter, Region>()

/** It goes by the values that the events have, whatever types the attributes declare. */
export function rangesOf(attributes: readonly Attribute[], events: readonly JsonObject[]): Ranges {
  return attributes
    .filter(({ spelling }) => spelling.length <= MAX_SPELLING_CHARS)
    .slice(0, MAX_ATTRIBUTES)
    .map((attribute) => rangeOf(attribute, events))
}

/** The ranges of two sets together. An attribute that only one has a range for is left out. */
export function joinRanges(one: Ranges, other: Ranges): Ranges {
  return one.flatMap(([spelling, flags, numbers, texts]): Range[] => {
    const match = other.find(([name]) => name === spelling)
    return match ? [[spelling, flags | match[1], joinEnds(numbers, match[2]), joinEnds(texts, match[3])]] : []
  })
}

/** False only if the filter matches no event within the ranges. */
export function mayMatchWithin(filter: Filter, ranges: Ranges): boolean {
  return meets(obtain(regions, filter, regionOf), ranges)
}

function meets(region: Region, ranges: Ranges): boolean {
  switch (region.kind) {
    case 'some':
    case 'opaque':
      return true
    case 'all':
      return region.parts.every((part) => meets(part, ranges))
    case 'any':
      return region.parts.some((part) => meets(part, ranges))
    case 'constraint': {
      const { facet, values } = region
      if (facet.kind === 'attribute') return allows(ranges, facet, values)
      if (facet.kind === 'computed' || facet.source.kind !== 'attribute') return true
      return allows(ranges, facet.source, facet.kind === 'words' ? ALL_TEXTS : ONLY_NESTED)
    }
  }
}

function allows(ranges: Ranges, attribute: Reference, values: ValueSet): boolean {
  const range = ranges.find(([spelling]) => spelling === attribute.spelling)
  return range === undefined || !isEmpty(intersection(values, valuesOf(range)))
}

function rangeOf({ spelling, read }: Attribute, events: readonly JsonObject[]): Range {
  let flags = 0
  let [least, greatest] = [Infinity, -Infinity]
  let first: string | undefined
  let last = ''
  for (const data of events) {
    const value = read(data)
    if (typeof value === 'number') {
      if (value < least) least = value
      if (value > greatest) greatest = value
    } else if (typeof value === 'string') {
      if (first === undefined || value < first) first = value
      if (value > last) last = value
    } else if (typeof value === 'boolean') flags |= value ? TRUE : FALSE
    else flags |= value === undefined || value === null ? ABSENT : NESTED
  }
  const numbers = least > greatest ? null : ([finite(least), finite(greatest)] as const)
  return [
    spelling,
    flags,
    numbers,
    first === undefined ? null : [first.slice(0, TEXT_CHARS), last.slice(0, TEXT_CHARS)],
  ]
}

/** JSON has no infinity, so the largest number stands for it too. */
function finite(value: number): number {
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, value))
}

function joinEnds<T extends string | number>(one: Ends<T>, other: Ends<T>): Ends<T> {
  if (one === null || other === null) return one ?? other
  return [one[0] < other[0] ? one[0] : other[0], one[1] > other[1] ? one[1] : other[1]]
}

function valuesOf([, flags, numbers, texts]: Range): ValueSet {
  return { flags, numbers: numbers ? numberSpans(...numbers) : [], texts: texts ? textSpans(...texts) : [] }
}

function numberSpans(least: number, greatest: number): Spans<number> {
  const from = least === -Number.MAX_VALUE ? -Infinity : least
  return greatest === Number.MAX_VALUE ? [from] : [from, nextNumber(greatest)]
}

function textSpans(least: string, greatest: string): Spans<string> {
  return greatest.length < TEXT_CHARS ? [least, nextText(greatest)] : [least, ...spansOfPrefix(greatest).slice(1)]
}
