import type { Attribute, ScalarType } from '@siftcast/schema'
import type { DateOrder } from './dates.js'
import { quote } from '../base/input-errors.js'
import { compactJson, elementsOf, isJson } from './json-text.js'
import { isJsonNumber, type NumberReader, type Problem } from './numbers.js'
import type { TimestampWarner } from './timestamp-warner.js'
import { convert } from './values.js'

/** How a column, or a command line, writes its values. */
export interface Notation {
  readonly numbers: NumberReader
  readonly dateOrder?: DateOrder | undefined
  /** Between the elements of a list that has no brackets. By default each text shows its own. */
  readonly separator?: string | undefined
  readonly timestamps?: TimestampWarner | undefined
}

interface Element {
  readonly text: string
  /** Undefined for bare text, which has no type of its own. */
  readonly json?: string
}

const SEPARATORS = ['|', ';', ',']
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
const PYTHON_CONSTANTS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
])
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' }
const NOT_A_LIST: Problem = { problem: 'is not a list such as ["a","b"] or a;b' }

/** The JSON for a value of a declared type that is written as text. */
export function convertDeclared(
  text: string,
  { name, type, of }: Pick<Attribute, 'name' | 'type' | 'of'>,
  notation: Notation,
): string | Problem {
  if (type === 'timestamp') notation.timestamps?.checkText(name, text)
  return type === 'array'
    ? convertList(text.trim(), of, notation)
    : convert(text, type, notation.numbers, notation.dateOrder)
}

/** The separator that a column's cells show. A comma comes last, since it also stands inside texts and numbers. */
export function separatorOf(texts: readonly string[]): string | undefined {
  const bare = texts.filter((text) => !/^\s*[[{]/.test(text))
  return SEPARATORS.find((separator) => bare.some((text) => text.includes(separator)))
}

/** Whether the text is surely a list: an array as JSON or Python writes it. */
export function isList(text: string): boolean {
  const list = text.trim()
  return list.startsWith('[') && bracketed(list)?.every(({ json }) => json !== undefined) === true
}

function convertList(list: string, of: ScalarType | undefined, notation: Notation): string | Problem {
  const isBracketed = /^[[{]/.test(list)
  const elements = isBracketed ? bracketed(list) : separated(list, notation.separator ?? separatorOf([list]) ?? ',')
  if (elements === undefined) return NOT_A_LIST
  const values: string[] = []
  for (const element of elements) {
    const value = convertElement(element, of, notation)
    if (typeof value !== 'string') return { ...value, problem: `has ${quote(element.text)}, which ${value.problem}` }
    values.push(value)
  }
  return `[${values.join()}]`
}

function convertElement({ text, json }: Element, of: ScalarType | undefined, notation: Notation): string | Problem {
  if (of === undefined) return json ?? JSON.stringify(text)
  // These are no text to be read by the file's notation. The schema says whether they will do.
  if (json !== undefined && (/^[[{n]/.test(json) || (isJsonNumber(json) && (of === 'number' || of === 'integer'))))
    return json
  return convert(text, of, notation.numbers, notation.dateOrder)
}

function separated(list: string, separator: string): Element[] {
  const texts = list.split(separator).map((text) => text.trim())
  return texts.filter((text) => text !== '').map((text) => ({ text }))
}

/** `["a","b"]`, Python's `['a', 'b']` or PostgreSQL's `{a,"b c"}`. */
function bracketed(list: string): Element[] | undefined {
  if (list.startsWith('[') && isJson(list)) {
    return elementsOf(compactJson(list)).map((json) => ({
      json,
      text: json.startsWith('"') ? (JSON.parse(json) as string) : json,
    }))
  }
  if (!list.endsWith(list.startsWith('[') ? ']' : '}')) return undefined
  const inner = list.slice(1, -1).trim()
  const item = new RegExp(String.raw`\s*(?:(${QUOTED})\s*|([^\s,"[\]{}][^,"[\]{}]*))(?:,|$)`, 'sy')
  const elements: Element[] = []
  while (item.lastIndex < inner.length) {
    const [, quoted, bare] = item.exec(inner) ?? []
    if (quoted !== undefined) elements.push(quotedElement(quoted))
    else if (bare !== undefined) elements.push(bareElement(bare.trim()))
    else return undefined
  }
  return elements
}

function quotedElement(quoted: string): Element {
  const text = quoted
    .slice(1, -1)
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs, (_, escape: string) =>
      escape.length > 1 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
    )
  return { text, json: JSON.stringify(text) }
}

function bareElement(text: string): Element {
  return { text, json: isJsonNumber(text) ? text : text === 'NULL' ? 'null' : PYTHON_CONSTANTS.get(text) }
}
