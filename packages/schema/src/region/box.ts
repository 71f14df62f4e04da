import { ascending, type Scalar } from '../base/json.js'
import type { Reference } from '../filter/syntax.js'
import type { Constraint, Region } from './region.js'
import { intersection, joinAll, pointsOf, union } from './values.js'

/** Constraints that all hold, one per attribute, in the order of their spellings. */
export type Box = readonly Constraint[]

/** An attribute has one of these values. */
export interface Equality {
  readonly attribute: Reference
  readonly points: readonly Scalar[]
}

export function equalitiesOf(box: Box): Equality[] {
  return box.flatMap(({ attribute, values }) => {
    const points = pointsOf(values)
    return points ? { attribute, points } : []
  })
}

/** A box that holds the whole region. */
export function boxAround(region: Region): Box {
  switch (region.kind) {
    case 'constraint':
      return [region]
    case 'opaque':
      return []
    case 'all':
      return joinByAttribute(region.parts.map(boxAround), intersection, 1)
    case 'any':
      return hullOf(region.parts.map(boxAround))
  }
}

/** The least box that holds all of these. It constrains only the attributes that each of them does. */
export function hullOf(boxes: readonly Box[]): Box {
  return joinByAttribute(boxes, union, boxes.length)
}

function joinByAttribute(boxes: readonly Box[], join: typeof union, leastMentions: number): Box {
  const sorted = boxes.flat().sort((a, b) => ascending(a.attribute.spelling, b.attribute.spelling))
  const box: Constraint[] = []
  let start = 0
  for (const [at, constraint] of sorted.entries()) {
    if (sorted[at + 1]?.attribute.spelling === constraint.attribute.spelling) continue
    const sets = sorted.slice(start, at + 1).map(({ values }) => values)
    if (sets.length >= leastMentions) box.push({ ...constraint, values: joinAll(sets, join) })
    start = at + 1
  }
  return box
}
