import { describeValue, excerpt } from '../base/display.js'
import type { FilterError } from '../base/errors.js'
import { quoteName, referenceTo, spellPath } from '../filter/names.js'
import { print } from '../filter/print.js'
import { literal, mapChildren, someNode, type Expression, type Reference } from '../filter/syntax.js'
import { syntaxError } from '../filter/tokens.js'
import { aggregateName, hasEvent, keyName, WINDOW_BOUNDS } from './syntax.js'
import type { Aggregate, Column, Grouping, Query, Source, Window } from './syntax.js'

export interface DraftColumn {
  readonly value: Expression
  readonly written: string
  /** The name after AS. */
  readonly given: string | undefined
}

/** A query as it was written, with its names yet to be understood. */
export interface Draft {
  readonly text: string
  /** Where each name, aggregate, column and linked source stands in the text. */
  readonly offsets: ReadonlyMap<object, number>
  readonly aggregates: ReadonlyMap<Expression, Aggregate>
  readonly starOffset: number
  readonly columns: readonly DraftColumn[] | undefined
  readonly sources: readonly Source[]
  readonly where: Expression
  readonly window: Window | undefined
  readonly keys: readonly Expression[]
  readonly having: Expression | undefined
}

/** Finds what each name stands for. Throws a `FilterError` at one that cannot stand where it does. */
export function resolve(draft: Draft): Query {
  return new Resolver(draft).query()
}

class Resolver {
  /** The sources that all but an ON can read. */
  private readonly visible: readonly Source[]
  private readonly columnTexts: ReadonlySet<string>
  private keys: readonly Expression[] = []
  private readonly aggregates = new Map<string, Aggregate>()

  constructor(private readonly draft: Draft) {
    this.visible = draft.sources.filter(hasEvent)
    this.columnTexts = new Set(draft.columns?.map(({ value }) => print(value)))
  }

  query(): Query {
    const { draft } = this
    const sources = draft.sources.map((source, at) => this.source(source, draft.sources.slice(0, at)))
    const where = this.ofRow(draft.where)
    if (draft.window || draft.having || draft.keys.length > 0 || draft.aggregates.size > 0)
      return { sources, where, ...this.grouped() }
    return { sources, where, columns: draft.columns && this.named((value) => this.ofRow(value)), grouping: undefined }
  }

  private source(source: Source, earlier: readonly Source[]): Source {
    const { alias, link } = source
    if (earlier.some((other) => other.alias === alias))
      throw this.fault(source, `two events are called ${excerpt(quoteName(alias))}; give each its own alias`)
    return { ...source, link: link && { ...link, on: this.ofRow(link.on, [...earlier.filter(hasEvent), source]) } }
  }

  private grouped(): { columns: Column[]; grouping: Grouping } {
    const { text, starOffset, columns: written, window, having = literal(true) } = this.draft
    if (written === undefined)
      throw syntaxError(text, starOffset, 'a group has no *; select what it is grouped by, and aggregates', 'query')
    const keys = this.draft.keys.map((key) => this.withColumns(key)).filter((key) => !this.isWindowBound(key))
    this.keys = keys.map((key) => this.ofRow(key))
    const columns = this.named((value) => this.ofGroup(value))
    const test = this.ofGroup(this.withColumns(having))
    return { columns, grouping: { window, keys: this.keys, aggregates: [...this.aggregates.values()], having: test } }
  }

  /** In GROUP BY and HAVING, a name that AS gave stands for its column. */
  private withColumns(node: Expression): Expression {
    if (node.kind !== 'attribute')
      return this.repeatsColumn(node) ? node : mapChildren(node, (child) => this.withColumns(child))
    if (node.path.length > 1 || this.draft.aggregates.has(node)) return node
    return this.draft.columns?.find(({ given }) => given === node.path[0])?.value ?? node
  }

  /** After `FLOOR(x) AS x`, a second `FLOOR(x)` means that column, as in SQL, and not the floor of it. */
  private repeatsColumn(node: Expression): boolean {
    return !someNode(node, (each) => this.draft.aggregates.has(each)) && this.columnTexts.has(print(node))
  }

