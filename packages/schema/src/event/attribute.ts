import type { Scalar } from '../base/json.js'
import type { Path, Reader } from './path.js'

export const SCALAR_TYPES = ['string', 'number', 'integer', 'boolean', 'timestamp', 'path'] as const
export type ScalarType = (typeof SCALAR_TYPES)[number]

export const ATTRIBUTE_TYPES = [...SCALAR_TYPES, 'array'] as const
export type AttributeType = (typeof ATTRIBUTE_TYPES)[number]

/** A declared attribute. The bounds and cuts of a timestamp are in its normal form. An array's rules bind its elements. */
export interface Attribute {
  /** As a schema writes it: `Speed in knots`, `geo.lat`. */
  readonly name: string
  /** As a filter writes it: `"Speed in knots"`, `geo.lat`. */
  readonly spelling: string
  readonly path: Path
  readonly read: Reader
  readonly type: AttributeType
  /** The type of an array's elements. Without one, they may be anything. */
  readonly of: ScalarType | undefined
  readonly required: boolean
  readonly min: string | number | undefined
  readonly max: string | number | undefined
  readonly enum: ReadonlySet<Scalar> | undefined
  /** Groups of texts that a filter takes for one another. No text is in two of them. */
  readonly synonyms: readonly (readonly string[])[] | undefined
  /** The ascending values at which a new interval starts. */
  readonly intervals: readonly (string | number)[] | undefined
  /** How many cells its values are folded into, where that is not the default. */
  readonly cells: number | undefined
  /** How many segments of a path decide its cell. */
  readonly depth: number | undefined
}

/** `number`, `array` or `array of string`. */
export function describeType({ type, of }: Pick<Attribute, 'type' | 'of'>): string {
  return of === undefined ? type : `${type} of ${of}`
}
