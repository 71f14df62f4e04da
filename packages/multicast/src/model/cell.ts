import { hashText, HOME_CELLS, HOME_DEFINITION, keyMaterial, LIMITS, type Index } from '@siftcast/schema'
import { shortHash, type Cryptography, type Digest } from '../base/cryptography.js'

type Hasher = Pick<Cryptography, 'sha256'>

export const HOME_INDEX = HOME_DEFINITION
/** Not an index of events: its one cell is where a domain's schema is kept and watched. */
export const SCHEMA_INDEX = 'schema'
/** Nor is this: its one cell has the tree of a domain's servers. */
export const SERVERS_INDEX = 'servers'
/** Its cells hold a domain's groups, by their names. */
export const GROUPS_INDEX = 'groups'
/** Its cells hold the pieces of attachments. */
export const PIECES_INDEX = 'pieces'
export const PIECE_CELLS = 64
/** Of one home cell. */
export const MAX_SHARDS = 32
/** The home cells and all their shards. */
export const MAX_HOME_LOGS = HOME_CELLS * (1 + MAX_SHARDS)

/** The indices that no schema defines, each with its number of cells. */
export const FIXED_INDICES: ReadonlyMap<string, number> = new Map([
  [HOME_INDEX, MAX_HOME_LOGS],
  [SCHEMA_INDEX, 1],
  [SERVERS_INDEX, 1],
  [GROUPS_INDEX, HOME_CELLS],
  [PIECES_INDEX, PIECE_CELLS],
])

export interface Cell {
  readonly domain: string
  /** One of `FIXED_INDICES`, or the id of an index. */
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

export function serversCell(domain: string): Cell {
  return cellAt(domain, SERVERS_INDEX, 0)
}

export function groupCell(domain: string, group: string): Cell {
  return cellAt(domain, GROUPS_INDEX, hashText(group) % HOME_CELLS)
}

/** The first release knows no such cell, so its peers are never on the way to one. */
export function isLaterCell(cell: Cell): boolean {
  const { index } = cell
  return index === SERVERS_INDEX || index === GROUPS_INDEX || index === PIECES_INDEX || shardOf(cell) > 0
}

/** What a link queues a cell's messages under. Pieces and jobs are apart, so that they hold up none of their domain's events. */
export function flowOf({ domain, index }: Cell): string {
  return index === GROUPS_INDEX || index === PIECES_INDEX ? `${domain}\n${index}` : domain
}

export function hasLog({ index, tapped }: Cell): boolean {
  return !tapped && index !== SCHEMA_INDEX && index !== SERVERS_INDEX
}

/** The eight home cells, or one shard of each. */
export function homeCells(domain: string, shard = 0): Cell[] {
  return Array.from({ length: HOME_CELLS }, (_, home) => cellAt(domain, HOME_INDEX, home + shard * HOME_CELLS))
}

/** Shards are numbered on from the last cell of their index. */
function strideOf({ index, tapped }: Cell): number {
  return index === HOME_INDEX ? HOME_CELLS : tapped ? LIMITS.indexCells : Infinity
}

/** A home cell and a tapped tree have shards from 1 up. A tapped tree's shard carries that shard of each home cell. */
export function shardOf(cell: Cell): number {
  return Math.floor(cell.number / strideOf(cell))
}

/** Another shard of the same cell or, for 0, the cell itself. */
export function inShard(cell: Cell, shard: number): Cell {
  const from = shardOf(cell)
  return shard === from
    ? cell
    : cellAt(cell.domain, cell.index, cell.number + (shard - from) * strideOf(cell), cell.tapped)
}

export function nameOfHomeLog(cell: Cell): string {
  const shard = shardOf(cell)
  return `${HOME_INDEX} ${cell.number % HOME_CELLS}${shard === 0 ? '' : `, shard ${shard}`}`
}

export function shardsOf(cell: Cell, count: number): Cell[] {
  return Array.from({ length: count }, (_, at) => inShard(cell, 1 + at))
}

/** For another fixed index, or for that of the key cells, which are as many as the home cells. */
export function cellsOf(domain: string, index: string): Cell[] {
  return Array.from({ length: FIXED_INDICES.get(index) ?? HOME_CELLS }, (_, number) => cellAt(domain, index, number))
}

export function indexIdOf(hasher: Hasher, index: Index): string {
  return shortHash(hasher, index.definition)
}

/** By their first bytes, the keys of shards lie evenly apart, or some would have one root by chance. Wire format. */
export function keyOf(hasher: Hasher, cell: Cell): Digest {
  const hashOf = (number: number): Digest => hasher.sha256(keyMaterial(cell.domain, cell.index, number))
  const shard = shardOf(cell)
  if (shard === 0) return hashOf(cell.number)
  const homeOrdinal = HOME_CELLS * (shard - 1) + ((cell.number + shard) % HOME_CELLS)
  const [origin, ordinal] = cell.index === HOME_INDEX ? [0, homeOrdinal] : [inShard(cell, 0).number, shard]
  return String.fromCharCode(hashOf(origin).charCodeAt(0) ^ reversed(ordinal)) + hashOf(cell.number).slice(1)
}

function reversed(byte: number): number {
  let result = 0
  for (let bit = 0; bit < 8; bit++) result = (result << 1) | ((byte >> bit) & 1)
  return result
}
