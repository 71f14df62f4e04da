import { obtain } from '../base/cache.js'
import { ascending } from '../base/json.js'
import type { Box } from '../region/box.js'
import { isWithin, type ValueSet } from '../region/values.js'
import type { Cover } from './cover.js'
import { isVague } from './merge.js'

/** Losing a facet altogether widens a filter far more than stretching one. */
const DROPPED_FACET_LOSS = 10
const UNRELATED_LOSS = 1e9
/** A slight preference for small filters keeps merged ones even in size. */
const LOSS_PER_EDGE = 0.001

/**
 * Chooses up to `count` disjoint pairs that lose little by being merged, and at least one. Sorting brings filters of
 * one shape and with near values together, so only neighbours need to be weighed.
 */
export function choosePairs(covers: readonly Cover[], count: number): [Cover, Cover][] {
  const sorted = covers
    .map((cover) => ({ cover, key: obtain(sortKeys, cover.box, () => sortKey(cover)) }))
    .sort((a, b) => compareKeys(a.key, b.key))
    .map(({ cover }) => cover)
  const neighbours = sorted.flatMap((first, at) => {
    const second = sorted[at + 1]
    return second ? { first, second, loss: lossOf(first, second) } : []
  })
  // The worse half waits for a later round, by when better partners may stand next to it.
  const better = neighbours.sort((a, b) => a.loss - b.loss).slice(0, Math.ceil(neighbours.length / 2))
  const taken = new Set<Cover>()
  const pairs: [Cover, Cover][] = []
  for (const { first, second } of better) {
    if (pairs.length >= count || taken.has(first) || taken.has(second)) continue
    taken.add(first).add(second)
    pairs.push([first, second])
  }
  return pairs
}

type SortKey = readonly (string | number)[]

/** Sort keys are cached, since most tops outlast many rounds of merging. A key is freed with its box. */
const sortKeys = new WeakMap<Box, SortKey>()

function sortKey({ box, equalities }: Cover): SortKey {
  const shape = box.map(({ facet }) => facet.spelling).join()
  const points = equalities.map(({ points: [first] }) => (typeof first === 'string' ? first : Number(first)))
  const starts = box.map(({ values }) => values.texts[0] ?? values.numbers.find(Number.isFinite) ?? values.flags)
  return [shape, ...points, ...starts]
}

function compareKeys(a: SortKey, b: SortKey): number {
  for (const [at, part] of a.entries()) {
    const other = b[at] ?? -Infinity
    if (part !== other) return ascending(typeof part, typeof other) || ascending(part, other)
  }
  return a.length - b.length
}

/** Boxes that differ in one facet merge with no loss; each further difference lets in events that neither wants. */
function lossOf({ box: a, bytes }: Cover, { box: b, bytes: otherBytes }: Cover): number {
  let loss = 0
  let shared = 0
  let next = 0
  for (const { facet, values } of a) {
    while ((b[next]?.facet.spelling ?? facet.spelling) < facet.spelling) next++
    const other = b[next]?.facet.spelling === facet.spelling ? b[next++]?.values : undefined
    if (!other) continue
    shared++
    loss += Number(!isWithin(values, other)) + Number(!isWithin(other, values))
    loss += (edgesOf(values) + edgesOf(other)) * LOSS_PER_EDGE
  }
  // Those with nothing in common go last, and the shortest of them first, whose OR is likeliest to fit.
  if (shared === 0 || isVague(a) || isVague(b)) return UNRELATED_LOSS + bytes + otherBytes
  return loss + (a.length + b.length - 2 * shared) * DROPPED_FACET_LOSS
}

function edgesOf({ numbers, texts }: ValueSet): number {
  return numbers.length + texts.length
}
