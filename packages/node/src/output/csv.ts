import { stringify } from 'csv-stringify/sync'
import { quote } from '../base/input-errors.js'
import { type Cell, type Cells, cellsOf, columnsOf } from './cells.js'
import type { Layout, LayoutOptions } from './layout.js'
import { printable } from '../base/printable.js'

/** What a spreadsheet runs, also after blanks or in the full-width forms of East Asian locales. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/
const RECORD = /[^"\n]*(?:"[^"]*"[^"\n]*)*\n/g
const MAX_WARNINGS = 20

/** RFC 4180 with a header, whose columns are fixed by the first events. */
export function csvLayout(options: LayoutOptions): Layout {
  let header: ReadonlySet<string> | undefined
  const leftOut = new Set<string>()

  const show = (cell: Cell | undefined): string => {
    if (cell === undefined) return ''
    const text = cell.isText && FORMULA.test(cell.text) ? `'${cell.text}` : cell.text
    return options.isTerminal ? printable(text) : text
  }

  const warnOfLateColumns = (row: Cells, columns: ReadonlySet<string>): void => {
    for (const [column, cell] of row) {
      if (columns.has(column) || cell.text === '' || leftOut.has(column) || leftOut.size >= MAX_WARNINGS) continue
      leftOut.add(column)
      options.warn(`${quote(column)} is left out: it first came after the CSV header; --output ndjson keeps everything`)
    }
  }

  const layout: Layout = (events) => {
    const rows = events.map(cellsOf)
    const records: string[][] = []
    if (header === undefined) {
      header = new Set(columnsOf(options.columns(), rows))
      records.push([...header].map((text) => show({ text, isText: true })))
    }
    const columns = [...header]
    for (const row of rows) {
      warnOfLateColumns(row, header)
      records.push(columns.map((column) => show(row.get(column))))
    }
    // Spreadsheets that split at semicolons or tabs must not find a formula after one.
    return stringify(records, { quoted_match: /[;\t\r]/ })
  }
  layout.recordsOf = (text) => text.match(RECORD) ?? []
  return layout
}
