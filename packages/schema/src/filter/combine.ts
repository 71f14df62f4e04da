import { FilterError } from '../base/errors.js'
import { isScalar, type Json } from '../base/json.js'
import type { Path } from '../event/path.js'
import { EVERYTHING, parseFilter, type Filter } from './filter.js'
import { spellPath } from './names.js'
import { print, printValue } from './print.js'

/** Matches all that `wanted` does and `known` does not. */
export function filterBeyond(wanted: Filter, known: Filter): Filter {
  const old = print(known.root)
  // An event of which `known` is unknown did not match it either.
  return parseOr(`(${print(wanted.root)}) AND ((${old}) IS NULL OR NOT (${old}))`, wanted)
}

/** Matches all that any of these does. */
export function filterOfAny(filters: readonly Filter[]): Filter {
  return parseOr(filters.map(({ root }) => print(root)).join(' OR '), EVERYTHING)
}

/** Matches the events that have one of these rows of values at the paths, or any mixture of the rows. */
export function filterOfRows(paths: readonly Path[], rows: readonly (readonly (Json | undefined)[])[]): Filter {
  const conditions = paths.flatMap((path, column) => {
    const values = [...new Set(rows.map((row) => row[column]))]
    return values.every(isScalar) ? `${spellPath(path)} IN (${values.map(printValue).join(', ')})` : []
  })
  return parseOr(conditions.join(' AND '), EVERYTHING)
}

/** What no peer would read, such as a filter past its limits, gives way to a wider one. */
function parseOr(text: string, wider: Filter): Filter {
  try {
    return parseFilter(text)
  } catch (error) {
    if (error instanceof FilterError) return wider
    throw error
  }
}
