import { StoreFormatError } from '../base/errors.js'
import { cellAt, HOME_INDEX, type Cell } from '../model/cell.js'
import { isEpoch } from '../model/epoch.js'

export const STORE_FORMAT = 2

/** In key order a schema comes before its logs. */
export const PEERS_KEY = 'core/peers'

export type StoreKey =
  | { type: 'schema' }
  | { type: 'file'; name: string }
  | { type: 'segment'; cell: Cell; epoch: string }
  /** Only format 1 has these. */
  | { type: 'entry'; cell: Cell; epoch: string; position: number }
  | { type: 'peers' }

export function schemaKey(domain: string): string {
  return `core/domain/${encodeURIComponent(domain)}`
}

export function fileKey(name: string): string {
  return `core/file/${name}`
}

/** A home cell's key names no index, as in format 1. */
export function segmentKey({ domain, index, number }: Cell, epoch: string): string {
  return `core/log/${encodeURIComponent(domain)}/${index === HOME_INDEX ? number : `${number}.${index}`}/${epoch}`
}

export function parseKey(key: string): StoreKey {
  if (key === PEERS_KEY) return { type: 'peers' }
  const [, kind, name = '', place = '', epoch = '', position] = key.split('/')
  if (kind === 'domain') return { type: 'schema' }
  if (kind === 'file') return { type: 'file', name }
  if (kind !== 'log' || !isEpoch(epoch)) throw new StoreFormatError('its key is of no known kind')
  const [number, index = HOME_INDEX] = place.split('.')
  const cell = cellAt(decodeURIComponent(name), index, Number(number))
  return position === undefined
    ? { type: 'segment', cell, epoch }
    : { type: 'entry', cell, epoch, position: parseInt(position, 16) }
}
