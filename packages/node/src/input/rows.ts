import { LIMITS } from '@siftcast/schema'

/** A row that gives no event. The rows around it still do. */
export interface BadRow {
  readonly kind: 'bad'
  readonly line: number
  readonly reason: string
}

/** The JSON text of one row, not checked yet. */
export interface JsonRow {
  readonly kind: 'json'
  readonly line: number
  /** Its place in an array, counted from 1, since a whole array may stand on one line. */
  readonly element?: number
  readonly json: string
}

export type Row = JsonRow | BadRow

/** Takes text in chunks that are cut anywhere, and gives each row as soon as it is whole. */
export interface RowReader<Item = Row> {
  push(text: string): Item[]
  end(): Item[]
  /** Whether it is inside a row that it has already refused as too long. */
  readonly isSkipping?: boolean
}

/** Beyond this no row can make an event within the limit, even with its indentation taken out. */
export const MAX_ROW_CHARS = 8 * 1024 * 1024

export const ROW_TOO_LONG = 'it is over the event size limit of 1 MiB (eventBytes)'

/** Beyond this, and blanks apart, a row holds no event within the limit. An envelope has its payload in base64. */
export function maxRowBytes(hasEnvelopes = false): number {
  return (hasEnvelopes ? 2 : 1) * LIMITS.eventBytes
}

export function badRow(line: number, reason: string, element?: number): BadRow {
  return { kind: 'bad', line, reason: element === undefined ? reason : `element ${element}: ${reason}` }
}
