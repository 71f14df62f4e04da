import { SchemaError } from '../base/errors.js'
import { isObject, type Json, type JsonObject } from '../base/json.js'
import { Field } from './field.js'
import { parseSchema } from './load.js'
import { definitionOf, readSchema, type Schema } from './schema.js'

/** A schema as it travels. The first release drops a peer that sends it a key or a type that it does not know. */
export interface SchemaParts {
  /** The canonical text, less what came after the first release. */
  schema: string
  /** The rest as a JSON object, or empty if there is none. */
  additions: string
}

export function splitSchema(schema: Schema): SchemaParts {
  const { minReplicas, order, ...definition } = definitionOf(schema)
  const plain: [string, Json][] = []
  const arrays: [string, Json][] = []
  const synonyms: [string, Json][] = []
  for (const [name, { synonyms: groups, ...rules }] of attributesIn(definition)) {
    if (rules.type === 'array') arrays.push([name, rules])
    else plain.push([name, rules])
    if (groups !== undefined) synonyms.push([name, groups])
  }
  const additions = JSON.stringify({
    minReplicas,
    order,
    ...(arrays.length > 0 && { arrays: Object.fromEntries(arrays) }),
    ...(synonyms.length > 0 && { synonyms: Object.fromEntries(synonyms) }),
  })
  return {
    schema: JSON.stringify({ ...definition, attributes: Object.fromEntries(plain) }),
    additions: additions === '{}' ? '' : additions,
  }
}

/** Reads a schema from another peer; `undefined` if it is malformed. The additions of later releases are skipped. */
export function joinSchema(parts: SchemaParts): Schema | undefined {
  const base = parseSchema(parts.schema)
  // With an added key in this part, passing it on would cost this peer its links to the first release.
  if (base === undefined || splitSchema(base).additions !== '') return undefined
  if (parts.additions === '') return base
  try {
    const additions: unknown = JSON.parse(parts.additions)
    if (!isObject(additions)) return undefined
    const definition = definitionOf(base)
    const attributes = joinAttributes(attributesIn(definition), new Field(additions))
    const { minReplicas, order } = additions
    const joined = readSchema(new Field({ ...definition, attributes, minReplicas, order }))
    // Read again, for the order of attributes that every peer has.
    return parseSchema(joined.text)
  } catch (error) {
    if (error instanceof SchemaError || error instanceof SyntaxError) return undefined
    throw error
  }
}

function joinAttributes(plain: readonly [string, JsonObject][], additions: Field): object {
  const attributes = new Map<string, object>(plain)
  const added = (key: string): [string, Field][] => additions.get(key).optional((each) => each.entries(key)) ?? []
  for (const [name, field] of added('arrays')) {
    const rules = field.value
    if (attributes.has(name) || !isObject(rules) || rules.type !== 'array') throw field.expected('a further array')
    attributes.set(name, rules)
  }
  // Those of an undeclared name make an attribute with no type, which is refused.
  for (const [name, { value }] of added('synonyms')) attributes.set(name, { ...attributes.get(name), synonyms: value })
  return Object.fromEntries(attributes)
}

function attributesIn(definition: JsonObject): [string, JsonObject][] {
  return Object.entries(definition.attributes as Record<string, JsonObject>)
}
