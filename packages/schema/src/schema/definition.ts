import type { Json, JsonObject } from '../base/json.js'
import type { AttributeType, ScalarType } from '../event/attribute.js'

export interface AttributeDefinition {
  readonly type: AttributeType
  /** For an `array`: the type of its elements, to which `min`, `max`, `enum` and `synonyms` then apply. */
  readonly of?: ScalarType
  /** @default false */
  readonly required?: boolean
  readonly min?: number | string | Date
  readonly max?: number | string | Date
  readonly enum?: readonly string[] | readonly number[]
  /** For a `string`: groups of texts that `=`, `IN` and `CONTAINS` take for one another. */
  readonly synonyms?: readonly (readonly string[])[]
  /** For an index: the values at which new intervals start, or a number of equal widths from `min` to `max`. */
  readonly intervals?: number | readonly (number | string | Date)[]
  /**
   * For an index with no `intervals`: how many cells the values are hashed into.
   * @default 64
   */
  readonly cells?: number
  /**
   * For an index on a `path`: how many leading segments decide the cell.
   * @default 1
   */
  readonly depth?: number
}

export interface SchemaDefinition {
  /** The domain: `NAME`, or `NAME@PEER_ID` for an owned one. */
  readonly name: string
  /** @default 1 */
  readonly version?: number
  /** Keyed by name, or by a path such as `geo.lat`. */
  readonly attributes?: Readonly<Record<string, AttributeType | AttributeDefinition>>
  readonly indices?: readonly (readonly string[])[]
  /**
   * How many peers hold an event before it is acknowledged.
   * @default 2, or `minReplicas` if that is more
   */
  readonly replicas?: number
  /**
   * With fewer full peers than this, a publish waits and then fails.
   * @default 1
   */
  readonly minReplicas?: number
  readonly history?: {
    /** A duration such as `24h`. */
    readonly age?: string
    /** A size such as `256MiB`. */
    readonly bytes?: string | number
    readonly latestBy?: readonly string[]
  }
  /**
   * With `total`, all subscribers see all publishers' events in one order.
   * @default 'publisher'
   */
  readonly order?: 'publisher' | 'total'
  /** For an owned domain: the peers, beside the owner, that may publish. */
  readonly publishers?: readonly string[]
}

/** A checked schema, from `defineSchema`. */
export interface DefinedSchema<Definition extends SchemaDefinition = SchemaDefinition> {
  readonly name: string
  readonly version: number
  /** What it was defined with. */
  readonly definition: Definition
}

/** The `data` of the events that a subscription delivers. */
export type EventOf<Defined extends DefinedSchema> = Shape<Declared<Defined>, 'read', JsonObject>

/** The `data` that `publish` takes: a literal, which may have undeclared attributes, or a value of an interface. */
export type InputOf<Defined extends DefinedSchema> =
  Shape<Declared<Defined>, 'written', Record<string, unknown>> | Shape<Declared<Defined>, 'written', object>

type Declared<Defined extends DefinedSchema> = Defined['definition'] extends { readonly attributes: infer Attributes }
  ? Attributes
  : unknown

/** More is taken by `publish` than is delivered: any form of a timestamp, and arrays that are read-only. */
type Use = 'read' | 'written'

/** Nests the attributes along their dots. `Other` stands for the undeclared attributes. */
type Shape<Attributes, As extends Use, Other> = string extends keyof Attributes
  ? Other
  : {
      -readonly [Head in RequiredHeads<Attributes>]: Member<Attributes, Head, As, Other>
    } & {
      -readonly [Head in Exclude<HeadOf<keyof Attributes>, RequiredHeads<Attributes>>]?: Member<
        Attributes,
        Head,
        As,
        Other
      > | null
    } & Other

/** The first key of a path. Names with positions or quotes are left to the type of undeclared attributes. */
type HeadOf<Name> = Name extends `${string}${'[' | '"'}${string}`
  ? never
  : Name extends `${string} ${string}`
    ? Name
    : Name extends `${infer Head}.${string}`
      ? Head
      : Name & string

type RequiredHeads<Attributes> = {
  [Name in keyof Attributes]: Attributes[Name] extends { readonly required: true } ? HeadOf<Name> : never
}[keyof Attributes]

type Member<Attributes, Head extends string, As extends Use, Other> = Head extends keyof Attributes
  ? ValueOf<Attributes[Head], As>
  : Shape<
      { [Name in keyof Attributes as Name extends `${Head}.${infer Rest}` ? Rest : never]: Attributes[Name] },
      As,
      Other
    >

type ValueOf<Attribute, As extends Use> = Attribute extends 'array' | { readonly type: 'array' }
  ? As extends 'read'
    ? ElementOf<Attribute, As>[]
    : readonly ElementOf<Attribute, As>[]
  : ScalarOf<Attribute, Attribute extends { readonly type: infer Type } ? Type : Attribute, As>

type ElementOf<Attribute, As extends Use> = Attribute extends { readonly of: infer Type }
  ? ScalarOf<Attribute, Type, As>
  : As extends 'read'
    ? Json
    : unknown

type ScalarOf<Attribute, Type, As extends Use> = Attribute extends { readonly enum: readonly (infer Allowed)[] }
  ? Allowed
  : Type extends 'number' | 'integer'
    ? number
    : Type extends 'boolean'
      ? boolean
      : [Type, As] extends ['timestamp', 'written']
        ? string | number | Date
        : string
