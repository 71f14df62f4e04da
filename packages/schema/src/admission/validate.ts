import { describeValue, excerpt } from '../base/display.js'
import { EventError } from '../base/errors.js'
import type { Json, JsonObject, Scalar } from '../base/json.js'
import type { Attribute, ScalarType } from '../event/attribute.js'
import { normaliseTimestamp } from '../event/timestamp.js'

/** As seconds, these are the years 2001 to 2049. As milliseconds, they are two weeks of January 1970. */
const LIKELY_SECONDS = { from: 1e9, below: 2.5e9 }

/** Checks one attribute of an event. Returns the normal form of its timestamps, if the event spells them otherwise. */
export function validateAttribute(attribute: Attribute, data: JsonObject): Json | undefined {
  const value = attribute.read(data)
  if (value === undefined || value === null) {
    if (attribute.required) throw refusal(attribute, `is required, but is ${value === null ? 'null' : 'missing'}`)
    return undefined
  }
  const { type } = attribute
  const checked = type === 'array' ? checkArray(attribute, value) : checkValue(attribute, type, value)
  return checked === value ? undefined : checked
}

function checkArray(attribute: Attribute, value: Json): Json {
  if (!Array.isArray(value)) throw refusal(attribute, `must be an array, but is ${describeValue(value)}`)
  const { of } = attribute
  if (of === undefined) return value
  const checked = value.map((element, position) => checkValue(attribute, of, element, position))
  return checked.every((element, position) => element === value[position]) ? value : checked
}

/** `position` is that of an array's element. */
function checkValue(attribute: Attribute, type: ScalarType, value: Json, position?: number): Scalar {
  const checked = type === 'timestamp' ? checkTimestamp(attribute, value, position) : value
  if (!isOfType(checked, type)) {
    const rule = `must be ${type === 'integer' ? 'an' : 'a'} ${type}, but is ${describeValue(value)}`
    throw refusal(attribute, rule, position)
  }
  const { min, max, enum: allowed } = attribute
  if (min !== undefined && checked < min)
    throw refusal(attribute, `is ${describeValue(value)}, below its min of ${min}`, position)
  if (max !== undefined && checked > max)
    throw refusal(attribute, `is ${describeValue(value)}, above its max of ${max}`, position)
  if (allowed && !allowed.has(checked)) {
    const listed = excerpt([...allowed].join(', '))
    throw refusal(attribute, `is ${describeValue(value)}, which is not in its enum: ${listed}`, position)
  }
  return checked
}

function isOfType(value: Json, type: ScalarType): value is Scalar {
  switch (type) {
    case 'string':
    case 'path':
    case 'timestamp':
      return typeof value === 'string'
    case 'number':
      return Number.isFinite(value)
    case 'integer':
      return Number.isInteger(value)
    case 'boolean':
      return typeof value === 'boolean'
  }
}

function checkTimestamp(attribute: Attribute, value: Json, position: number | undefined): Json {
  if (typeof value !== 'string' && typeof value !== 'number') return value
  if (typeof value === 'number' && value >= LIKELY_SECONDS.from && value < LIKELY_SECONDS.below) {
    const remedy = 'write it as epoch milliseconds, or like 2018-02-03T14:30:00Z'
    throw refusal(attribute, `is ${value}, which looks like epoch seconds: ${remedy}`, position)
  }
  try {
    return normaliseTimestamp(value)
  } catch (error) {
    if (!(error instanceof EventError)) throw error
    throw refusal(attribute, `must be a timestamp, but ${error.message}`, position)
  }
}

function refusal({ name }: Attribute, rule: string, position?: number): EventError {
  return new EventError(`attribute ${describeValue(position === undefined ? name : `${name}[${position}]`)} ${rule}`)
}
