import { parseTimestamp } from '@siftcast/schema'
import { type DateOrder, isDateInDoubt, yearFirst } from './dates.js'
import { messageOf } from './errors.js'
import type { NumberReader } from './numbers.js'

export const TYPE_NAMES = ['string', 'number', 'integer', 'boolean', 'timestamp', 'path'] as const

export type TypeName = (typeof TYPE_NAMES)[number]

/** Why a text is no value of a type, worded to follow the text. A doubt is one that a flag settles. */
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

export function converterFor(type: TypeName, { numbers, dateOrder }: Notation): Converter {
  switch (type) {
    case 'string':
    case 'path':
      return (text) => JSON.stringify(text)
    case 'number':
      return (text) => numbers.read(text)
    case 'integer':
      return (text) => wholeNumber(numbers.read(text))
    case 'boolean':
      return booleanOf
    case 'timestamp':
      return (text) => timestampOf(dateOrder === undefined ? text : yearFirst(text, dateOrder))
  }
}

function wholeNumber(json: string | Problem): string | Problem {
  if (typeof json !== 'string') return json
  return Number.isInteger(Number(json)) ? json.replace(/\.0+$/, '') : { problem: 'is not an integer', isDoubt: false }
}

function booleanOf(text: string): string | Problem {
  if (/^(true|t|yes|y|1)$/i.test(text)) return 'true'
  return /^(false|f|no|n|0)$/i.test(text) ? 'false' : { problem: 'is neither true nor false', isDoubt: false }
}

function timestampOf(text: string): string | Problem {
  if (isDateInDoubt(text)) {
    return { problem: 'could have its day or its month first; add --date-order dmy or --date-order mdy', isDoubt: true }
  }
  try {
    return JSON.stringify(parseTimestamp(text))
  } catch (error) {
    return { problem: `is not a timestamp (${messageOf(error)})`, isDoubt: false }
  }
}
