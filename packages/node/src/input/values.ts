import { type AttributeType, normaliseTimestamp } from '@siftcast/schema'
import { type DateOrder, isDateInDoubt } from './dates.js'
import type { NumberReader } from './numbers.js'

/** Why a text was not converted, such as `is not an integer`. `isDoubt` means that it has two readings. */
export interface Problem {
  readonly problem: string
  readonly isDoubt: boolean
}

/** Gives the JSON for a value written as text. */
export type Converter = (text: string) => string | Problem

export interface Notation {
  readonly numbers: NumberReader
  readonly dateOrder: DateOrder | undefined
}

export function converterFor(type: AttributeType, { numbers, dateOrder }: Notation): Converter {
  switch (type) {
    case 'string':
    case 'path':
      return jsonString
    case 'number':
      return (text) => numbers.read(text)
    case 'integer':
      return (text) => wholeNumber(numbers.read(text))
    case 'boolean':
      return booleanOf
    case 'timestamp':
      return (text) => timestampOf(text, dateOrder)
  }
}

/** Most cells need no escapes, and for them this is several times as fast as JSON.stringify. */
function jsonString(text: string): string {
  return /^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text)
}

function wholeNumber(json: string | Problem): string | Problem {
  if (typeof json !== 'string') return json
  return Number.isInteger(Number(json)) ? json.replace(/\.0+$/, '') : { problem: 'is not an integer', isDoubt: false }
}

function booleanOf(text: string): string | Problem {
  if (/^(true|t|yes|y|1)$/i.test(text)) return 'true'
  return /^(false|f|no|n|0)$/i.test(text) ? 'false' : { problem: 'is neither true nor false', isDoubt: false }
}

function timestampOf(text: string, dateOrder: DateOrder | undefined): string | Problem {
  if (dateOrder === undefined && isDateInDoubt(text)) {
    return { problem: 'could have its day or its month first; add --date-order dmy or --date-order mdy', isDoubt: true }
  }
  try {
    return `"${normaliseTimestamp(text, { dateOrder })}"`
  } catch {
    const cause = /^\d{9,10}(\.\d+)?$/.test(text) ? 'looks like epoch seconds' : 'is not a timestamp'
    return { problem: `${cause}; write it like 2018-02-03T14:30:00Z, or as epoch milliseconds`, isDoubt: false }
  }
}
