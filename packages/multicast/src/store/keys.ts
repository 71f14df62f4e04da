import { StoreFormatError } from '../base/errors.js'
import { cellAt, HOME_INDEX, type Cell } from '../model/cell.js'
import { isEpoch } from '../model/epoch.js'

export const STORE_FORMAT = 1

/** In key order a schema comes before its logs, and a segment before its entries. */
export const PEERS_KEY = 'core/peers'

export type StoreKey =
  | { type: 'schema' }
  | { type: 'segment'; cell: Cell; epoch: string }
  | { type: 'entry'; cell: Cell; epoch: string; position: number }
  | { type: 'peers' }

export function schemaKey(domain: string): string {
  return `core/domain/${encodeURIComponent(domain)}`
}

/** Only home cells hold history, so the key names no index. */
export function segmentKey(cell: Cell, epoch: string): string {
  return `core/log/${encodeURIComponent(cell.domain)}/${cell.number}/${epoch}`
}

export function entryKey(cell: Cell, epoch: string, position: number): string {
  return `${segmentKey(cell, epoch)}/${position.toString(16).padStart(14, '0')}`
}

export function parseKey(key: string): StoreKey {
  if (key === PEERS_KEY) return { type: 'peers' }
  const [, kind, domain = '', number, epoch = '', position] = key.split('/')
  if (kind === 'domain') return { type: 'schema' }
  if (kind !== 'log' || !isEpoch(epoch)) throw new StoreFormatError('its key is of no known kind')
  const cell = cellAt(decodeURIComponent(domain), HOME_INDEX, Number(number))
  return position === undefined
    ? { type: 'segment', cell, epoch }
    : { type: 'entry', cell, epoch, position: parseInt(position, 16) }
}
