import { firstWhere } from '../base/sorted.js'

/**
 * A set of numbers or of texts, as the ascending edges at which membership flips: `[1, 3, 7]` holds
 * 1 ≤ x < 3 and x ≥ 7. Every value has a next one, so open and closed ends need no flags.
 */
export type Spans<T extends string | number> = readonly T[]

const float = new Float64Array(1)
const floatBits = new BigInt64Array(float.buffer)

export function nextNumber(value: number): number {
  if (value === 0) return Number.MIN_VALUE
  if (value === Infinity) return value
  float[0] = value
  floatBits[0] = (floatBits[0] ?? 0n) + (value > 0 ? 1n : -1n)
  return float[0] + 0
}

export function previousNumber(value: number): number {
  return 0 - nextNumber(-value)
}

export function nextText(value: string): string {
  return `${value}\0`
}

/** Every text that starts with `prefix`. */
export function spansOfPrefix(prefix: string): Spans<string> {
  let last = prefix.length - 1
  while (prefix.charCodeAt(last) === 0xffff) last--
  return last < 0 ? [prefix] : [prefix, prefix.slice(0, last) + String.fromCharCode(prefix.charCodeAt(last) + 1)]
}

/** The values for which `keep` is true, given their membership of `a` and `b`. It must be false of those in neither. */
export function combineSpans<T extends string | number>(
  a: Spans<T>,
  b: Spans<T>,
  keep: (inA: boolean, inB: boolean) => boolean,
): Spans<T> {
  if (b.length === 0) return keep(true, false) ? a : b
  if (a.length === 0) return keep(false, true) ? b : a
  const edges: T[] = []
  for (let i = 0, j = 0; ;) {
    const fromA = a[i]
    const fromB = b[j]
    const edge = fromA === undefined || (fromB !== undefined && fromB < fromA) ? fromB : fromA
    if (edge === undefined) return edges.slice()
    if (fromA === edge) i++
    if (fromB === edge) j++
    if (keep(i % 2 === 1, j % 2 === 1) !== (edges.length % 2 === 1)) edges.push(edge)
  }
}

export function spansWithin<T extends string | number>(inner: Spans<T>, outer: Spans<T>): boolean {
  for (let at = 0; ; at += 2) {
    const from = inner[at]
    if (from === undefined) return true
    const passed = countUpTo(outer, from)
    const to = inner[at + 1]
    const limit = outer[passed]
    if (passed % 2 === 0 || (limit !== undefined && (to === undefined || to > limit))) return false
  }
}

/** Each span's first value, and the first value after it, if there is one. */
export function pairsOf<T extends string | number>(spans: Spans<T>): [from: T, to: T | undefined][] {
  const pairs: [T, T | undefined][] = []
  for (const [at, edge] of spans.entries()) if (at % 2 === 0) pairs.push([edge, spans[at + 1]])
  return pairs
}

export function isPoint(from: string | number, to: string | number | undefined): boolean {
  return to === (typeof from === 'number' ? nextNumber(from) : nextText(from))
}

/** How many of the ascending `edges` are at or below `value`. */
export function countUpTo<T extends string | number>(edges: readonly T[], value: T): number {
  return firstWhere(edges, (edge) => edge > value)
}
