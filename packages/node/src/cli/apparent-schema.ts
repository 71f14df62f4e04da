import {
  type AttributeType,
  bindFilter,
  type Filter,
  filterWarnings,
  firstEventWarnings,
  type JsonObject,
  nameOfPath,
  type Path,
  pathOfName,
  printable,
  readPath,
  referencesIn,
  type ScalarType,
  type Schema,
  schemaOf,
  spellPath,
  typeOfValue,
} from '@siftcast/schema'
import { Survey } from '../input/infer/survey.js'
import type { ColumnInfo, InputFlags } from '../input/options.js'
import type { InputEvent } from '../input/read-events.js'
import { type OpenFilter, printFilterWarnings } from './filter-options.js'
import { printWarning } from './status-lines.js'

const MAX_SURVEYED_EVENTS = 500
const MAX_ATTRIBUTES = 1000
const MAX_ABSENT = 3
const MAX_NAME_CHARS = 120

/** What the start of an input shows of its attributes. A type is undefined where it shows none, or several. */
type ApparentTypes = ReadonlyMap<string, AttributeType | undefined>
type ElementTypes = ReadonlyMap<string, ScalarType>

/** What there is to go by before the filter is run. */
export interface InputStart {
  readonly events: readonly InputEvent[]
  /** If it is a table. */
  readonly columns: readonly ColumnInfo[] | undefined
  readonly type: InputFlags['type']
}

/** Gives the filter the types of the input, and prints what is probably a mistake in it, as a schema would tell. */
export function settleFilter(open: OpenFilter, schema: Schema | undefined, start: InputStart): Filter {
  const events = surveyed(start)
  const asked = referencesIn(open(schema)).map(({ path }) => path)
  const apparent = typesOf(start, asked)
  // Declared types win, and also cover attributes that the first events lack.
  const declared = schema?.attributes.map(({ name, type }) => [name, type] as const) ?? []
  const types = new Map([...apparent, ...declared])
  const elements = elementTypesOf(asked, events, schema)
  const asNumbers = apparentSchema(types, 'number', elements)
  // Warnings must look at its timestamps as the user wrote them, before they are bound.
  const written = open(asNumbers)
  if (declared.length > 0) printFilterWarnings(written, schema)
  else {
    // An attribute of unknown type draws only the warnings that it would draw with any type.
    const alsoAsText = new Set(filterWarnings(written, apparentSchema(types, 'string', elements)))
    for (const warning of filterWarnings(written, asNumbers).filter((each) => alsoAsText.has(each))) {
      printWarning(warning.replace(/^the schema does not declare/, 'the start of the input has no'))
    }
    for (const path of asked.filter((each) => isAbsentFromArrays(each, events)).slice(0, MAX_ABSENT))
      printWarning(`the start of the input has no ${printable(spellPath(path))}: check the position and the names`)
  }
  const known = declared.length > 0 ? new Map([...typesOfFlags(start.type), ...declared]) : types
  firstEventWarnings(written, apparentSchema(known, 'number'), events).forEach(printWarning)
  return bindFilter(bindFilter(written, asNumbers), schema)
}

function typesOfFlags(flags: InputFlags['type']): [string, AttributeType][] {
  return Array.from(flags ?? [], ([name, type]) => [nameOfPath(pathOfName(name)), type])
}

function surveyed({ events }: InputStart): JsonObject[] {
  return events.slice(0, MAX_SURVEYED_EVENTS).map(({ data }) => data)
}

/** A survey has bounds, so the paths that the filter asks for are looked up as well. */
function typesOf(start: InputStart, asked: readonly Path[]): ApparentTypes {
  if (start.columns) return new Map(start.columns.map(({ path, type }) => [nameOfPath(path), type]))
  const events = surveyed(start)
  const survey = new Survey()
  for (const data of events) survey.add(data)
  const types = new Map<string, AttributeType | undefined>()
  for (const path of [...survey.everything.map((seen) => seen.path), ...asked]) {
    const values = events.map((data) => readPath(data, path)).filter((value) => value !== undefined)
    const [type, ...others] = new Set(values.filter((value) => value !== null).map(typeOfValue))
    if (values.length > 0) types.set(nameOfPath(path), others.length > 0 ? undefined : type)
  }
  return new Map([...types, ...typesOfFlags(start.type)])
}

/** For the arrays whose elements are declared, or are all of one type. */
function elementTypesOf(asked: readonly Path[], events: readonly JsonObject[], schema?: Schema): ElementTypes {
  const types = new Map<string, ScalarType>()
  for (const path of asked) {
    const arrays = events.map((data) => readPath(data, path)).filter((value) => Array.isArray(value))
    const [type, ...others] = new Set(arrays.flat().map(typeOfValue))
    if (type !== undefined && type !== 'array' && others.length === 0) types.set(nameOfPath(path), type)
  }
  for (const { name, of } of schema?.attributes ?? []) if (of) types.set(name, of)
  return types
}

/** A schema says nothing of what is inside an array, so `filterWarnings` passes over such a path. */
function isAbsentFromArrays(path: Path, events: readonly JsonObject[]): boolean {
  const position = path.findIndex((step) => typeof step === 'number')
  if (position === -1 || events.some((data) => readPath(data, path) !== undefined)) return false
  return events.some((data) => Array.isArray(readPath(data, path.slice(0, position))))
}

/** The schema's attributes, and those that only the input shows. */
export function settledSchema(schema: Schema | undefined, start: InputStart): Schema {
  const declared = schema?.attributes ?? []
  const shown = apparentSchema(
    new Map([...typesOf(start, [])].filter(([name]) => !declared.some((each) => each.name === name))),
    'number',
  )
  return { ...shown, attributes: [...declared, ...shown.attributes] }
}

function apparentSchema(types: ApparentTypes, unknown: AttributeType, elements?: ElementTypes): Schema {
  const named = [...types].filter(([name]) => name.length <= MAX_NAME_CHARS && name.isWellFormed())
  // Of a very wide input only the timestamps are kept, since they alone change what a filter means.
  const kept = named.length > MAX_ATTRIBUTES ? named.filter(([, type]) => type === 'timestamp') : named
  const attributes = Object.fromEntries(
    kept.map(([name, type = unknown]) => {
      const of = type === 'array' ? elements?.get(name) : undefined
      return [name, of ? { type, of } : { type }]
    }),
  )
  return schemaOf({ name: 'input', attributes })
}
