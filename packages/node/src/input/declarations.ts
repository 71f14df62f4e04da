import type { AttributeType, Path, ScalarType } from '@siftcast/schema'
import type { TypeOptions } from './options.js'

/** A type that the user has given to a name, in the schema or with `--type`. */
export interface Declaration {
  /** As a CSV heading would spell it. */
  readonly name: string
  /** Where the schema puts it. Undefined for a name that only `--type` knows. */
  readonly path: Path | undefined
  readonly type: AttributeType
  readonly of: ScalarType | undefined
  readonly isFromFlag: boolean
}

export function declarationsOf(options: TypeOptions): Declaration[] {
  const declarations = new Map<string, Declaration>()
  for (const { name, path, type, of } of options.schema?.attributes ?? []) {
    const heading = path.length === 1 ? path[0] : name
    declarations.set(heading, { name: heading, path, type, of, isFromFlag: false })
  }
  for (const [name, type] of options.type ?? []) {
    const { path, of } = declarations.get(name) ?? {}
    declarations.set(name, { name, path, type, of: type === 'array' ? of : undefined, isFromFlag: true })
  }
  return [...declarations.values()]
}

/** What `magType`, `Mag Type` and `MAG_TYPE` have in common. */
export function looseName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '')
}