  private ofRow(node: Expression, visible = this.visible): Expression {
    if (node.kind !== 'attribute') return mapChildren(node, (child) => this.ofRow(child, visible))
    if (!this.draft.aggregates.has(node)) return this.qualified(node, visible)
    throw this.fault(node, 'an aggregate can stand only in SELECT and HAVING, and not inside another')
  }

  private qualified(node: Reference, visible: readonly Source[]): Reference {
    const [first, second] = node.path
    const named = typeof second === 'string' ? this.draft.sources.find(({ alias }) => alias === first) : undefined
    const [only, other] = visible
    if (named === undefined && only !== undefined && other === undefined) return referenceTo([only.alias, ...node.path])
    if (named !== undefined && visible.includes(named)) return referenceTo(node.path)
    const name = excerpt(quoteName(first))
    if (named !== undefined && !hasEvent(named))
      throw this.fault(node, `${name} is the event that must not come, so it can be read only in its own ON`)
    if (named !== undefined) throw this.fault(node, `${name} is named only later; move this condition to WHERE`)
    const isAlias = visible.some(({ alias }) => alias === first)
    if (isAlias) throw this.fault(node, `${name} is a whole event; name one of its attributes, as in ${name}.id`)
    const choices = visible.slice(0, 2).map(({ alias }) => excerpt(spellPath([alias, ...node.path])))
    throw this.fault(node, `say which event this is of, as in ${choices.join(' or ')}`)
  }

  private ofGroup(node: Expression): Expression {
    const aggregate = this.draft.aggregates.get(node)
    if (aggregate !== undefined) return this.referenceToAggregate(aggregate)
    if (this.isWindowBound(node)) return node
    if (!someNode(node, (each) => this.draft.aggregates.has(each) || this.isWindowBound(each))) {
      const text = print(this.ofRow(node))
      const at = this.keys.findIndex((key) => print(key) === text)
      if (at >= 0) return referenceTo([keyName(at)])
    }
    if (node.kind !== 'attribute') return mapChildren(node, (child) => this.ofGroup(child))
    const name = excerpt(node.spelling)
    if (WINDOW_BOUNDS.some((bound) => bound === name))
      throw this.fault(node, `${name} needs a WINDOW, such as WINDOW 1h`)
    throw this.fault(node, `${name} may differ within a group; add it to GROUP BY, or use an aggregate such as MAX`)
  }

  private referenceToAggregate({ name, operand: written }: Aggregate): Reference {
    const operand = written && this.ofRow(written)
    const text = `${name} ${operand ? print(operand) : '*'}`
    this.aggregates.set(text, { name, operand })
    return referenceTo([aggregateName([...this.aggregates.keys()].indexOf(text))])
  }

  private isWindowBound(node: Expression): boolean {
    const isBound = node.kind === 'attribute' && WINDOW_BOUNDS.some((bound) => bound === node.spelling)
    return isBound && this.draft.window !== undefined
  }

  /** With no AS, an attribute gives its last name, unless another column has that. All else is named as it was written. */
  private named(valueOf: (node: Expression) => Expression): Column[] {
    const { columns = [], aggregates } = this.draft
    const shortNames = columns.map(({ value, given, written }) => {
      const last = value.kind === 'attribute' && !aggregates.has(value) ? value.path.at(-1) : undefined
      return given ?? (typeof last === 'string' ? last : written)
    })
    const taken = new Set<string>()
    return columns.map((column, at) => {
      const short = shortNames[at] ?? ''
      const name =
        column.given ?? (shortNames.indexOf(short) === shortNames.lastIndexOf(short) ? short : column.written)
      if (taken.has(name)) throw this.fault(column, `two columns are called ${describeValue(name)}; rename one with AS`)
      taken.add(name)
      return { name, value: valueOf(column.value) }
    })
  }

  private fault(node: object, problem: string): FilterError {
    return syntaxError(this.draft.text, this.draft.offsets.get(node) ?? 0, problem, 'query')
  }
}
