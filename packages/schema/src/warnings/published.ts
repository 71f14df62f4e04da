import { describeValue, excerpt, printable } from '../base/display.js'
import { isObject, type JsonObject } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { readPath, type Path } from '../event/path.js'
import { nameOfPath, pathOfName, spellPath } from '../filter/names.js'
import type { Schema } from '../schema/schema.js'

/** Built-in objects whose contents JSON drops, or spells as an object of positions. */
const OPAQUE = [Map, Set, RegExp, Error, ArrayBuffer]
const MAX_LOST = 10

/** For a name such as `pos.lat`, which a filter reads as a path. A schema that declares the name says that it is meant. */
export function dottedNameWarning(data: JsonObject, schema: Schema | undefined): string | undefined {
  for (const name of Object.keys(data)) {
    const path = name.includes('.') || name.includes('[') ? pathOfName(name) : []
    if (path.length < 2 || readPath(data, path) !== undefined) continue
    const flat = spellPath([name])
    if (schema?.attributes.some(({ spelling }) => spelling === flat)) continue
    const nested = path.reduceRight<string>(
      (inner, step) => (typeof step === 'number' ? `[${inner}]` : `{${JSON.stringify(step)}:${inner}}`),
      '…',
    )
    const cause = `${excerpt(name)} is published as one name, which a filter must write as ${excerpt(flat)}, in double quotes`
    return printable(`${cause}; for the filter ${excerpt(name)}, publish ${excerpt(nested)}`)
  }
  return undefined
}

/** Whether an object that was written as this JSON may have lost a value. It spares most events the search. */
export function mayHaveLostValues(json: string): boolean {
  return /null|\{\}|\{"0":/.test(json)
}

/** The values of an object that JSON cannot hold: a warning for each attribute, by its name. */
export function lostValues(input: object): Map<string, string> {
  const lost = new Map<string, string>()
  const visit = (value: unknown, path: Path): void => {
    const loss = lossOf(value, typeof path.at(-1) === 'number')
    if (loss !== undefined) {
      const name = nameOfPath(path)
      // The positions of an array are one attribute.
      const attribute = name.replace(/\[\d+\]/g, '[]')
      if (!lost.has(attribute)) lost.set(attribute, printable(`attribute ${describeValue(name)} is ${loss}`))
    } else if (isWrittenAsItIs(value) && path.length < LIMITS.eventDepth) {
      for (const [step, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
        if (lost.size < MAX_LOST && typeof member !== 'string' && !Number.isFinite(member))
          visit(member, [...path, step])
    }
  }
  if (isWrittenAsItIs(input))
    for (const [name, value] of Object.entries(input)) if (lost.size < MAX_LOST) visit(value, [name])
  return lost
}

function isWrittenAsItIs(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !('toJSON' in value)
}

function lossOf(value: unknown, isElement: boolean): string | undefined {
  const asNull = 'which JSON writes as null; leave it out, or give it a value'
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : `${value}, ${asNull}`
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? `an invalid date, ${asNull}` : undefined
  if (isElement && (value === undefined || typeof value === 'function' || typeof value === 'symbol'))
    return `${value === undefined ? 'undefined' : describeValue(value)}, ${asNull}`
  if (!isObject(value) || !isWrittenAsItIs(value)) return undefined
  if (!ArrayBuffer.isView(value) && !OPAQUE.some((type) => value instanceof type)) return undefined
  return `of the class ${value.constructor.name}, which JSON does not keep; give an array, a plain object or text`
}
