import { HOME_CELLS, HOME_DEFINITION, keyMaterial, type Index } from '@siftcast/schema'
import { shortHash, type Cryptography, type Digest } from '../base/cryptography.js'

type Hasher = Pick<Cryptography, 'sha256'>

export const HOME_INDEX = HOME_DEFINITION
/** Not an index of events: its one cell is where a domain's schema is kept and watched. */
export const SCHEMA_INDEX = 'schema'

export interface Cell {
  readonly domain: string
  /** `HOME_INDEX`, `SCHEMA_INDEX` or the id of an index. */
  readonly index: string
  readonly number: number
  /** Its tree has no log of its own. The root taps the home trees, and passes all their logs down. */
  readonly tapped: boolean
  /** Unique among cells, for maps. */
  readonly id: string
}

export function cellAt(domain: string, index: string, number: number, tapped = false): Cell {
  return { domain, index, number, tapped, id: `${tapped ? '~' : ''}${index}/${number}/${domain}` }
}

/** The tree of all eight home logs together. Every full peer is its own root of it, so it is one link deep at most. */
export function allHomes(domain: string): Cell {
  return cellAt(domain, HOME_INDEX, 0, true)
}

export function isAllHomes({ index, tapped }: Cell): boolean {
  return tapped && index === HOME_INDEX
}

export function logCountOf({ tapped }: Cell): number {
  return tapped ? HOME_CELLS : 1
}

export function schemaCell(domain: string): Cell {
  return cellAt(domain, SCHEMA_INDEX, 0)
}

export function homeCells(domain: string): Cell[] {
  return Array.from({ length: HOME_CELLS }, (_, number) => cellAt(domain, HOME_INDEX, number))
}

/** Where latest values live, by their key. There are as many as home cells. */
export function keyCells(domain: string, keyIndex: string): Cell[] {
  return Array.from({ length: HOME_CELLS }, (_, number) => cellAt(domain, keyIndex, number))
}

export function indexIdOf(hasher: Hasher, index: Index): string {
  return shortHash(hasher, index.definition)
}

export function keyOf(hasher: Hasher, cell: Cell): Digest {
  return hasher.sha256(keyMaterial(cell.domain, cell.index, cell.number))
}
