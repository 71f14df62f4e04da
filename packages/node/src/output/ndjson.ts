import { compactJson } from '../input/json-text.js'
import type { Layout, LayoutOptions } from './layout.js'
import { printable } from '../base/printable.js'

/** Each event as it was written, on one line. */
export function ndjsonLayout({ isTerminal }: LayoutOptions): Layout {
  const lineOf = (json: string): string => {
    if (isTerminal) return printable(compactJson(json))
    return json.includes('\n') || json.includes('\r') ? compactJson(json) : json
  }
  return (events) => `${events.map(lineOf).join('\n')}\n`
}
