import { isObject, type Json, type JsonObject } from '../base/json.js'

/** The way to a value inside an event: names for objects, and positions for arrays. */
export type Path = readonly [string, ...(string | number)[]]

export type Reader = (data: JsonObject) => Json | undefined

/** Reads only what the event itself holds: `constructor` and an array's `length` are not attributes. */
export function readPath(data: Json, path: readonly (string | number)[]): Json | undefined {
  let value: Json | undefined = data
  for (const step of path) {
    if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined
    else value = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined
  }
  return value
}

/** The top-level name that a plain property access reads as `readPath` would, if there is one. */
export function plainKeyOf(path: Path): string | undefined {
  return path.length === 1 && !(path[0] in Object.prototype) ? path[0] : undefined
}

export function readerOf(path: Path): Reader {
  const key = plainKeyOf(path)
  return key === undefined ? (data) => readPath(data, path) : (data) => data[key]
}
