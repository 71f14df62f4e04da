import { describeValue } from '../base/display.js'
import { ascending, type JsonObject, type Scalar } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { DEFAULT_FOLD, sequence } from '../cells/axis.js'
import {
  ATTRIBUTE_TYPES,
  describeType,
  SCALAR_TYPES,
  type Attribute,
  type AttributeType,
  type ScalarType,
} from '../event/attribute.js'
import { readerOf, type Path } from '../event/path.js'
import { normaliseTimestamp, parseTimestamp } from '../event/timestamp.js'
import { nameOfPath, pathOfName, spellPath } from '../filter/names.js'
import { suggest, type Aliases, type Field } from './field.js'
import { readSynonyms } from './synonyms.js'

/** A limit of an attribute, or of one of its intervals. */
type Bound = string | number

const MAX_INTERVALS = 1024
const MAX_FOLD = 4096
const LONGEST_NAME = 1024
const ARRAY_EXAMPLE = '{ type: array, of: string }'

const RULES_OF_TYPE: Readonly<Record<AttributeType, readonly string[]>> = {
  string: ['enum', 'synonyms', 'intervals', 'cells'],
  number: ['min', 'max', 'enum', 'intervals', 'cells'],
  integer: ['min', 'max', 'enum', 'intervals', 'cells'],
  boolean: [],
  timestamp: ['min', 'max', 'intervals', 'cells'],
  path: ['enum', 'depth', 'cells'],
  array: [],
}
const INDEX_RULES = ['intervals', 'cells', 'depth']
const RULES = ['min', 'max', 'enum', 'synonyms', ...INDEX_RULES]
const KEY_ALIASES: Aliases = {
  items: 'of',
  elements: 'of',
  minimum: 'min',
  maximum: 'max',
  values: 'enum',
  bins: 'intervals',
  buckets: 'cells',
}
const TYPE_ALIASES: Aliases = {
  text: 'string',
  str: 'string',
  enum: 'string',
  float: 'number',
  double: 'number',
  decimal: 'number',
  int: 'integer',
  long: 'integer',
  bool: 'boolean',
  date: 'timestamp',
  time: 'timestamp',
  datetime: 'timestamp',
  topic: 'path',
  list: 'array',
  set: 'array',
}

function readAttributePath(name: string, field: Field): Path {
  const path = name !== '' && name.length <= LONGEST_NAME && name.isWellFormed() ? pathOfName(name) : undefined
  if (path && path.length <= LIMITS.eventDepth) return path
  throw field.refusal(`a name takes 1 to ${LONGEST_NAME} characters, and a path at most ${LIMITS.eventDepth} steps`)
}

/** Reads `name: { type, … }`, or its short form `name: type`. */
export function readAttributeDefinition(name: string, field: Field): Attribute {
  const path = readAttributePath(name, field)
  const isShort = typeof field.value === 'string'
  if (Array.isArray(field.value)) throw field.expected(`a type, or an array written as ${ARRAY_EXAMPLE}`)
  if (!isShort) field.allowKeys(['type', 'of', 'required', ...RULES], KEY_ALIASES)
  const type = readType(isShort ? field : field.get('type'))
  const of = field.get('of').optional((elements) => readElementType(elements, type))
  checkRules(field, type, of)
  const valueType = of ?? type

  const [min, max] = ['min', 'max'].map((key) => field.get(key).optional((bound) => readValue(bound, valueType)))
  if (min !== undefined && max !== undefined && min > max) throw field.refusal(`min ${min} is above max ${max}`)
  const intervals = field.get('intervals').optional((cuts) => readIntervals(cuts, type, min, max))
  const cells = field.get('cells').optional((count) => count.integer(1, MAX_FOLD))
  if (intervals && cells !== undefined) throw field.refusal('intervals and cells exclude each other; remove one')
  return {
    name: nameOfPath(path),
    spelling: spellPath(path),
    path,
    read: readerOf(path),
    type,
    of,
    required: field.get('required').optional((flag) => flag.boolean()) ?? false,
    min,
    max,
    enum: field.get('enum').optional((values) => readEnum(values, valueType)),
    synonyms: field.get('synonyms').optional(readSynonyms),
    intervals,
    cells: cells === DEFAULT_FOLD ? undefined : cells,
    depth: field.get('depth').optional((depth) => depth.integer(1, 64)) ?? (type === 'path' ? 1 : undefined),
  }
}

