import type { JsonObject } from '../base/json.js'
import type { AttributeType } from '../event/attribute.js'

export interface AttributeDefinition {
  readonly type: AttributeType
  /** @default false */
  readonly required?: boolean
  readonly min?: number | string | Date
  readonly max?: number | string | Date
  readonly enum?: readonly string[] | readonly number[]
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
export type EventOf<Defined extends DefinedSchema> = Shape<Declared<Defined>, string, JsonObject>

/** The `data` that `publish` takes: a literal, which may have undeclared attributes, or a value of an interface. */
export type InputOf<Defined extends DefinedSchema> =
  | Shape<Declared<Defined>, string | number | Date, Record<string, unknown>>
  | Shape<Declared<Defined>, string | number | Date, object>

type Declared<Defined extends DefinedSchema> = Defined['definition'] extends { readonly attributes: infer Attributes }
  ? Attributes
  : unknown

/** Nests the attributes along their dots. `Other` stands for the undeclared attributes. */
type Shape<Attributes, Timestamp, Other> = string extends keyof Attributes
  ? Other
  : {
      -readonly [Head in RequiredHeads<Attributes>]: Member<Attributes, Head, Timestamp, Other>
    } & {
      -readonly [Head in Exclude<HeadOf<keyof Attributes>, RequiredHeads<Attributes>>]?: Member<
        Attributes,
        Head,
        Timestamp,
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

type Member<Attributes, Head extends string, Timestamp, Other> = Head extends keyof Attributes
  ? ValueOf<Attributes[Head], Timestamp>
  : Shape<
      { [Name in keyof Attributes as Name extends `${Head}.${infer Rest}` ? Rest : never]: Attributes[Name] },
      Timestamp,
      Other
    >

type ValueOf<Attribute, Timestamp> = Attribute extends { readonly enum: readonly (infer Allowed)[] }
  ? Allowed
  : Attribute extends { readonly type: infer Type }
    ? ValueOf<Type, Timestamp>
    : Attribute extends 'number' | 'integer'
      ? number
      : Attribute extends 'boolean'
        ? boolean
        : Attribute extends 'timestamp'
          ? Timestamp
          : string
