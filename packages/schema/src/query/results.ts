import type { Groups } from './groups.js'
import type { Row } from './row.js'
import { aggregateName, hasEvent, keyName, WINDOW_BOUNDS, type Column, type Grouping, type Query } from './syntax.js'
import type { Terms } from './terms.js'
import { jsonOf, Written, type Value } from './value.js'
import type { OpenWindow } from './windows.js'

// Results are written as text, since only that keeps every digit and takes any name.

/** Writes the result of a row. `*` is the event itself or, if there are several, each under its alias. */
export function rowWriter({ columns, sources }: Query, terms: Terms): (row: Row) => string {
  if (columns !== undefined) return objectWriter(columns.map(({ name, value }) => ({ name, read: terms.exact(value) })))
  const members = sources.flatMap((source, at) => {
    const read = (row: Row): Value => row[at] && new Written(row[at].data, row[at].json)
    return hasEvent(source) ? { name: source.alias, read } : []
  })
  return members.length === 1 ? ([event]) => event.json : objectWriter(members)
}

/** Writes the results of a window's groups that pass HAVING. */
export function windowWriter(
  columns: readonly Column[],
  { keys, aggregates, window, having }: Grouping,
  terms: Terms,
): (window: OpenWindow) => Iterable<string> {
  let groups: Groups
  let bounds: Written[] = []
  const slots = new Map<string, (group: number) => Value>([
    ...WINDOW_BOUNDS.map((name, at) => [name, () => bounds[at]] as const),
    ...keys.map((_, at) => [keyName(at), (group: number) => groups.keyOf(group, at)] as const),
    ...aggregates.map((_, at) => [aggregateName(at), (group: number) => groups.aggregateOf(group, at)] as const),
  ])
  const passes = terms.ofGroup(having, slots)
  const write = objectWriter(columns.map(({ name, value }) => ({ name, read: terms.ofGroup(value, slots) })))
  return function* (closed) {
    groups = closed.groups
    if (window !== undefined) bounds = [closed.startMs, closed.endMs].map(dateOf)
    for (const group of groups.inOrder()) if (passes(group) === true) yield write(group)
  }
}

function dateOf(timeMs: number): Written {
  const date = new Date(timeMs).toISOString()
  return new Written(date, `"${date}"`)
}

function objectWriter<From>(members: readonly { name: string; read: (from: From) => Value }[]): (from: From) => string {
  const parts = members.map(({ name, read }, at) => ({ label: `${at ? ',' : '{'}${JSON.stringify(name)}:`, read }))
  return (from) => {
    let json = ''
    for (const { label, read } of parts) json += label + jsonOf(read(from))
    return `${json}}`
  }
}
