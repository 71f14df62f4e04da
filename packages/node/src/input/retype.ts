import { type Declaration, declarationsOf } from './declarations.js'
import { InputError, quote } from '../base/input-errors.js'
import { elementsOf, isJson, membersOf } from './json-text.js'
import { NumberReader } from './numbers.js'
import type { InputOptions } from './options.js'
import { type Converter, converterFor } from './values.js'

/** Applies `--type` and `--date-order` to JSON events, leaving all other values as they were written. */
export interface Retyper {
  /** Throws an InputError for a value that cannot have its type. */
  retype(json: string): string
  /** The names of `--type` that no event has had so far. */
  readonly unseen: ReadonlySet<string>
}

/** Undefined if there is nothing to apply. */
export function retyperFor(
  options: Pick<InputOptions, 'schema' | 'type' | 'decimal' | 'dateOrder'>,
): Retyper | undefined {
  const unseen = new Set(options.type?.keys())
  const notation = { numbers: new NumberReader(options.decimal, true), dateOrder: options.dateOrder }
  const applies = ({ type, isFromFlag }: Declaration): boolean =>
    isFromFlag || (type === 'timestamp' && options.dateOrder !== undefined)
  const declarations = declarationsOf(options).filter(applies)
  if (declarations.length === 0) return undefined
  const converters = new Map(
    declarations.map(({ name, type }) => [name, { type, convert: converterFor(type, notation) }]),
  )

  const retypeObject = (json: string, prefix: string): string => {
    const members = membersOf(json).map(([key, value]) => `${JSON.stringify(key)}:${retypeValue(value, prefix + key)}`)
    return `{${members.join()}}`
  }
  const retypeValue = (json: string, name: string): string => {
    if (json.startsWith('{') && declarations.some((declared) => declared.name.startsWith(`${name}.`))) {
      return retypeObject(json, `${name}.`)
    }
    if (json.startsWith('[') && declarations.some((declared) => declared.name.startsWith(`${name}[`))) {
      const elements = elementsOf(json).map((element, at) => retypeValue(element, `${name}[${at}]`))
      return `[${elements.join()}]`
    }
    const converter = converters.get(name)
    unseen.delete(name)
    if (converter === undefined || json === 'null') return json
    // A JSON number has a decimal point, whatever `--decimal` says of numbers in text.
    const isNumber = /^[-\d]/.test(json)
    if (isNumber && (converter.type === 'number' || (converter.type === 'integer' && Number.isInteger(+json))))
      return json
    return converted(name, json, converter.convert)
  }
  return { unseen, retype: (json) => (json.startsWith('{') && isJson(json) ? retypeObject(json, '') : json) }
}

function converted(name: string, json: string, convert: Converter): string {
  const text = json.startsWith('"') ? (JSON.parse(json) as string) : json
  const value = convert(text)
  if (typeof value === 'string') return value
  throw new InputError(`${name}: ${quote(text)} ${value.problem}`)
}
