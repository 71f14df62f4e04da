import { WIRE_LIMITS } from '../base/settings.js'
import type { Attachment, Batch } from './batch.js'
import { cellAt, PIECES_INDEX, type Cell } from './cell.js'

/** The event of a piece, whose payload has the bytes. Its `run` is the attachment's id, and its `first` its own number. */
export interface PieceNote {
  /** Of the whole attachment, or with a stream of unknown length as much as has been read. */
  size: number
  /** With `latestBy`: the id of the key cells, and the key of the attachment's event if it has one. */
  keyIndex?: string | undefined
  key?: string | undefined
}

export function noteIn({ events: [event] }: Batch): PieceNote {
  const { size, keyIndex, key } = event?.data ?? {}
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
  return { size: typeof size === 'number' ? size : 0, keyIndex: textOf(keyIndex), key: textOf(key) }
}

export function pieceCountOf(size: number): number {
  return Math.ceil(size / WIRE_LIMITS.pieceBytes)
}

export function pieceCell(domain: string, { stripes }: Attachment, piece: number): Cell {
  return cellAt(domain, PIECES_INDEX, stripes[piece % stripes.length] ?? 0)
}
