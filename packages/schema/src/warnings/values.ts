import { excerpt } from '../base/display.js'
import { EventError } from '../base/errors.js'
import type { Scalar } from '../base/json.js'
import { closestName } from '../base/spelling.js'
import { parseTimestamp } from '../event/timestamp.js'
import { printValue } from '../filter/print.js'
import type { Declared } from '../planning/declarations.js'
import { showValue } from './wording.js'

/** Epoch milliseconds below this lie before March 1973, so the number is more likely a year or seconds. */
const IMPLAUSIBLE_MS = 1e11
const JSON_TYPES = { string: 'string', path: 'string', number: 'number', integer: 'number', boolean: 'boolean' }

/** For a literal that cannot be a value of what it is compared with. */
export function valueWarning(name: string, declared: Declared, value: Scalar, isEquality: boolean): string | undefined {
  const { type, enum: allowed, synonyms } = declared
  if (type === 'array') return undefined
  if (type === 'timestamp') return timestampWarning(name, value)
  if (typeof value !== JSON_TYPES[type]) {
    const meant = convert(value, JSON_TYPES[type])
    const remedy = meant === undefined ? 'compare it with a value of that type' : `did you mean ${showValue(meant)}?`
    return `${name} is of type ${type}, so comparing it with ${showValue(value)} is false: ${remedy}`
  }
  if (!isEquality || allowed === undefined) return undefined
  const group = synonyms?.find((texts) => texts.includes(String(value))) ?? [value]
  if (group.some((each) => allowed.has(each))) return undefined
  const choices = [...allowed].map(printValue)
  const meant = closestName(printValue(value), choices)
  const remedy = meant ? `did you mean ${meant}?` : `it has ${excerpt(choices.join(', '))}`
  return `${showValue(value)} is not in the enum of ${name}: ${remedy}`
}

function timestampWarning(name: string, value: Scalar): string | undefined {
  try {
    const ms = parseTimestamp(typeof value === 'boolean' ? String(value) : value)
    if (typeof value !== 'number' || ms <= 0 || ms >= IMPLAUSIBLE_MS) return undefined
    const reading = `${value} counts milliseconds and means ${new Date(ms).toISOString()}`
    return `${name} is a timestamp, so ${reading}: write a date in quotes, such as '2018-02-03'`
  } catch (error) {
    if (!(error instanceof EventError)) throw error
    return `${name} is a timestamp, but ${error.message}`
  }
}

function convert(value: Scalar, type: string): Scalar | undefined {
  const text = String(value)
  if (type === 'string') return text
  if (type === 'number') return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined
  return /^(?:true|yes|1)$/i.test(text) ? true : /^(?:false|no|0)$/i.test(text) ? false : undefined
}
