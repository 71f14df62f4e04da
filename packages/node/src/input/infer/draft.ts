import { type AttributeType, type JsonObject, nameOfPath, parseTimestamp, printable } from '@siftcast/schema'
import { counted, grouped } from '../../base/printable.js'
import { isDateInDoubt } from '../dates.js'
import type { ColumnInfo, InputOptions } from '../options.js'
import { type DraftAttribute, epochUnitOf, suggestIndices } from './indices.js'
import { equalCountIntervals } from './intervals.js'
import { type Observations, Survey } from './survey.js'

const INTERVALS = 8
const MAX_LISTED_TEXTS = 6
const MAX_LISTED_CHARS = 70
const MAX_OTHER_INDICES = 5
const MAX_NAME_CHARS = 256

/** Watches events, and writes a schema that admits them all. It sets no bounds, which later events might break. */
export class SchemaDraft {
  readonly #survey: Survey
  #declared: ReadonlyMap<string, AttributeType>
  #columns: readonly string[] = []

  constructor({ type, dateOrder }: Pick<InputOptions, 'type' | 'dateOrder'>) {
    this.#declared = type ?? new Map()
    this.#survey = new Survey((text) => {
      try {
        return Number.isFinite(parseTimestamp(text, { dateOrder })) && (dateOrder !== undefined || !isDateInDoubt(text))
      } catch {
        return false
      }
    })
  }

  /** Lists the attributes in the order of a CSV file's columns, under the headings that `--type` meant. */
  setColumns(columns: readonly ColumnInfo[]): void {
    this.#columns = columns.map(({ path }) => nameOfPath(path))
    this.#declared = new Map(
      columns.flatMap(({ path, declaration }) => (declaration ? [[nameOfPath(path), declaration.type] as const] : [])),
    )
  }

  add(data: JsonObject): void {
    this.#survey.add(data)
  }

  toYaml(name: string): string {
    const { events, everything, isPartial } = this.#survey
    const place = (seen: Observations): number => this.#columns.indexOf(seen.name)
    const observed = everything.filter(isDeclarable).sort((a, b) => place(a) - place(b))
    const attributes = observed.flatMap((seen) => this.#attributeOf(seen) ?? [])
    const mixed = observed.filter((seen) => seen.kinds.size > 1 && seen.path.every((step) => typeof step === 'string'))
    const { chosen, others } = suggestIndices(attributes, events)
    const lines = [
      `# Inferred from ${counted(events, 'event')}. Every attribute is optional until you add required: true.`,
      `name: ${scalar(name)}`,
      'version: 1 # raise it with every change',
      '',
      '# Intervals hold about equally many of those events. They matter only in an index.',
      attributes.length === 0 ? 'attributes: {}' : 'attributes:',
      ...attributes.map((attribute) => lineOf(attribute, events)),
      ...mixed.map((seen) => `  # ${scalar(seen.name)} is left out: it is ${[...seen.kinds].join(' or ')}`),
      ...(isPartial ? ['  # The events have more attributes, which travel undeclared.'] : []),
      '',
      '# Index what subscribers filter on. Each index costs one more copy of every event, and never changes a result.',
      `indices: [${chosen.map(list).join(', ')}]`,
      ...(others.length > 0
        ? [`# These would spread well too: ${others.slice(0, MAX_OTHER_INDICES).map(list).join(', ')}`]
        : []),
      '',
      '# To keep events for --since, --durable and fetch:',
      '# history: { age: 24h }',
    ]
    return `${lines.map(printable).join('\n')}\n`
  }

  #attributeOf(seen: Observations): DraftAttribute | undefined {
    const type = typeOf(seen) && (this.#declared.get(seen.name) ?? typeOf(seen))
    if (type === undefined) return undefined
    // Times get no intervals: future events would all fall into the last one.
    const isDivided = seen.numbers.length > 0 && epochUnitOf(seen) === undefined
    const intervals = isDivided ? equalCountIntervals(seen.numbers, INTERVALS) : undefined
    return { seen, type, intervals: intervals?.boundaries.length === 0 ? undefined : intervals }
  }
}

/** It had a value that a type describes, and has a name that a schema can hold. Of positions, only numbers count. */
function isDeclarable({ kinds, name, path }: Observations): boolean {
  const isTyped = typeof path.at(-1) === 'number' ? kinds.has('number') : [...kinds].some((kind) => kind !== 'object')
  return isTyped && name.length <= MAX_NAME_CHARS && name.isWellFormed()
}

/** Undefined where no one type has all the values. */
function typeOf(seen: Observations): AttributeType | undefined {
  if (seen.kinds.size !== 1 || seen.kinds.has('object')) return undefined
  if (seen.kinds.has('array')) return 'array'
  if (seen.kinds.has('number')) return seen.isWhole ? 'integer' : 'number'
  if (seen.kinds.has('boolean')) return 'boolean'
  return seen.areAllTimestamps ? 'timestamp' : 'string'
}

function lineOf({ seen, type, intervals }: DraftAttribute, events: number): string {
  const cuts = intervals === undefined ? '' : `, intervals: [${intervals.boundaries.join(', ')}]`
  const { elements } = seen
  const elementType = elements && typeOf(elements)
  const of = elementType === 'array' ? undefined : elementType
  const absent = events > seen.count ? `; absent from ${grouped(events - seen.count)}` : ''
  const values = elements && of ? describeValues(elements, of) : describeValues(seen, type)
  return `  ${scalar(seen.name)}: { type: ${type}${of ? `, of: ${of}` : ''}${cuts} } # ${values}${absent}`
}

function describeValues(seen: Observations, type: AttributeType): string {
  if (type === 'array') return seen.elements ? 'elements that no one type describes' : 'always empty'
  if (type === 'boolean') return 'true or false'
  if (type === 'timestamp') return 'sent as ISO 8601; UTC where it names no zone'
  if (seen.kinds.has('number')) {
    if (epochUnitOf(seen) === 'milliseconds')
      return 'looks like epoch milliseconds, which type: timestamp sends as ISO 8601'
    return `from ${seen.min} to ${seen.max}`
  }
  if (seen.looksLikeDates) return 'dates that are unclear as they are; type: timestamp reads 01/02/2024 by --date-order'
  const values = [...seen.texts.keys()].map((text) => JSON.stringify(text)).join(', ')
  if (seen.texts.size <= MAX_LISTED_TEXTS && values.length <= MAX_LISTED_CHARS) return values
  return `${seen.hasMoreTexts ? 'over ' : ''}${counted(seen.texts.size, 'value')}`
}

function list(names: readonly string[]): string {
  return `[${names.map(scalar).join(', ')}]`
}

/** Quotes a name unless YAML reads it as a string, also inside `[…]`. */
function scalar(text: string): string {
  const isPlain = /^[a-z_][\w.-]*$/i.test(text) && !/^(true|false|null|yes|no|on|off)$/i.test(text)
  return isPlain ? text : JSON.stringify(text)
}
