import { describeValue } from '../base/display.js'
import { SchemaError } from '../base/errors.js'
import { ascending, type JsonObject } from '../base/json.js'
import { LIMITS } from '../base/limits.js'
import { fitsBytes, utf8Length } from '../base/utf8.js'
import { indexOn, type Index } from '../cells/grid.js'
import type { Attribute } from '../event/attribute.js'
import { definitionOfAttribute, readAttributeDefinition, readAttributeName } from './attribute-definition.js'
import { checkDomainName, looksLikePeerId } from './domain-name.js'
import { suggest, type Field } from './field.js'
import { definitionOfHistory, readHistory, type History } from './history.js'

export interface Schema {
  readonly name: string
  readonly version: number
  /** Canonical JSON: schemas that mean the same have the same text, and `loadSchema` reads it back. */
  readonly text: string
  /** In the order in which they were declared. */
  readonly attributes: readonly Attribute[]
  /** In the order of their definitions, which is the same on every peer. */
  readonly indices: readonly Index[]
  readonly replicas: number
  readonly minReplicas: number
  readonly history: History | undefined
  readonly order: 'publisher' | 'total'
  readonly publishers: readonly string[]
}

export const DEFAULT_REPLICAS = 2
const MAX_VERSION = 2 ** 32 - 1
const KEYS = ['name', 'version', 'attributes', 'indices', 'replicas', 'minReplicas', 'history', 'order', 'publishers']
const ALIASES = {
  domain: 'name',
  fields: 'attributes',
  columns: 'attributes',
  properties: 'attributes',
  index: 'indices',
  indexes: 'indices',
  retention: 'history',
  ordered: 'order',
  ordering: 'order',
}

export function readSchema(root: Field): Schema {
  root.allowKeys(KEYS, ALIASES)
  const name = root.get('name').text("the domain's name")
  const { owner } = root.get('name').parsed(() => checkDomainName(name))
  const attributes = readAttributes(root.get('attributes'))
  const parts = {
    name,
    version: root.get('version').optional((field) => field.integer(1, MAX_VERSION)) ?? 1,
    attributes: [...attributes.values()],
    indices: root.get('indices').optional((field) => readIndices(field, attributes)) ?? [],
    ...readReplicas(root),
    history: root.get('history').optional(readHistory),
    order: root.get('order').optional(readOrder) ?? 'publisher',
    publishers: readPublishers(root.get('publishers'), owner),
  }
  const text = JSON.stringify(definitionOf(parts))
  checkSchemaSize(text)
  return { ...parts, text }
}

export function checkSchemaSize(text: string): void {
  if (fitsBytes(text, LIMITS.schemaBytes)) return
  const size = `the schema is ${utf8Length(text)} bytes`
  throw new SchemaError(
    `${size}, over the schema size limit of 256 KiB (schemaBytes): declare fewer attributes or values`,
  )
}

/** The canonical definition: sorted, with equal widths worked out and empty parts left out. */
export function definitionOf(schema: Omit<Schema, 'text'>): JsonObject {
  const { name, version, indices, replicas, minReplicas, history, order, publishers } = schema
  const attributes = schema.attributes.toSorted((a, b) => ascending(a.name, b.name))
  return {
    name,
    version,
    attributes: Object.fromEntries(attributes.map((attribute) => [attribute.name, definitionOfAttribute(attribute)])),
    indices: indices.map((index) => [...index.attributes]),
    replicas,
    ...(minReplicas > 1 && { minReplicas }),
    ...(history && { history: definitionOfHistory(history) }),
    ...(order === 'total' && { order }),
    ...(publishers.length > 0 && { publishers: [...publishers] }),
  }
}

function readAttributes(field: Field): Map<string, Attribute> {
  const attributes = new Map<string, Attribute>()
  let cuts = 0
  const entries = field.isAbsent ? [] : field.entries('names with types, as in mag: { type: number }')
  for (const [name, definition] of entries) {
    const attribute = readAttributeDefinition(name, definition)
    if (attributes.has(attribute.name)) throw definition.refusal('this attribute is declared twice; remove one')
    attributes.set(attribute.name, attribute)
    // A short definition can ask for a thousand cuts, and each takes at least two bytes of canonical text.
    cuts += attribute.intervals?.length ?? 0
    if (2 * cuts > LIMITS.schemaBytes)
      throw definition.refusal('the intervals pass the schema size limit (schemaBytes)')
  }
  return attributes
}

function readIndices(field: Field, attributes: ReadonlyMap<string, Attribute>): Index[] {
  const items = field.items('a list of indices, as in [[net], [lat, lon]]')
  if (items.length > LIMITS.indices) {
    throw field.refusal(`${items.length} indices are over the limit of ${LIMITS.indices} (indices); remove some`)
  }
  const indices: Index[] = []
  for (const item of items) {
    const index = readIndex(item, attributes)
    if (indices.some(({ definition }) => definition === index.definition))
      throw item.refusal('this index is listed twice')
    indices.push(index)
  }
  return indices.sort((a, b) => ascending(a.definition, b.definition))
}

function readIndex(field: Field, attributes: ReadonlyMap<string, Attribute>): Index {
  const members = field.oneOrMore().map((item) => {
    const name = readAttributeName(item)
    const attribute = attributes.get(name)
    if (attribute?.type === 'array') {
      const remedy = 'leave it out, since filters on it work with no index, or declare one position and index that'
      throw item.refusal(
        `${describeValue(name)} is an array, and an event lies in only one cell of an index; ${remedy}`,
      )
    }
    if (attribute) return attribute
    const remedy = attributes.size > 0 ? suggest(name, [...attributes.keys()]) : 'declare it under attributes'
    throw item.refusal(`${describeValue(name)} is not a declared attribute; ${remedy}`)
  })
  if (members.length === 0) throw field.refusal('an index needs at least one attribute')
  if (new Set(members).size < members.length) throw field.refusal('this index names an attribute twice')
  const index = indexOn(members)
  if (index.cellCount <= LIMITS.indexCells) return index
  const size = `this index has ${index.cellCount} cells, over the limit of ${LIMITS.indexCells} (indexCells)`
  throw field.refusal(`${size}; use fewer attributes or intervals, or give its attributes fewer cells`)
}

function readReplicas(root: Field): Pick<Schema, 'replicas' | 'minReplicas'> {
  const read = (key: string): number | undefined => root.get(key).optional((field) => field.integer(1, LIMITS.replicas))
  const minReplicas = read('minReplicas') ?? 1
  const replicas = read('replicas') ?? Math.max(DEFAULT_REPLICAS, minReplicas)
  if (minReplicas <= replicas) return { replicas, minReplicas }
  throw root.get('minReplicas').refusal(`${minReplicas} is more than replicas, which is ${replicas}; raise replicas`)
}

function readOrder(field: Field): Schema['order'] {
  if (field.value === 'total' || field.value === 'publisher') return field.value
  throw field.expected('total, or publisher for an order only within each publisher')
}

function readPublishers(field: Field, owner: string | undefined): string[] {
  const publishers = field.oneOrMore().map((item) => {
    const id = item.text('a peer id')
    if (!looksLikePeerId(id)) throw item.expected('a peer id (12D3KooW…), which siftcast keygen identity prints')
    return id
  })
  if (publishers.length > 0 && owner === undefined) {
    throw field.refusal('only an owned domain can limit its publishers; name it NAME@PEER_ID')
  }
  return [...new Set(publishers)].sort()
}
