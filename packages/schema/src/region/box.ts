import { ascending, type Scalar } from '../base/json.js'
import { circleOf } from './circle.js'
import { isPlural, type Facet } from './facet.js'
import type { Constraint, Region } from './region.js'
import { intersection, joinAll, pointsOf, union } from './values.js'

/** Constraints that all hold, in the order of their facets' spellings. Only a plural facet can have more than one. */
export type Box = readonly Constraint[]

/** A facet has one of these values. */
export interface Equality {
  readonly facet: Facet
  readonly points: readonly Scalar[]
}

export function equalitiesOf(box: Box): Equality[] {
  return box.flatMap(({ facet, values }) => {
    const points = pointsOf(values)
    return points ? { facet, points } : []
  })
}

/** A box that holds the whole region. */
export function boxAround(region: Region): Box {
  switch (region.kind) {
    case 'constraint':
      // A circle stands beside constraints on its coordinates, which other circles share.
      return circleOf(region) ? [] : [region]
    case 'some':
    case 'opaque':
      return []
    case 'all':
      return overlapOf(region.parts.map(boxAround))
    case 'any':
      return hullOf(region.parts.map(boxAround))
  }
}

/**
 * A box that holds all of these. It constrains only the facets that each of them does. Where they constrain one
 * several times, the first are joined, then the second, and so on.
 */
export function hullOf(boxes: readonly Box[]): Box {
  const groups = new Map<string, Constraint[]>()
  for (const box of boxes) {
    let turn = 0
    for (const [at, constraint] of box.entries()) {
      turn = isRepeat(box, at) ? turn + 1 : 0
      const key = `${turn} ${constraint.facet.spelling}`
      if (box === boxes[0] && !groups.has(key)) groups.set(key, [])
      groups.get(key)?.push(constraint)
    }
  }
  return [...groups.values()].flatMap((group) => (group.length === boxes.length ? joined(group, union) : []))
}

/** Whether a constraint is on the same facet as the one before it. */
export function isRepeat(box: Box, at: number): boolean {
  return at > 0 && box[at - 1]?.facet.spelling === box[at]?.facet.spelling
}

function overlapOf(boxes: readonly Box[]): Box {
  const sorted = boxes.flat().sort((a, b) => ascending(a.facet.spelling, b.facet.spelling))
  const box: Constraint[] = []
  let start = 0
  for (const [at, { facet }] of sorted.entries()) {
    if (!isPlural(facet) && isRepeat(sorted, at + 1)) continue
    box.push(...joined(sorted.slice(start, at + 1), intersection))
    start = at + 1
  }
  return box
}

function joined(group: readonly Constraint[], join: typeof union): Box {
  const [first] = group
  if (!first || group.length === 1) return group
  const sets = group.map(({ values }) => values)
  return [{ ...first, values: joinAll(sets, join) }]
}
