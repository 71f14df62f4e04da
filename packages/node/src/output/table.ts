import stringWidth from 'string-width'
import { cellsOf, columnsOf } from './cells.js'
import type { Layout, LayoutOptions } from './layout.js'
import { printable } from '../base/printable.js'

/** A longer cell is shown whole, and pushes only its own row out of line. */
const MAX_COLUMN_WIDTH = 48

/** Lines of aligned columns. `widths` grows to fit, so that later calls line up with earlier ones. */
export function alignRows(rows: readonly (readonly string[])[], widths: number[] = []): string {
  const shown = rows.map((row) => row.map(printable))
  for (const row of shown) {
    for (const [column, text] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(stringWidth(text), MAX_COLUMN_WIDTH))
    }
  }
  const pad = (text: string, column: number): string =>
    text + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(text)))
  return shown.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join('')
}

/** Aligned columns for people. The header is printed again when an event brings a new column. */
export function tableLayout(options: LayoutOptions): Layout {
  let columns: readonly string[] | undefined
  const widths: number[] = []
  return (events) => {
    const rows = events.map(cellsOf)
    const wanted = columnsOf(columns ?? options.columns(), rows)
    const header = wanted.length === columns?.length ? [] : [wanted]
    columns = wanted
    return alignRows([...header, ...rows.map((row) => wanted.map((column) => row.get(column)?.text ?? ''))], widths)
  }
}
