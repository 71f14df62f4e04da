import { SchemaError } from '../base/errors.js'
import { isObject } from '../base/json.js'
import { Field } from './field.js'
import { parseSchema } from './load.js'
import { definitionOf, readSchema, type Schema } from './schema.js'

/** The keys that came after the first release, which drops a peer that sends it one. */
const ADDED_KEYS = ['minReplicas']

/** A schema as it travels. */
export interface SchemaParts {
  /** The canonical text, less the added keys. */
  schema: string
  /** Those keys as a JSON object, or empty if there are none. */
  additions: string
}

const isAdded = ([key]: [string, unknown]): boolean => ADDED_KEYS.includes(key)

export function splitSchema(schema: Schema): SchemaParts {
  const entries = Object.entries(definitionOf(schema))
  const added = entries.filter(isAdded)
  return {
    schema: JSON.stringify(Object.fromEntries(entries.filter((entry) => !isAdded(entry)))),
    additions: added.length === 0 ? '' : JSON.stringify(Object.fromEntries(added)),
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
    const known = Object.fromEntries(Object.entries(additions).filter(isAdded))
    return readSchema(new Field({ ...definitionOf(base), ...known }))
  } catch (error) {
    if (error instanceof SchemaError || error instanceof SyntaxError) return undefined
    throw error
  }
}
