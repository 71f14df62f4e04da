import {
  type AttributeType,
  bindFilter,
  type Filter,
  filterWarnings,
  nameOfPath,
  pathOfName,
  type Schema,
  schemaOf,
} from '@siftcast/schema'
import { Survey } from '../input/infer/survey.js'
import type { ColumnInfo, InputOptions } from '../input/options.js'
import type { InputEvent } from '../input/read-events.js'
import type { OpenFilter } from './filter-options.js'

const MAX_SURVEYED_EVENTS = 500
const MAX_ATTRIBUTES = 1000
const MAX_NAME_CHARS = 120

/** What the start of an input shows of its attributes. A type is undefined where it shows none, or several. */
export type ApparentTypes = ReadonlyMap<string, AttributeType | undefined>

export function typesOfColumns(columns: readonly ColumnInfo[]): ApparentTypes {
  return new Map(columns.map(({ path, type }) => [nameOfPath(path), type]))
}

export function typesOfEvents(events: readonly InputEvent[], declared: InputOptions['type']): ApparentTypes {
  const survey = new Survey()
  for (const { data } of events.slice(0, MAX_SURVEYED_EVENTS)) survey.add(data)
  const types = new Map<string, AttributeType | undefined>()
  for (const { path, kinds } of survey.everything) {
    const [kind, other] = kinds
    types.set(nameOfPath(path), kind === 'structure' || other !== undefined ? undefined : kind)
  }
  for (const [name, type] of declared ?? []) types.set(nameOfPath(pathOfName(name)), type)
  return types
}

export interface FittedFilter {
  /** With its timestamps still as the user wrote them, which is what warnings must look at. */
  readonly written: Filter
  readonly filter: Filter
  readonly warnings: string[]
}

/** The filter as it applies to such an input, and what is probably wrong with it, as a schema would tell. */
export function fitFilter(open: OpenFilter, types: ApparentTypes): FittedFilter {
  const schema = apparentSchema(types, 'number')
  const filter = open(schema)
  // An attribute of unknown type draws only the warnings that it would draw with any type.
  const alsoAsText = new Set(filterWarnings(filter, apparentSchema(types, 'string')))
  const warnings = filterWarnings(filter, schema)
    .filter((warning) => alsoAsText.has(warning))
    .map((warning) => warning.replace(/^the schema does not declare/, 'the start of the input has no'))
  return { written: filter, filter: bindFilter(filter, schema), warnings }
}

function apparentSchema(types: ApparentTypes, unknown: AttributeType): Schema {
  const named = [...types].filter(([name]) => name.length <= MAX_NAME_CHARS && name.isWellFormed())
  // Of a very wide input only the timestamps are kept, since they alone change what a filter means.
  const kept = named.length > MAX_ATTRIBUTES ? named.filter(([, type]) => type === 'timestamp') : named
  const attributes = Object.fromEntries(kept.map(([name, type]) => [name, { type: type ?? unknown }]))
  return schemaOf({ name: 'input', attributes })
}
