import { HOME_CELLS, HOME_DEFINITION, keyMaterial, type Index } from '@siftcast/schema'
import { shortHash, type Cryptography, type Digest } from '../core/cryptography.js'

type Hasher = Pick<Cryptography, 'sha256'>

export const HOME_INDEX = HOME_DEFINITION
/** Not an index of events: its one cell is where a domain's schema is kept and watched. */
export const SCHEMA_INDEX = 'schema'

export interface Cell {
  readonly domain: string
  /** `HOME_INDEX`, `SCHEMA_INDEX` or the id of an index. */
  readonly index: string
  readonly number: number
  /** Unique among cells, for maps. */
  readonly id: string
}

export function cellAt(domain: string, index: string, number: number): Cell {
  return { domain, index, number, id: `${index}/${number}/${domain}` }
}

export function schemaCell(domain: string): Cell {
  return cellAt(domain, SCHEMA_INDEX, 0)
}

export function homeCells(domain: string): Cell[] {
  return Array.from({ length: HOME_CELLS }, (_, number) => cellAt(domain, HOME_INDEX, number))
}

export function indexIdOf(hasher: Hasher, index: Index): string {
  return shortHash(hasher, index.definition)
}

export function keyOf(hasher: Hasher, cell: Cell): Digest {
  return hasher.sha256(keyMaterial(cell.domain, cell.index, cell.number))
}
