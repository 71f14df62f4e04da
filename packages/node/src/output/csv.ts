import { stringify } from 'csv-stringify/sync'
import { type Cell, cellsOf, Columns } from './cells.js'
import type { Layout, LayoutOptions } from './layout.js'
import { printable } from '../base/printable.js'

/** What a spreadsheet runs, also after blanks or in the full-width forms of East Asian locales. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/
const RECORD = /[^"\n]*(?:"[^"]*"[^"\n]*)*\n/g
/** Spreadsheets that split at semicolons or tabs must not find a formula after one. */
const QUOTED = /[;\t\r]/
/** A blank cell alone would make a blank line, which readers skip. */
const QUOTED_ALONE = /[;\t\r]|^\s*$/
const CELLS_AT_A_TIME = 65_536

/** RFC 4180 with a header, whose columns are fixed by the first events. */
export function csvLayout(options: LayoutOptions): Layout {
  const columns = new Columns(options.warn)
  let hasHeader = false

  const show = (cell: Cell): string => {
    const text = cell.isText && FORMULA.test(cell.text) ? `'${cell.text}` : cell.text
    return options.isTerminal ? printable(text) : text
  }
  const textOf = (records: string[][]): string =>
    stringify(records, { quoted_match: columns.count === 1 ? QUOTED_ALONE : QUOTED })

  return function* (events) {
    const rows = events.map(cellsOf)
    let header = ''
    if (!hasHeader) {
      hasHeader = true
      columns.add(options.columns())
      for (const row of rows) columns.add(row.keys())
      header =
        (options.bom === true ? '\ufeff' : '') + textOf([columns.names.map((text) => show({ text, isText: true }))])
    }
    const rowsAtATime = Math.ceil(CELLS_AT_A_TIME / (columns.count + 1))
    for (let from = 0; from < rows.length; from += rowsAtATime) {
      const records = rows.slice(from, from + rowsAtATime).map((row) => columns.fill(row, show))
      for (const record of textOf(records).match(RECORD) ?? []) {
        yield header + record
        header = ''
      }
    }
  }
}
