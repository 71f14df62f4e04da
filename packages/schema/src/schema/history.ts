import { SchemaError } from '../base/errors.js'
import { isObject, type JsonObject } from '../base/json.js'
import { formatBytes, formatDuration, parseBytes, parseDuration } from '../base/quantity.js'
import { readAttributeName } from './attribute-definition.js'
import { Field } from './field.js'

export interface History {
  readonly ageMs: number | undefined
  readonly bytes: number | undefined
  readonly latestBy: readonly string[]
}

const MAX_LATEST_BY = 8

export function readHistory(field: Field): History | undefined {
  if (field.value === false || field.value === 'none') return undefined
  if (typeof field.value === 'string') return { ageMs: readAge(field), bytes: undefined, latestBy: [] }
  if (!isObject(field.value)) throw field.expected('limits such as { age: 24h, bytes: 256MiB }')
  field.allowKeys(['age', 'bytes', 'latestBy'], { ttl: 'age', maxage: 'age', size: 'bytes', key: 'latestBy' })
  const latestBy = [...new Set(field.get('latestBy').oneOrMore().map(readAttributeName))].sort()
  if (latestBy.length > MAX_LATEST_BY) throw field.get('latestBy').refusal(`name at most ${MAX_LATEST_BY} attributes`)
  return { ageMs: field.get('age').optional(readAge), bytes: field.get('bytes').optional(readSize), latestBy }
}

function readAge(field: Field): number {
  const { value } = field
  if (typeof value !== 'string') throw field.expected('a duration with its unit, such as 24h')
  return positive(field, () => parseDuration(value))
}

function readSize(field: Field): number {
  const text = typeof field.value === 'number' ? String(field.value) : field.text('a size such as 256MiB')
  return positive(field, () => parseBytes(text))
}

function positive(field: Field, parse: () => number): number {
  const amount = field.parsed(parse)
  if (amount === 0) throw field.refusal('0 would keep nothing; for no history, leave history out')
  return amount
}

export function definitionOfHistory({ ageMs, bytes, latestBy }: History): JsonObject {
  return {
    ...(ageMs !== undefined && { age: formatDuration(ageMs) }),
    ...(bytes !== undefined && { bytes: formatBytes(bytes) }),
    ...(latestBy.length > 0 && { latestBy: [...latestBy] }),
  }
}

/** As it stands in a canonical schema. */
export function historyText(history: History): string {
  return JSON.stringify(definitionOfHistory(history))
}

/** `undefined` if the text is malformed. */
export function readHistoryText(text: string): History | undefined {
  try {
    return readHistory(new Field(JSON.parse(text)))
  } catch (error) {
    if (error instanceof SchemaError || error instanceof SyntaxError) return undefined
    throw error
  }
}
