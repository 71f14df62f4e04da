import { normaliseTimestamp, type ScalarType } from '@siftcast/schema'
import { InputError, quote } from '../base/input-errors.js'
import { type DateOrder, isDateInDoubt } from './dates.js'
import type { NumberReader, Problem } from './numbers.js'

export const NOT_BOOLEAN: Problem = { problem: 'is neither true nor false' }

/** The JSON for a value written as text. */
export function convert(text: string, type: ScalarType, numbers: NumberReader, order?: DateOrder): string | Problem {
  switch (type) {
    case 'string':
    case 'path':
      return jsonString(text)
    case 'number':
      return numbers.read(text)
    case 'integer':
      return wholeNumber(numbers.read(text))
    case 'boolean':
      if (/^(true|t|yes|y|1)$/i.test(text)) return 'true'
      return /^(false|f|no|n|0)$/i.test(text) ? 'false' : NOT_BOOLEAN
    case 'timestamp':
      return timestampOf(text, order)
  }
}

/** Throws where `convert` found a problem with the text of this attribute. */
export function orThrow(json: string | Problem, name: string, text: string): string {
  if (typeof json === 'string') return json
  throw new InputError(`${name}: ${quote(text)} ${json.problem}`)
}

/** Most cells need no escapes, and for them this is several times as fast as JSON.stringify. */
function jsonString(text: string): string {
  return /^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text)
}

function wholeNumber(json: string | Problem): string | Problem {
  if (typeof json !== 'string') return json
  return Number.isInteger(Number(json)) ? json.replace(/\.0+$/, '') : { problem: 'is not an integer' }
}

function timestampOf(text: string, dateOrder: DateOrder | undefined): string | Problem {
  if (dateOrder === undefined && isDateInDoubt(text)) {
    return { problem: 'could have its day or its month first; add --date-order dmy or --date-order mdy', isDoubt: true }
  }
  try {
    return `"${normaliseTimestamp(text, { dateOrder })}"`
  } catch {
    const cause = /^\d{9,10}(\.\d+)?$/.test(text) ? 'looks like epoch seconds' : 'is not a timestamp'
    return { problem: `${cause}; write it like 2018-02-03T14:30:00Z, or as epoch milliseconds` }
  }
}
