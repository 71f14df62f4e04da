import { describeValue, excerpt } from '../base/display.js'
import { EventError } from '../base/errors.js'
import type { Json, JsonObject, Scalar } from '../base/json.js'
import type { Attribute } from '../event/attribute.js'
import { normaliseTimestamp } from '../event/timestamp.js'

/** As seconds, these are the years 2001 to 2049. As milliseconds, they are two weeks of January 1970. */
const LIKELY_SECONDS = { from: 1e9, below: 2.5e9 }

/** Checks one attribute of an event. Returns a timestamp's normal form, if the event spells it otherwise. */
export function validateAttribute(attribute: Attribute, data: JsonObject): string | undefined {
  const value = attribute.read(data)
  if (value === undefined || value === null) {
    if (attribute.required) throw refusal(attribute, `is required, but is ${value === null ? 'null' : 'missing'}`)
    return undefined
  }
  const checked = checkType(attribute, value)
  const { min, max, enum: allowed } = attribute
  if (min !== undefined && checked < min)
    throw refusal(attribute, `is ${describeValue(value)}, below its min of ${min}`)
  if (max !== undefined && checked > max)
    throw refusal(attribute, `is ${describeValue(value)}, above its max of ${max}`)
  if (allowed && !allowed.has(checked)) {
    const listed = excerpt([...allowed].join(', '))
    throw refusal(attribute, `is ${describeValue(value)}, which is not in its enum: ${listed}`)
  }
  return checked !== value && typeof checked === 'string' ? checked : undefined
}

function checkType(attribute: Attribute, value: Json): Scalar {
  switch (attribute.type) {
    case 'string':
    case 'path':
      if (typeof value === 'string') return value
      break
    case 'number':
      if (typeof value === 'number' && Number.isFinite(value)) return value
      break
    case 'integer':
      if (typeof value === 'number' && Number.isInteger(value)) return value
      break
    case 'boolean':
      if (typeof value === 'boolean') return value
      break
    case 'timestamp':
      if (typeof value === 'string' || typeof value === 'number') return checkTimestamp(attribute, value)
  }
  const article = attribute.type === 'integer' ? 'an' : 'a'
  throw refusal(attribute, `must be ${article} ${attribute.type}, but is ${describeValue(value)}`)
}

function checkTimestamp(attribute: Attribute, value: string | number): string {
  if (typeof value === 'number' && value >= LIKELY_SECONDS.from && value < LIKELY_SECONDS.below) {
    const remedy = 'write it as epoch milliseconds, or like 2018-02-03T14:30:00Z'
    throw refusal(attribute, `is ${value}, which looks like epoch seconds: ${remedy}`)
  }
  try {
    return normaliseTimestamp(value)
  } catch (error) {
    throw error instanceof EventError ? refusal(attribute, `must be a timestamp, but ${error.message}`) : error
  }
}

function refusal({ name }: Attribute, rule: string): EventError {
  return new EventError(`attribute ${describeValue(name)} ${rule}`)
}
