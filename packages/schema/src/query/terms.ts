import type { JsonObject } from '../base/json.js'
import type { Attribute } from '../event/attribute.js'
import { readerOf, type Reader } from '../event/path.js'
import { textAt } from '../event/splice.js'
import { compileValue } from '../filter/compile.js'
import { Filter } from '../filter/filter.js'
import { referenceTo } from '../filter/names.js'
import { mapChildren, type Expression, type Reference } from '../filter/syntax.js'
import { bindFilter } from '../planning/bind.js'
import { schemaOf } from '../schema/define.js'
import type { Schema } from '../schema/schema.js'
import { sourcesIn, withoutAliases } from './plan.js'
import type { Row } from './row.js'
import { aggregateName, keyName, referencesIn, WINDOW_BOUNDS, type Query } from './syntax.js'
import { mayBeRounded, parsedOf, Written, type Value } from './value.js'

export type Term<From = Row> = (from: From) => Value
/** The schema of each of a query's domains, if it has one. */
export type Schemas = (domain: string) => Schema | undefined

/** One of the values that an expression reads from different places. */
interface Slot<From> {
  readonly read: Term<From>
  readonly declared: () => Attribute | undefined
}

const BOUNDS = schemaOf({
  name: 'query',
  attributes: Object.fromEntries(WINDOW_BOUNDS.map((name) => [name, { type: 'timestamp' }])),
})

/** Compiles a query's expressions, and keeps them bound to the schemas that stand. */
export class Terms {
  private readonly binders: (() => void)[] = []
  private readonly readExactly = new Map<string, Reader[]>()
  private schemas: (Schema | undefined)[]

  constructor(
    private readonly query: Query,
    private readonly schemaFor: Schemas,
  ) {
    this.schemas = query.sources.map(({ domain }) => schemaFor(domain))
  }

  /** `place` is where a row has the event, for an expression of one source. By default it is that source's own. */
  plain(node: Expression, place?: number): Term {
    const [source = 0, other] = sourcesIn(this.query, node)
    if (other !== undefined)
      return this.gathered(node, (each) => ({ read: this.plain(each), declared: () => this.declarationOf(each) }))
    const [bare, at] = [withoutAliases(node), place ?? source]
    const evaluate = bare.kind === 'attribute' ? readerOf(bare.path) : this.bound(bare, () => this.schemas[source])
    return (row) => evaluate((row[at] ?? row[0]).data)
  }

  /** As `plain`, but an attribute comes as it was written, if parsing may have cost it digits. */
  exact(node: Expression, place?: number): Term {
    const bare = withoutAliases(node)
    if (bare.kind !== 'attribute') return this.plain(node, place)
    const [source = 0] = sourcesIn(this.query, node)
    const [read, at] = [readerOf(bare.path), place ?? source]
    const domain = this.query.sources[source]?.domain ?? ''
    this.readExactly.set(domain, [...(this.readExactly.get(domain) ?? []), read])
    return (row) => {
      const { data, json } = row[at] ?? row[0]
      const value = read(data)
      return mayBeRounded(value) ? new Written(value, textAt(json, bare.path)) : value
    }
  }

  /** `values` reads each of the names that a group has. */
  ofGroup<Group>(node: Expression, values: ReadonlyMap<string, Term<Group>>): Term<Group> {
    const slotOf = ({ spelling }: Reference): Slot<Group> => ({
      read: values.get(spelling) ?? (() => null),
      declared: () => this.declarationInGroup(spelling),
    })
    return node.kind === 'attribute' ? slotOf(node).read : this.gathered(node, slotOf)
  }

  /** Whether `exact` will need the text of this event. */
  needsText(domain: string, data: JsonObject): boolean {
    for (const read of this.readExactly.get(domain) ?? []) if (mayBeRounded(read(data))) return true
    return false
  }

  followSchemas(): void {
    const schemas = this.query.sources.map(({ domain }) => this.schemaFor(domain))
    if (schemas.every((schema, at) => schema === this.schemas[at])) return
    this.schemas = schemas
    for (const bind of this.binders) bind()
  }

  /** Gathers what the expression reads into one flat event, with a schema to match, and evaluates it on that. */
  private gathered<From>(node: Expression, slotOf: (reference: Reference) => Slot<From>): Term<From> {
    const references = new Map(referencesIn(node).map((reference) => [reference.spelling, reference]))
    const slots = [...references.values()].map((each, at) => ({ ...slotOf(each), name: `value${at}` }))
    const names = new Map([...references.keys()].map((spelling, at) => [spelling, slots[at]?.name ?? '']))
    const flatten = (each: Expression): Expression =>
      each.kind === 'attribute' ? referenceTo([names.get(each.spelling) ?? '']) : mapChildren(each, flatten)
    const attributes = (): Attribute[] =>
      slots.flatMap(({ name, declared }) => {
        const attribute = declared()
        return attribute ? { ...attribute, name, spelling: name, path: [name], read: readerOf([name]) } : []
      })
    const evaluate = this.bound(flatten(node), () => ({ ...BOUNDS, attributes: attributes() }))
    const data: JsonObject = {}
    return (from) => {
      for (const { name, read } of slots) data[name] = parsedOf(read(from))
      return evaluate(data)
    }
  }

  private bound(node: Expression, schema: () => Schema | undefined): Reader {
    let evaluate: Reader
    const bind = (): void => void (evaluate = compileValue(bindFilter(new Filter(node), schema()).root))
    this.binders.push(bind)
    bind()
    return (data) => evaluate(data)
  }

  private declarationOf(node: Expression | undefined): Attribute | undefined {
    const bare = node && withoutAliases(node)
    if (node === undefined || bare?.kind !== 'attribute') return undefined
    const [source = 0] = sourcesIn(this.query, node)
    return this.schemas[source]?.attributes.find(({ spelling }) => spelling === bare.spelling)
  }

  /** A key, a least and a greatest value are of their attribute's type. */
  private declarationInGroup(name: string): Attribute | undefined {
    const { keys = [], aggregates = [] } = this.query.grouping ?? {}
    const extreme = aggregates.find((each, at) => aggregateName(at) === name && ['MIN', 'MAX'].includes(each.name))
    const source = extreme?.operand ?? keys.find((_, at) => keyName(at) === name)
    return BOUNDS.attributes.find((bound) => bound.name === name) ?? this.declarationOf(source)
  }
}
