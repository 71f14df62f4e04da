import { printable } from '../base/printable.js'
import { compactJson } from '../input/json-text.js'

/** Turns the JSON of events into the text of one output format. It is called again and again, and may keep state. */
export interface Layout {
  (events: readonly string[]): string
  /** Cuts such a text into its header, if any, and a record per event. It is needed if a record can span lines. */
  recordsOf?: (text: string) => string[]
}

export interface LayoutOptions {
  /** Columns that events may have, even if the first ones do not. Asked when the header is written. */
  readonly columns: () => readonly string[]
  readonly isTerminal: boolean
  readonly warn: (message: string) => void
}

/** Each event as it was written, on one line. */
export function ndjsonLayout({ isTerminal }: LayoutOptions): Layout {
  const lineOf = (json: string): string => {
    if (isTerminal) return printable(compactJson(json))
    return json.includes('\n') || json.includes('\r') ? compactJson(json) : json
  }
  return (events) => `${events.map(lineOf).join('\n')}\n`
}
