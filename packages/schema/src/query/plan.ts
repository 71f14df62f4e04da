import { parseFilter, type Filter } from '../filter/filter.js'
import { referenceTo } from '../filter/names.js'
import { print } from '../filter/print.js'
import { junction, mapChildren, type Expression } from '../filter/syntax.js'
import { hasEvent, referencesIn, valuesOf, type Link, type Query } from './syntax.js'

export interface JoinPlan extends Omit<Link, 'on'> {
  /** Each is of the sources before, and of this one. They are looked up, not tested. */
  readonly equalities: readonly (readonly [Expression, Expression])[]
  readonly condition: Expression | undefined
  /** How long its source's events wait for rows, if they have to. */
  readonly keepsEventsMs: number | undefined
  /** For each source up to its own, the attributes that are read after the look-up. */
  readonly names: readonly (readonly string[])[]
}

/** Where each of a query's conditions is tested. */
export interface QueryPlan {
  /** For each source, the conditions on its event alone. */
  readonly filters: readonly Expression[]
  /** For each source after the first. */
  readonly joins: readonly JoinPlan[]
  /** The longest that a row is held back after its latest event. */
  readonly delayMs: number
}

export function planQuery(query: Query): QueryPlan {
  const { sources, where } = query
  const parts = sources.map(() => ({ alone: new Array<Expression>(), joint: new Array<Expression>() }))
  const place = (condition: Expression, source: number): void => {
    const isAlone = sourcesIn(query, condition).every((other) => other === source)
    parts[source]?.[isAlone ? 'alone' : 'joint'].push(condition)
  }
  for (const [at, source] of sources.entries()) {
    for (const condition of conjunctsOf(source.link?.on ?? where)) {
      // The ON of NOT FOLLOWED BY only says which events count against a row, so none of it may drop that row earlier.
      place(condition, hasEvent(source) ? Math.max(0, ...sourcesIn(query, condition)) : at)
    }
  }
  const links: Omit<JoinPlan, 'names'>[] = []
  let delayMs = 0
  /** How long after its last event a row may reach the next link. Undefined if it does so with that very event. */
  let lagMs: number | undefined
  for (const [at, { link }] of sources.entries()) {
    if (link === undefined) continue
    const { kind, withinMs } = link
    if (kind === 'JOIN') lagMs = (lagMs ?? 0) + withinMs
    links.push({ kind, withinMs, keepsEventsMs: lagMs, ...splitEqualities(query, parts[at]?.joint ?? [], at) })
    if (kind !== 'NOT FOLLOWED BY') continue
    lagMs = Math.max(lagMs ?? 0, withinMs)
    delayMs = Math.max(delayMs, withinMs)
  }
  const joins = links.map((link, at) => {
    const tested = links.slice(at).flatMap(({ condition }) => condition ?? [])
    const keys = links.slice(at + 1).flatMap(({ equalities }) => equalities.flat())
    const read = [...valuesOf(query), ...tested, ...keys].flatMap(referencesIn)
    const namesOf = (alias: string): string[] => read.flatMap(({ path }) => (path[0] === alias ? String(path[1]) : []))
    return { ...link, names: sources.slice(0, at + 2).map(({ alias }) => [...new Set(namesOf(alias))]) }
  })
  return { filters: parts.map(({ alone }) => junction('and', alone)), joins, delayMs }
}

/** What a query subscribes to in a domain: the events that any of its sources there could use. */
export function filterForDomain(query: Query, domain: string): Filter {
  const filters = planQuery(query).filters.filter((_, at) => query.sources[at]?.domain === domain)
  const distinct = new Map(filters.map(withoutAliases).map((filter) => [print(filter), filter]))
  // Read again, so that it is held to the limits of a filter.
  return parseFilter(distinct.has('TRUE') ? '' : print(junction('or', [...distinct.values()])))
}

/** An expression of one source, as a filter would have it. */
export function withoutAliases(node: Expression): Expression {
  if (node.kind !== 'attribute') return mapChildren(node, withoutAliases)
  const [, name, ...rest] = node.path
  return referenceTo([String(name), ...rest])
}

/** The places of the sources that an expression reads. */
export function sourcesIn({ sources }: Query, node: Expression): number[] {
  const aliases = new Set(referencesIn(node).map(({ path }) => path[0]))
  return sources.flatMap(({ alias }, at) => (aliases.has(alias) ? at : []))
}

function conjunctsOf(node: Expression): readonly Expression[] {
  return node.kind === 'and' ? node.operands : node.kind === 'literal' && node.value === true ? [] : [node]
}

function splitEqualities(
  query: Query,
  conditions: readonly Expression[],
  source: number,
): Pick<JoinPlan, 'equalities' | 'condition'> {
  const isOwn = (node: Expression): boolean => sourcesIn(query, node)[0] === source
  const isEarlier = (node: Expression): boolean => !sourcesIn(query, node).includes(source)
  const equalities: [Expression, Expression][] = []
  const rest: Expression[] = []
  for (const node of conditions) {
    const isEquality = node.kind === 'compare' && node.operator === '='
    if (isEquality && isEarlier(node.left) && isOwn(node.right)) equalities.push([node.left, node.right])
    else if (isEquality && isEarlier(node.right) && isOwn(node.left)) equalities.push([node.right, node.left])
    else rest.push(node)
  }
  return { equalities, condition: rest.length === 0 ? undefined : junction('and', rest) }
}
