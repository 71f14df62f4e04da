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
import type { ColumnInfo, InputFlags } from '../input/options.js'
import type { InputEvent } from '../input/read-events.js'
import { type OpenFilter, printFilterWarnings } from './filter-options.js'
import { printWarning } from './status-lines.js'

const MAX_SURVEYED_EVENTS = 500
const MAX_ATTRIBUTES = 1000
const MAX_NAME_CHARS = 120

/** What the start of an input shows of its attributes. A type is undefined where it shows none, or several. */
type ApparentTypes = ReadonlyMap<string, AttributeType | undefined>

export function typesOfColumns(columns: readonly ColumnInfo[]): ApparentTypes {
  return new Map(columns.map(({ path, type }) => [nameOfPath(path), type]))
}

export function typesOfEvents(events: readonly InputEvent[], declared: InputFlags['type']): ApparentTypes {
  const survey = new Survey()
  for (const { data } of events.slice(0, MAX_SURVEYED_EVENTS)) survey.add(data)
  const types = new Map<string, AttributeType | undefined>()
  for (const { name, kinds } of survey.everything) {
    const [kind, other] = kinds
    types.set(name, kind === 'object' || other !== undefined ? undefined : kind)
  }
  for (const [name, type] of declared ?? []) types.set(nameOfPath(pathOfName(name)), type)
  return types
}

/** Gives the filter the types of the input, and prints what is probably a mistake in it, as a schema would tell. */
export function settleFilter(open: OpenFilter, schema: Schema | undefined, apparent: ApparentTypes): Filter {
  // Declared types win, and also cover attributes that the first events lack.
  const declared = schema?.attributes.map(({ name, type }) => [name, type] as const) ?? []
  const types = new Map([...apparent, ...declared])
  const asNumbers = apparentSchema(types, 'number')
  // Warnings must look at its timestamps as the user wrote them, before they are bound.
  const written = open(asNumbers)
  if (declared.length > 0) printFilterWarnings(written, schema)
  else {
    // An attribute of unknown type draws only the warnings that it would draw with any type.
    const alsoAsText = new Set(filterWarnings(written, apparentSchema(types, 'string')))
    for (const warning of filterWarnings(written, asNumbers).filter((each) => alsoAsText.has(each))) {
      printWarning(warning.replace(/^the schema does not declare/, 'the start of the input has no'))
    }
  }
  return bindFilter(bindFilter(written, asNumbers), schema)
}

function apparentSchema(types: ApparentTypes, unknown: AttributeType): Schema {
  const named = [...types].filter(([name]) => name.length <= MAX_NAME_CHARS && name.isWellFormed())
  // Of a very wide input only the timestamps are kept, since they alone change what a filter means.
  const kept = named.length > MAX_ATTRIBUTES ? named.filter(([, type]) => type === 'timestamp') : named
  const attributes = Object.fromEntries(kept.map(([name, type]) => [name, { type: type ?? unknown }]))
  return schemaOf({ name: 'input', attributes })
}
