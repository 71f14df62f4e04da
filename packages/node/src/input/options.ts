import type { AttributeType, Path, Schema } from '@siftcast/schema'
import type { Readable } from 'node:stream'
import type { DateOrder } from './dates.js'
import type { InputFormat } from './format.js'
import type { DecimalMark } from './numbers.js'

/** A CSV column. Its type is undefined while it has shown no value. */
export interface ColumnInfo {
  readonly name: string
  readonly path: Path
  readonly type: AttributeType | undefined
  readonly declaration: { readonly type: AttributeType } | undefined
}

/** What to read and how. The fields down to `missing` are the flags of the same names. */
export interface InputOptions {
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

  /** Gives columns their types, and refuses events that break it. */
  readonly schema?: Schema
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
