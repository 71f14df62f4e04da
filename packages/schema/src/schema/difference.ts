import { excerpt, printable } from '../base/display.js'
import { isObject, type Json } from '../base/json.js'
import { readPath } from '../event/path.js'
import { definitionOf, type Schema } from './schema.js'

const SHOWN_DIFFERENCES = 5

interface Difference {
  key: string
  from: string
  to: string
}

/** One line on how `a` and `b` differ, such as `attributes.mag.max: 10 vs 9`. Empty if they mean the same. */
export function schemaDifference(a: Schema, b: Schema): string {
  return firstFew(
    differences(definitionOf(a), definitionOf(b), []).map(({ key, from, to }) => `${key}: ${from} vs ${to}`),
  )
}

/** A line for each key that `next` changes, such as `attributes.mag.max: 10 -> 9`. */
export function schemaChanges(standing: Schema, next: Schema): string[] {
  const found = differences(definitionOf(standing), definitionOf(next), [])
  return found.map(({ key, from, to }) => printable(`${key}: ${from} -> ${to}`))
}

/** One line with the first of these, and the number of the rest. */
export function firstFew(items: readonly string[]): string {
  const more = items.length > SHOWN_DIFFERENCES ? [`and ${items.length - SHOWN_DIFFERENCES} more`] : []
  return printable([...items.slice(0, SHOWN_DIFFERENCES), ...more].join('; '))
}

function differences(a: Json | undefined, b: Json | undefined, place: readonly string[]): Difference[] {
  if (isObject(a) && isObject(b)) {
    const keys = new Set([...Object.keys(a), ...Object.keys(b)])
    return [...keys].flatMap((key) => differences(readPath(a, [key]), readPath(b, [key]), [...place, excerpt(key)]))
  }
  const [first, second] = [spell(a), spell(b)]
  if (first === second) return []
  // Long lists that start alike are shown from where they part.
  let shared = 0
  while (first[shared] === second[shared]) shared++
  const show = (text: string): string => excerpt(shared > 40 ? `…${text.slice(shared - 20)}` : text)
  return [{ key: place.join('.'), from: show(first), to: show(second) }]
}

function spell(value: Json | undefined): string {
  return value === undefined ? 'none' : JSON.stringify(value)
}
