import type { Scalar } from '../base/json.js'
import type { Path, Reader } from './path.js'

export const ATTRIBUTE_TYPES = ['string', 'number', 'integer', 'boolean', 'timestamp', 'path'] as const
export type AttributeType = (typeof ATTRIBUTE_TYPES)[number]

/** A declared attribute. The bounds and cuts of a timestamp are in its normal form. */
export interface Attribute {
  /** As a schema writes it: `Speed in knots`, `geo.lat`. */
  readonly name: string
  /** As a filter writes it: `"Speed in knots"`, `geo.lat`. */
  readonly spelling: string
  readonly path: Path
  readonly read: Reader
  readonly type: AttributeType
  readonly required: boolean
  readonly min: string | number | undefined
  readonly max: string | number | undefined
  readonly enum: ReadonlySet<Scalar> | undefined
  /** The ascending values at which a new interval starts. */
  readonly intervals: readonly (string | number)[] | undefined
  /** How many cells its values are folded into, where that is not the default. */
  readonly cells: number | undefined
  /** How many segments of a path decide its cell. */
  readonly depth: number | undefined
}
