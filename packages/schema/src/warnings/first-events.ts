import { describeValue, printable } from '../base/display.js'
import { isObject, type Json, type JsonObject, type Scalar } from '../base/json.js'
import { closestName } from '../base/spelling.js'
import type { AttributeType } from '../event/attribute.js'
import { readPath } from '../event/path.js'
import { parseTimestamp } from '../event/timestamp.js'
import type { Filter } from '../filter/filter.js'
import { nameOfPath, spellPath } from '../filter/names.js'
import { attributeFirst, childrenOf, type Any, type Expression, type Reference } from '../filter/syntax.js'
import { Declarations } from '../planning/declarations.js'
import type { Schema } from '../schema/schema.js'
import { MAX_WARNINGS } from './review.js'
import { scalarsTestedBy, shapeWarning, twinsOf, twinWarning } from './shapes.js'
import { didYouMean, show, showValue } from './wording.js'

/** Of a filter, and of an array. Each node is tried on each event, and the filter may be a gateway's client's. */
const [MAX_NODES, MAX_ELEMENTS] = [256, 64]

/** Has a day, a month and a year, which a bare number or a code that `parseTimestamp` would read has not. */
const DATE = /\d{4}([-/.])\d\d?\1\d|\d([-/.])\d\d?\2\d{4}|[a-z]{3}\.?[-/ ](\d\d?,? )?\d{4}/i
const ZONE = /:\d\d(?:[.,]\d+)? ?(z|[+-]\d\d:?\d\d)$/i

/** The likely mistakes that these events show in a filter, beyond those of `filterWarnings`. One line for each. */
export function firstEventWarnings(
  filter: Filter,
  schema: Schema | undefined,
  events: readonly JsonObject[],
): string[] {
  const declared = Declarations.in(schema)
  const nodes = nodesOf(filter.root)
  const asked = new Set(nodes.flatMap((node) => (node.kind === 'attribute' ? node.spelling : [])))
  // A filter that tests an attribute both as a value and as an array expects either.
  const asValues = new Set(nodes.flatMap(scalarsTestedBy).map(spellingOf))
  const asEither = new Set(
    nodes.flatMap((node) => ('array' in node ? spellingOf(node.array) : [])).filter((name) => asValues.has(name)),
  )

  const warningOf = (node: Expression, data: JsonObject): string | undefined => {
    if (node.kind === 'attribute') {
      if (node.path.length === 1 && !node.spelling.startsWith('"')) return undefined
      if (readPath(data, node.path) !== undefined) return undefined
      const twin = twinsOf(node.path).find((path) => readPath(data, path) !== undefined)
      const isKnown = twin && (asked.has(spellPath(twin)) || declared.attributes.has(spellPath(twin)))
      return twin && !isKnown ? twinWarning(node.path, twin) : undefined
    }
    const typeOf = (term: Expression): AttributeType | undefined =>
      term.kind === 'attribute' && !declared.of(term) && !asEither.has(term.spelling)
        ? typeOfValue(readPath(data, term.path))
        : undefined
    return shapeWarning(node, typeOf) ?? timeWarning(node, data, declared)
  }
  const warnings = new Map<string, string>()
  for (const node of nodes.slice(0, MAX_NODES)) {
    // Both bounds of a range would say the same.
    const topic = spellingOf(node) ?? childrenOf(node).map(spellingOf).join('')
    const misspelt = node.kind === 'any' && warnings.size < MAX_WARNINGS ? elementWarning(node, events) : undefined
    if (misspelt !== undefined) warnings.set(topic, printable(misspelt))
    for (const data of events) {
      const warning = warnings.has(topic) || warnings.size === MAX_WARNINGS ? undefined : warningOf(node, data)
      if (warning !== undefined) warnings.set(topic, printable(warning))
    }
  }
  return [...warnings.values()]
}

/** The attributes that a filter reads. */
export function referencesIn(filter: Filter): Reference[] {
  const references = nodesOf(filter.root).filter((node) => node.kind === 'attribute')
  return [...new Map(references.map((each) => [each.spelling, each])).values()]
}

