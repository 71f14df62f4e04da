import { childrenOf, type Expression, type Reference } from '../filter/syntax.js'

export const AGGREGATES = ['COUNT', 'SUM', 'AVG', 'MIN', 'MAX'] as const

export interface Aggregate {
  readonly name: (typeof AGGREGATES)[number]
  /** `COUNT(*)` has none. */
  readonly operand: Expression | undefined
}

/** How a source's events meet those of the sources before it. */
export interface Link {
  readonly kind: 'JOIN' | 'FOLLOWED BY' | 'NOT FOLLOWED BY'
  readonly on: Expression
  readonly withinMs: number
}

/** One mention of a domain. Only the first has no link. */
export interface Source {
  readonly domain: string
  readonly alias: string
  readonly link: Link | undefined
}

export interface Column {
  readonly name: string
  readonly value: Expression
}

export interface Window {
  readonly sizeMs: number
  readonly stepMs: number
}

/** Columns and HAVING read a group, which is an object with the names that `keyName` and `aggregateName` give. */
export interface Grouping {
  readonly window: Window | undefined
  readonly keys: readonly Expression[]
  readonly aggregates: readonly Aggregate[]
  readonly having: Expression
}

/** A checked query. The path of each attribute of an event starts with the alias of its source. */
export interface Query {
  /** Undefined for `*`. */
  readonly columns: readonly Column[] | undefined
  readonly sources: readonly Source[]
  readonly where: Expression
  readonly grouping: Grouping | undefined
}

export const WINDOW_BOUNDS = ['window_start', 'window_end'] as const
export const keyName = (at: number): string => `key${at}`
export const aggregateName = (at: number): string => `aggregate${at}`

export function hasEvent({ link }: Source): boolean {
  return link?.kind !== 'NOT FOLLOWED BY'
}

export function referencesIn(node: Expression): Reference[] {
  return node.kind === 'attribute' ? [node] : childrenOf(node).flatMap(referencesIn)
}

/** The expressions that read events for the results, beside the conditions. */
export function valuesOf({ columns = [], grouping }: Query): Expression[] {
  if (grouping === undefined) return columns.map(({ value }) => value)
  return [...grouping.keys, ...grouping.aggregates.flatMap(({ operand }) => operand ?? [])]
}

export function domainsOf({ sources }: Query): string[] {
  return [...new Set(sources.map(({ domain }) => domain))]
}

/** Whether its results depend on when events happened. */
export function usesTime({ sources, grouping }: Query): boolean {
  return sources.length > 1 || grouping?.window !== undefined
}
