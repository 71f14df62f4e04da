import { printable } from '../base/display.js'
import type { JsonObject } from '../base/json.js'
import type { Attribute } from '../event/attribute.js'
import { axisOf, type Axis } from './axis.js'

/** A group of attributes whose values put each event in exactly one cell. */
export interface Index {
  /** Canonical text of all that decides the cells, and of nothing else. It goes into their keys. */
  readonly definition: string
  readonly attributes: readonly string[]
  readonly cellCount: number
  /** One per attribute. They are for this package only. */
  readonly axes: readonly Axis[]
  /** Every object has a cell, also one with absent or wrongly typed values. */
  cellOf(data: JsonObject): number
  describeCell(cell: number): string
}

/** A cell's number has one digit per axis, the first axis being the most significant. */
export function indexOn(attributes: readonly Attribute[]): Index {
  const axes = attributes.map(axisOf)
  return {
    definition: JSON.stringify(axes.map(({ attribute, rule }) => [attribute.path, ...rule])),
    attributes: attributes.map(({ name }) => name),
    cellCount: axes.reduce((count, { size }) => count * (size + 1), 1),
    axes,
    cellOf(data) {
      let cell = 0
      for (const axis of axes) cell = cell * (axis.size + 1) + axis.labelOf(axis.attribute.read(data))
      return cell
    },
    describeCell(cell) {
      const describe = ([axis, label]: [Axis, number]): string =>
        label === axis.size ? `${axis.attribute.spelling} absent` : axis.describe(label)
      return printable(labelsOfCell(axes, cell).map(describe).join(', '))
    },
  }
}

export function labelsOfCell(axes: readonly Axis[], cell: number): [Axis, number][] {
  const labels: [Axis, number][] = []
  for (const axis of axes.toReversed()) {
    labels.unshift([axis, cell % (axis.size + 1)])
    cell = Math.floor(cell / (axis.size + 1))
  }
  return labels
}