/** The attribute's rules in canonical form, with defaults left out. */
export function definitionOfAttribute(attribute: Attribute): JsonObject {
  const { type, of, required, min, max, synonyms, intervals, cells, depth } = attribute
  return {
    type,
    ...(of && { of }),
    ...(required && { required }),
    ...(min !== undefined && { min }),
    ...(max !== undefined && { max }),
    ...(attribute.enum && { enum: [...attribute.enum] }),
    ...(synonyms && { synonyms: synonyms.map((group) => [...group]) }),
    ...(intervals && { intervals: [...intervals] }),
    ...(cells !== undefined && { cells }),
    ...(depth !== undefined && depth !== 1 && { depth }),
  }
}

function readType(field: Field): AttributeType {
  const written = field.text(`a type (${ATTRIBUTE_TYPES.join(', ')})`)
  const type = ATTRIBUTE_TYPES.find((known) => known === written)
  if (type) return type
  const isArray = /\[\]$|^(array|list)\W/i.test(written)
  const remedy = isArray ? `write an array as ${ARRAY_EXAMPLE}` : suggest(written, ATTRIBUTE_TYPES, TYPE_ALIASES)
  throw field.refusal(`unknown type ${describeValue(written)}; ${remedy}`)
}

function readElementType(field: Field, container: AttributeType): ScalarType {
  if (container !== 'array') throw field.refusal(`only an array takes of, as in ${ARRAY_EXAMPLE}`)
  const type = typeof field.value === 'string' && field.value !== 'object' ? readType(field) : 'array'
  if (type !== 'array') return type
  throw field.refusal(`of takes one of ${SCALAR_TYPES.join(', ')}; for elements of any other kind, leave it out`)
}

function checkRules(field: Field, type: AttributeType, of: ScalarType | undefined): void {
  for (const rule of RULES.filter((each) => !field.get(each).isAbsent)) {
    const refuse = (problem: string): Error => field.get(rule).refusal(problem)
    if (type === 'array' && INDEX_RULES.includes(rule)) throw refuse(`an array is in no index, so it takes no ${rule}`)
    if (type === 'array' && of === undefined) throw refuse(`${rule} is for the elements; give their type with of`)
    if (!RULES_OF_TYPE[of ?? type].includes(rule))
      throw refuse(`the type ${describeType({ type, of })} takes no ${rule}; remove it`)
  }
}

function readValue(field: Field, type: AttributeType): string | number {
  if (type === 'number' || type === 'integer') return field.number()
  if (type !== 'timestamp') return field.text()
  const { value } = field
  const moment = value instanceof Date ? value.getTime() : typeof value === 'number' ? value : field.text('a timestamp')
  return field.parsed(() => normaliseTimestamp(moment))
}

function readEnum(field: Field, type: AttributeType): Set<Scalar> {
  const values = field.items('a list of the allowed values').map((item) => readValue(item, type))
  if (values.length === 0) throw field.refusal('an empty enum allows nothing; list the values, or remove it')
  return new Set(values.sort(ascending))
}

function readIntervals(field: Field, type: AttributeType, min?: Bound, max?: Bound): Bound[] {
  const cuts =
    typeof field.value === 'number' && type !== 'string'
      ? equalWidths(field, min, max)
      : field.items('a list of the values at which intervals start').map((item) => readValue(item, type))
  if (cuts.length === 0 || cuts.length >= MAX_INTERVALS) throw field.refusal(`list 1 to ${MAX_INTERVALS - 1} values`)
  for (const [at, cut] of cuts.entries()) {
    const next = cuts[at + 1]
    if (next !== undefined && next <= cut) throw field.refusal(`the values must rise, but ${next} follows ${cut}`)
  }
  return cuts
}

function equalWidths(field: Field, min?: Bound, max?: Bound): Bound[] {
  const count = field.integer(2, MAX_INTERVALS)
  if (min === undefined || max === undefined) {
    throw field.refusal(`${count} equal intervals need both min and max; add them, or list where the intervals start`)
  }
  const asNumber = (bound: Bound): number => (typeof bound === 'string' ? parseTimestamp(bound) : bound)
  const [low, high] = [asNumber(min), asNumber(max)]
  const cuts = sequence(1, count - 1).map((step) => low + ((high - low) * step) / count)
  if (!cuts.every(Number.isFinite)) throw field.refusal('min and max are too far apart to divide')
  return typeof min === 'string' ? cuts.map((ms) => normaliseTimestamp(ms)) : cuts
}

export function readAttributeName(field: Field): string {
  return nameOfPath(readAttributePath(field.text("an attribute's name"), field))
}
