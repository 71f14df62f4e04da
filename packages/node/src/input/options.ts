import type { Attribute, AttributeType, Path, Schema } from '@siftcast/schema'
import type { Readable } from 'node:stream'
import type { DateOrder } from './dates.js'
import type { InputFormat } from './format.js'
import type { DecimalMark } from './numbers.js'
import type { TimestampWarner } from './timestamp-warner.js'

/** A CSV column. Its type is undefined while it has shown no value. */
export interface ColumnInfo {
  readonly name: string
  readonly path: Path
  readonly type: AttributeType | undefined
  readonly declaration: Pick<Attribute, 'type' | 'of'> | undefined
}

/** What to read and how, as the flags of the same names say it. */
export interface InputFlags {
  /** A path; absent or `-` for stdin. */
  readonly file?: string
  readonly format?: InputFormat
  readonly type?: ReadonlyMap<string, AttributeType>
  readonly delimiter?: string
  readonly decimal?: DecimalMark
  readonly dateOrder?: DateOrder
  readonly encoding?: string
  readonly headerLine?: number
  readonly missing?: readonly string[]
}

export interface InputOptions extends InputFlags {
  /** Gives columns their types, and refuses events that break it. */
  readonly schema?: Schema
  /** Each row is what `--meta` writes, with the event inside it. */
  readonly hasEnvelopes?: boolean
  /** Told what was guessed. */
  readonly note: (message: string) => void
  /** Told what is probably not as the user thinks. */
  readonly warn: (message: string) => void
  /** Told a CSV file's columns, before its first event. */
  readonly onColumns?: (columns: readonly ColumnInfo[]) => void
  /** Ends the reading quietly, also while it waits for stdin. */
  readonly signal?: AbortSignal
  /** @default process.stdin */
  readonly stdin?: Readable
}

/** The options of an input that is open, with its name for messages. */
export type NamedInput = InputOptions & { readonly name: string; readonly timestamps: TimestampWarner }

/** The options that say what type a value has, and how it is written. */
export type TypeOptions = Pick<InputOptions, 'schema' | 'type' | 'decimal' | 'dateOrder'>