/** Undefined for null and for an object. */
export function typeOfValue(value: Json | undefined): AttributeType | undefined {
  if (value === undefined || value === null || isObject(value)) return undefined
  if (Array.isArray(value)) return 'array'
  return typeof value === 'string' ? 'string' : typeof value === 'number' ? 'number' : 'boolean'
}

function nodesOf(node: Expression, nodes: Expression[] = []): Expression[] {
  nodes.push(node)
  for (const child of childrenOf(node)) nodesOf(child, nodes)
  return nodes
}

function spellingOf(term: Expression): string | undefined {
  return term.kind === 'attribute' ? term.spelling : undefined
}

/** For a name that no element has, if they have one like it. Any other may just be optional. */
function elementWarning({ variable, array, condition }: Any, events: readonly JsonObject[]): string | undefined {
  if (array.kind !== 'attribute') return undefined
  const elements = events.flatMap((data) => {
    const value = readPath(data, array.path)
    return Array.isArray(value) ? value.slice(0, MAX_ELEMENTS).filter(isObject) : []
  })
  const asked = new Set(
    nodesOf(condition).flatMap((node) =>
      node.kind === 'element' && node.variable === variable ? (node.path[0] ?? []) : [],
    ),
  )
  const absent = [...asked].find((name) => !elements.some((element) => Object.hasOwn(element, name)))
  if (typeof absent !== 'string') return undefined
  const others = Object.keys(elements[0] ?? {}).filter((name) => !asked.has(name))
  const meant = closestName(absent, others.slice(0, MAX_ELEMENTS))
  if (meant === undefined) return undefined
  const remedy = didYouMean({ kind: 'element', variable, path: [meant] })
  return `the first elements of ${show(array)} have no ${describeValue(absent)}: ${remedy}`
}

function timeWarning(node: Expression, data: JsonObject, declared: Declarations): string | undefined {
  for (const [attribute, constant] of comparedIn(node)) {
    const value = readPath(data, attribute.path)
    if (declared.of(attribute)?.type === 'timestamp' || !isMisjudged(value, constant)) continue
    const cause = `${show(attribute)} is not declared a timestamp, so ${describeValue(value)} and ${showValue(constant)} are not compared as times`
    return `${cause}: give ${describeValue(nameOfPath(attribute.path))} the type timestamp in the schema, or with --type`
  }
  return undefined
}

function comparedIn(node: Expression): [Reference, Scalar][] {
  const test = node.kind === 'compare' ? attributeFirst(node) : undefined
  if (test) return test.value === null ? [] : [[test.attribute, test.value]]
  if (!('subject' in node) || node.subject.kind !== 'attribute') return []
  const { subject } = node
  const bounds = node.kind === 'between' ? [node.low, node.high] : []
  const values =
    node.kind === 'in' ? node.values : bounds.flatMap((bound) => (bound.kind === 'literal' ? (bound.value ?? []) : []))
  return values.map((value) => [subject, value])
}

/** Whether two moments compare otherwise as written than as times, or are in zones in which others will. */
function isMisjudged(value: Json | undefined, constant: Scalar): boolean {
  const wanted = typeof value === 'string' || typeof constant === 'string' ? momentOf(constant) : undefined
  const found = wanted === undefined ? undefined : momentOf(value)
  if (wanted === undefined || found === undefined) return false
  if (typeof value !== 'string' || typeof constant !== 'string') return true
  const [zone, otherZone] = [value, constant].map((text) =>
    ZONE.exec(text)?.[1]?.replace(/z/i, '+0000').replace(':', ''),
  )
  if (zone !== undefined && otherZone !== undefined && zone !== otherZone) return true
  // A day's first moment is written longer than the day, which leaves a range from that day as it should be.
  if (found === wanted && value.startsWith(constant)) return false
  return Math.sign(found - wanted) !== (value < constant ? -1 : value > constant ? 1 : 0)
}

/** Numbers count only as epoch milliseconds of the years 2001 to 2096. */
function momentOf(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value >= 1e12 && value < 4e12 ? value : undefined
  if (typeof value !== 'string' || !DATE.test(value)) return undefined
  try {
    return parseTimestamp(value)
  } catch {
    return undefined
  }
}
