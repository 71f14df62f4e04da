import { sequence, type Axis } from '../cells/axis.js'
import { labelsOfCell, type Index } from '../cells/grid.js'
import { HOME_CELLS } from '../cells/keys.js'
import type { Filter } from '../filter/filter.js'
import { isNothing, regionOf, type Constraint, type Region } from '../region/region.js'
import type { Schema } from '../schema/schema.js'

export interface Plan {
  /** `undefined` is the home index. */
  index: Index | undefined
  /** Ascending. Every matching event lies in one of them. */
  cells: number[]
  /** An estimate of the share of all events that lie in those cells. */
  share: number
}

/** A filter that spans more cells than this is not narrow. */
const MAX_PLAN_CELLS = 64
/** A guess at how often an optional attribute is absent. */
const ABSENT_SHARE = 0.01
/** An index that saves less than this is not worth its extra hop. */
const LEAST_SAVING = 0.05
/** One tree carries all that a filter wants, so a filter that spans cells with more than this would overload its root. */
const MAX_SPANNED_SHARE = 0.3

/** Chooses the index whose cells hold the least share of the events. The filter must be bound to the schema. */
export function planFilter(filter: Filter, schema: Schema | undefined): Plan {
  let best: Plan = { index: undefined, cells: sequence(0, HOME_CELLS - 1), share: 1 }
  if (!schema?.indices.length || schema.order === 'total') return best
  const region = regionOf(filter)
  if (isNothing(region)) return { index: undefined, cells: [], share: 0 }
  for (const index of schema.indices) {
    const cells = listCells(cellsOverlapping(region, index))
    if (!cells) continue
    const share = cells.reduce((sum, cell) => sum + shareOf(index, cell), 0)
    if (share < Math.min(best.share, 1 - LEAST_SAVING)) best = { index, cells, share }
  }
  return best
}

/** The cell whose tree the filter joins, if any. Any tree can carry any filter, so the first of its cells will do. */
export function rendezvousOf({ index, cells, share }: Plan): number | undefined {
  return index !== undefined && (cells.length === 1 || share <= MAX_SPANNED_SHARE) ? cells[0] : undefined
}

/** A set of cells, with one bit for each. */
type Cells = bigint

function firstCells(count: number): Cells {
  return (1n << BigInt(count)) - 1n
}

function cellsOverlapping(region: Region, index: Index): Cells {
  switch (region.kind) {
    case 'all':
      return region.parts.reduce((cells, part) => cells & cellsOverlapping(part, index), firstCells(index.cellCount))
    case 'any':
      return region.parts.reduce((cells, part) => cells | cellsOverlapping(part, index), 0n)
    case 'constraint':
      return cellsAllowedBy(region, index)
    case 'some':
    case 'opaque':
      return firstCells(index.cellCount)
  }
}

function cellsAllowedBy({ facet, values }: Constraint, { axes, cellCount }: Index): Cells {
  let period = cellCount
  for (const axis of axes) {
    const stride = period / (axis.size + 1)
    if (axis.attribute.spelling === facet.spelling) {
      let cells = 0n
      for (const label of new Set(axis.labelsOf(values))) cells |= firstCells(stride) << BigInt(label * stride)
      // The pattern repeats for each combination of the earlier axes' labels.
      for (; period < cellCount; period *= 2) cells |= cells << BigInt(period)
      return cells & firstCells(cellCount)
    }
    period = stride
  }
  return firstCells(cellCount)
}

/** `undefined` if they are too many for one subscription. */
function listCells(cells: Cells): number[] | undefined {
  const bits = cells.toString(2)
  const list: number[] = []
  for (let at = bits.indexOf('1'); at >= 0; at = bits.indexOf('1', at + 1)) {
    if (list.unshift(bits.length - 1 - at) > MAX_PLAN_CELLS) return undefined
  }
  return list
}

/** Takes the attributes to be independent, and their intervals, buckets or enum values to be equally likely. */
function shareOf({ axes }: Index, cell: number): number {
  return labelsOfCell(axes, cell).reduce((share, [axis, label]) => share * shareOfLabel(axis, label), 1)
}

function shareOfLabel(axis: Axis, label: number): number {
  const absent = axis.attribute.required ? 0 : ABSENT_SHARE
  if (label === axis.size) return absent
  const allowed = [...(axis.attribute.enum ?? [])]
  if (allowed.length === 0) return (1 - absent) / axis.size
  return ((1 - absent) * allowed.filter((value) => axis.labelOf(value) === label).length) / allowed.length
}
