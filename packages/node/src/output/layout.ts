import { printable } from '../base/printable.js'
import { compactJson } from '../input/json-text.js'

/**
 * Turns the JSON of events into a record each, with any header in front. It is called again and again, and may keep state.
 * Records are made as they are taken, since they can be thousands of times as long as their events.
 */
export type Layout = (events: readonly string[]) => Iterable<string>

export interface LayoutOptions {
  /** Columns that events may have, even if the first ones do not. Asked when the header is written. */
  readonly columns: () => readonly string[]
  readonly isTerminal: boolean
  /** Starts CSV with a byte-order mark. */
  readonly bom?: boolean | undefined
  readonly warn: (message: string) => void
}

/** Each event as it was written, on one line. */
export function ndjsonLayout({ isTerminal }: LayoutOptions): Layout {
  const lineOf = (json: string): string => {
    if (isTerminal) return printable(compactJson(json))
    return json.includes('\n') || json.includes('\r') ? compactJson(json) : json
  }
  return (events) => events.map((json) => `${lineOf(json)}\n`)
}
