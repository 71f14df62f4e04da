import { declarationsOf } from './declarations.js'
import { elementsOf, isJson, membersOf } from './json-text.js'
import { convertDeclared } from './lists.js'
import { NumberReader } from './numbers.js'
import type { NamedInput, TypeOptions } from './options.js'
import { orThrow } from './values.js'

/** Applies `--type` and `--date-order` to JSON events, leaving all other values as they were written. */
export interface Retyper {
  /** Throws an InputError for a value that cannot have its type. */
  retype(json: string): string
  /** The names of `--type` that no event has had so far. */
  readonly unseen: ReadonlySet<string>
}

/** Undefined if there is nothing to apply. */
export function retyperFor(options: TypeOptions & Partial<Pick<NamedInput, 'timestamps'>>): Retyper | undefined {
  const declarations = declarationsOf(options).filter(
    ({ type, of, isFromFlag }) => isFromFlag || ((of ?? type) === 'timestamp' && options.dateOrder !== undefined),
  )
  if (declarations.length === 0) return undefined
  const byName = new Map(declarations.map((declared) => [declared.name, declared]))
  const unseen = new Set(options.type?.keys())
  const { decimal, dateOrder, timestamps } = options
  const notation = { numbers: new NumberReader(decimal, true), dateOrder, timestamps }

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
      unseen.delete(name)
      return `[${elements.join()}]`
    }
    const declared = byName.get(name)
    unseen.delete(name)
    if (declared === undefined || json === 'null') return json
    const { type } = declared
    // A JSON number has a decimal point, whatever `--decimal` says of numbers in text.
    if (/^[-\d]/.test(json) && (type === 'number' || (type === 'integer' && Number.isInteger(+json)))) return json
    const text = json.startsWith('"') ? (JSON.parse(json) as string) : json
    return orThrow(convertDeclared(text, declared, notation), name, text)
  }
  return { unseen, retype: (json) => (json.startsWith('{') && isJson(json) ? retypeObject(json, '') : json) }
}
