import type { DefinedSchema, SchemaDefinition } from './definition.js'
import { Field } from './field.js'
import { readSchema, type Schema } from './schema.js'

const checked = new WeakMap<object, Schema>()

/** Checks a schema at once, and gives its domain static types. Throws a `SchemaError`. */
export function defineSchema<const Definition extends SchemaDefinition>(
  definition: Definition,
): DefinedSchema<Definition> {
  const schema = schemaOf(definition)
  const defined = Object.freeze({ name: schema.name, version: schema.version, definition })
  checked.set(defined, schema)
  return defined
}

/** The schema that a plain definition, or a result of `defineSchema`, stands for. Throws a `SchemaError`. */
export function schemaOf(definition: unknown): Schema {
  const known = typeof definition === 'object' && definition !== null ? checked.get(definition) : undefined
  if (known) return known
  const root = new Field(definition)
  // A defined schema that was cloned, or made by another copy of this package, still holds its definition.
  return readSchema(root.get('definition').isAbsent ? root : new Field(root.get('definition').value))
}
