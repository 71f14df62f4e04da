import { describeValue, escapeUnit, excerpt } from '../base/display.js'
import { EventError } from '../base/errors.js'
import { isObject, type Json, type JsonObject } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { fitsBytes, utf8Length } from '../base/utf8.js'
import { spliceValue } from '../event/splice.js'
import type { Schema } from '../schema/schema.js'
import { validateAttribute } from './validate.js'

export interface AdmittedEvent {
  /** One line of well-formed text, to be signed. */
  readonly json: string
  /** What `json` parses to. It shares nothing with the input. */
  readonly data: JsonObject
}

/** Indented text may shrink to fit, but text this long is refused unread. */
const LONGEST_TEXT = 8 * LIMITS.eventBytes

/** Checks an event that is about to be published against the limits and the schema, and normalises its timestamps. */
export function admitEvent(input: string | object, schema: Schema | undefined, payloadBytes = 0): AdmittedEvent {
  const event =
    typeof input === 'string'
      ? admitText(input, schema)
      : (admitFlatObject(input, schema) ?? admitText(stringify(input), schema))
  if (!fitsBytes(event.json, LIMITS.eventBytes - payloadBytes)) throw tooLarge(utf8Length(event.json) + payloadBytes)
  return event
}

/** Reads an event from another peer; `undefined` unless it is one line that holds an object within the depth limit. */
export function parseEvent(json: string): JsonObject | undefined {
  if (hasLineBreak(json)) return undefined
  try {
    const data: unknown = JSON.parse(json)
    return isObject(data) && !isTooDeep(json, data) ? data : undefined
  } catch {
    return undefined
  }
}

/** Most events are flat, and a copy of one already is what parsing its text would give. */
function admitFlatObject(input: unknown, schema: Schema | undefined): AdmittedEvent | undefined {
  if (!isObject(input) || Object.getPrototypeOf(input) !== Object.prototype || 'toJSON' in input) return undefined
  const data = { ...input }
  for (const name in data) if (!survivesJson(data[name])) return undefined
  for (const attribute of schema?.attributes ?? []) {
    const normal = validateAttribute(attribute, data)
    if (normal !== undefined) data[attribute.path[0]] = normal
  }
  return { json: JSON.stringify(data), data }
}

function survivesJson(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0)
  return typeof value === 'string' || typeof value === 'boolean' || value === null
}

function admitText(written: string, schema: Schema | undefined): AdmittedEvent {
  if (written.length > LONGEST_TEXT) throw tooLarge(utf8Length(written))
  let json = written.trim()
  const data = parseObject(json)
  if (isTooDeep(json, data)) throw tooDeep()
  // In valid JSON, line breaks stand only between tokens, and lone surrogates only inside strings.
  if (hasLineBreak(json)) json = json.replace(/[\r\n][ \t\r\n]*/g, '')
  if (!json.isWellFormed()) json = json.replace(/\p{Cs}/gu, escapeUnit)
  let isStale = false
  for (const attribute of schema?.attributes ?? []) {
    const normal = validateAttribute(attribute, data)
    if (normal === undefined) continue
    json = spliceValue(json, attribute.path, typeof normal === 'string' ? `"${normal}"` : JSON.stringify(normal))
    if (attribute.path.length === 1) data[attribute.path[0]] = normal
    else isStale = true
  }
  return { json, data: isStale ? parseObject(json) : data }
}

function parseObject(json: string): JsonObject {
  let data: unknown
  try {
    data = JSON.parse(json)
  } catch (error) {
    throw new EventError(`the event is not valid JSON (${reasonOf(error)}): write an object such as {"a":1}`)
  }
  if (isObject(data)) return data
  throw notAnObject(data)
}

function stringify(input: object): string {
  // These would turn into {} or a list of positions, with no sign of the loss.
  if (input instanceof Map || input instanceof Set || input instanceof ArrayBuffer || ArrayBuffer.isView(input)) {
    throw new EventError(`an event must be a JSON object, not a ${input.constructor.name}; bytes go in the payload`)
  }
  let json: unknown
  try {
    json = JSON.stringify(input)
  } catch (error) {
    if (error instanceof RangeError && /stack/i.test(error.message)) throw tooDeep()
    throw new EventError(`the event cannot be written as JSON (${reasonOf(error)})`)
  }
  if (typeof json === 'string') return json
  throw notAnObject(input)
}

export function hasLineBreak(json: string): boolean {
  return json.includes('\n') || json.includes('\r')
}

function isTooDeep(json: string, data: JsonObject): boolean {
  return json.length > 2 * LIMITS.eventDepth && nestsBeyond(data, LIMITS.eventDepth)
}

function nestsBeyond(container: Json | undefined, levels: number): boolean {
  if (typeof container !== 'object' || container === null) return false
  if (levels === 0) return true
  if (Array.isArray(container)) return container.some((value) => nestsBeyond(value, levels - 1))
  // Unlike `Object.values`, this makes no list for each event.
  for (const name in container) if (nestsBeyond(container[name], levels - 1)) return true
  return false
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? excerpt(error.message.split('\n', 1).join('')) : describeValue(error)
}

function notAnObject(value: unknown): EventError {
  return new EventError(`an event must be a JSON object such as {"a":1}, not ${describeValue(value)}`)
}

function tooLarge(bytes: number): EventError {
  return new EventError(`the event is ${bytes} bytes, over the event size limit of 1 MiB (eventBytes): split it up`)
}

function tooDeep(): EventError {
  return new EventError(`the event passes the depth limit of ${LIMITS.eventDepth} levels (eventDepth): flatten it`)
}
