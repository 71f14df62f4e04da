import { printable } from './display.js'

/** Later releases may add codes, so any string is one. The `& {}` keeps editors from forgetting those listed. */
export type ErrorCode =
  | 'ERR_ADDRESS'
  | 'ERR_ATTACHMENT_GONE'
  | 'ERR_DURABLE_IN_USE'
  | 'ERR_EVENT'
  | 'ERR_FILTER'
  | 'ERR_GAP'
  | 'ERR_KEY_FILE'
  | 'ERR_LISTEN'
  | 'ERR_NO_HISTORY'
  | 'ERR_NO_NETWORK'
  | 'ERR_NO_RESPONDER'
  | 'ERR_NOT_ACKNOWLEDGED'
  | 'ERR_QUERY_FULL'
  | 'ERR_QUEUE_FULL'
  | 'ERR_VIEW_FULL'
  | 'ERR_REFUSED'
  | 'ERR_REMOTE'
  | 'ERR_SCHEMA'
  | 'ERR_SCHEMA_CONFLICT'
  | 'ERR_STOPPED'
  | 'ERR_STORE'
  | 'ERR_TIMEOUT'
  | 'ERR_USAGE'
  | (string & {})

/** The base of every error that siftcast throws on purpose. `code` is stable; the message is for people. */
export class SiftcastError extends Error {
  override name = 'SiftcastError'
  readonly code: ErrorCode

  constructor(message: string, code: ErrorCode = 'ERR_SIFTCAST', options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

const CARET_CONTEXT = 36

/** A filter that cannot be read. */
export class FilterError extends SiftcastError {
  override name = 'FilterError'
  /** Two lines: the text around the fault, and a `^` under it. Empty when the fault has no one place. */
  readonly caret: string

  constructor(message: string, place?: { readonly text: string; readonly offset: number }) {
    super(printable(message), 'ERR_FILTER')
    this.caret = place ? drawCaret(place.text, place.offset) : ''
  }
}

/** A schema, domain name, duration or size that cannot be used. */
export class SchemaError extends SiftcastError {
  override name = 'SchemaError'

  constructor(message: string) {
    super(printable(message), 'ERR_SCHEMA')
  }
}

/** An event that is malformed, passes a limit or breaks its schema. */
export class EventError extends SiftcastError {
  override name = 'EventError'

  constructor(message: string) {
    super(printable(message), 'ERR_EVENT')
  }
}

/** A query would hold more than `limits.maxQueryBytes`. */
export class QueryFullError extends SiftcastError {
  override name = 'QueryFullError'

  constructor(message: string) {
    super(message, 'ERR_QUERY_FULL')
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

function drawCaret(text: string, offset: number): string {
  const show = (from: number, to: number): string => printable(text.slice(from, to).replace(/\s/g, ' '))
  const [start, end] = [Math.max(0, offset - CARET_CONTEXT), offset + CARET_CONTEXT]
  const before = (start > 0 ? '…' : '') + show(start, offset)
  const after = show(offset, end) + (end < text.length ? '…' : '')
  return `${before}${after}\n${' '.repeat(Array.from(before).length)}^`
}
