import { describeValue } from '../base/display.js'
import { FilterError } from '../base/errors.js'
import { isObject } from '../base/json.js'
import { parseFilter } from './filter.js'
import { printValue } from './print.js'

type SingleValue = string | number | bigint | boolean | Date | null

/** What may stand in a `filter` template. A list is for `IN`, and `{ filter }` is a whole condition. */
export type FilterValue = SingleValue | readonly SingleValue[] | { readonly filter: string }

/** Text in quotes, and the comments of a query. */
const QUOTED = /'[^']*'|"[^"]*"|--(?!\S).*[\r\n]/g
/** Those after which a condition starts, in a filter or a query. */
const OPENING_WORDS = new Set(['AND', 'OR', 'NOT', 'SATISFIES', 'WHERE', 'ON', 'HAVING'])
const CLOSING = /^[\s)]*(?:$|;|--\s|(?:AND|OR|WITHIN|WINDOW|GROUP|HAVING)\b)/i

/**
 * Builds a filter from values, and quotes each so that text stays text.
 *
 * @example filter`mag >= ${min} AND net IN ${['us', 'ak']}`
 */
export function filter(parts: TemplateStringsArray, ...values: readonly FilterValue[]): string {
  if (!Object.hasOwn(parts, 'raw')) throw new FilterError('filter is a template tag: write filter`a = ${value}`')
  let text = ''
  for (const [at, raw] of parts.raw.entries()) {
    // A part with an escape that JavaScript cannot read has only its raw form.
    const part = parts[at] ?? raw
    const isAfterValue = at > 0
    text += isAfterValue && /^[^\s),]/.test(part) ? ` ${part}` : part
    if (at >= values.length) break
    if (/['"]/.test(part.replace(QUOTED, ''))) {
      const remedy = "drop the quotes, as in name = ${value} or name LIKE ${prefix + '%'}"
      throw new FilterError(`a template value stands inside quotes: ${remedy}`, { text, offset: text.length })
    }
    // Outside JSON can be such an object too, and must not turn `owner = ${name}` into `owner = (owner)`.
    if (isCondition(values[at]) && !(opensCondition(text) && CLOSING.test(parts[at + 1] ?? ''))) {
      const cause = 'a template value is { filter }, which is a whole condition, but a value belongs here'
      throw new FilterError(cause, { text, offset: text.length })
    }
    const quoted = quote(values[at], /[(,]$/.test(part.trimEnd()))
    if (/[\r\n\u2028\u2029]/.test(quoted) && /--(?!\S)/.test(text.replace(QUOTED, ' ')))
      throw new FilterError('a template value with a line break stands in a comment', { text, offset: text.length })
    // The spaces keep a value from fusing with its neighbours into another token.
    text += (/[^\s(]/.test(text.slice(-1)) ? ' ' : '') + quoted
  }
  return text
}

function isCondition(value: unknown): value is { filter: unknown } {
  return isObject(value) && Object.hasOwn(value, 'filter')
}

function opensCondition(text: string): boolean {
  const tokens = text
    .replace(QUOTED, (found) => (found.startsWith('--') ? ' ' : " '' "))
    .toUpperCase()
    .split(/[\s()]+/)
    .filter((token) => token !== '')
  const last = tokens.pop()
  if (last === 'AND') return tokens.lastIndexOf('BETWEEN') <= tokens.lastIndexOf('AND')
  return last === undefined || OPENING_WORDS.has(last)
}

function quote(value: unknown, isInList: boolean): string {
  if (isCondition(value)) return bracket(value.filter)
  if (!Array.isArray(value)) return quoteSingle(value)
  if (value.length === 0) throw new FilterError('a template value is an empty list, and IN needs at least one value')
  const items = Array.from(value, quoteSingle).join(', ')
  return isInList ? items : `(${items})`
}

/** It is parsed by itself, so nothing in it can reach outside its brackets. */
function bracket(condition: unknown): string {
  return `(${parseFilter(condition as string).text || 'TRUE'})`
}

function quoteSingle(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return printValue(value)
  if (typeof value === 'number' && Number.isFinite(value)) return printValue(value)
  if (typeof value === 'bigint') return String(value)
  if (value instanceof Date && !Number.isNaN(value.getTime())) return printValue(value.toISOString())
  const kinds = 'text, a finite number, a boolean, a valid Date, null, a list of those, or { filter: text }'
  throw new FilterError(`a template value must be ${kinds}, not ${describeValue(value)}`)
}
