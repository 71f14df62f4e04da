import { LIMITS, loadSchema, type Schema, SchemaError } from '@siftcast/schema'
import { readSmallFile } from './small-file.js'

const DATA_FILE = /\.(csv|tsv|ndjson|jsonl|geojson)(\.gz)?$/i

/** Reads a schema in YAML or JSON. An error names the file. */
export async function readSchemaFile(path: string): Promise<Schema> {
  if (DATA_FILE.test(path)) {
    throw new SchemaError(`${path} is named like a file of events; siftcast schema infer writes a schema for it`)
  }
  const limit = { chars: LIMITS.schemaBytes, name: 'the schema size limit of 256 KiB (schemaBytes)' }
  const text = await readSmallFile(path, limit)
  try {
    // A page that it was copied from may have put a no-break space after each key.
    return loadSchema(text.replace(/^([ \t\u00a0]*[\w.]+:)\u00a0/gm, '$1 '))
  } catch (error) {
    throw error instanceof SchemaError ? new SchemaError(`${path}: ${error.message}`) : error
  }
}
