import stringWidth from 'string-width'
import { cellsOf, Columns } from './cells.js'
import type { Layout, LayoutOptions } from './layout.js'
import { printable } from '../base/printable.js'

/** A longer cell is shown whole, and pushes only its own row out of line. */
const MAX_COLUMN_WIDTH = 48

function widen(widths: number[], column: number, text: string): void {
  widths[column] = Math.max(widths[column] ?? 0, Math.min(stringWidth(printable(text)), MAX_COLUMN_WIDTH))
}

function lineOf(row: readonly string[], widths: readonly number[]): string {
  let line = ''
  let blanks = 0
  for (const [column, text] of row.entries()) {
    const room = widths[column] ?? 0
    if (text === '') {
      blanks += room + 2
      continue
    }
    const shown = printable(text)
    line += ' '.repeat(blanks) + shown
    blanks = Math.max(0, room - stringWidth(shown)) + 2
  }
  return `${line.trimEnd()}\n`
}

/** Lines of aligned columns. */
export function alignRows(rows: readonly (readonly string[])[]): string {
  const widths: number[] = []
  for (const row of rows) for (const [column, text] of row.entries()) widen(widths, column, text)
  return rows.map((row) => lineOf(row, widths)).join('')
}

/** Aligned columns for people. The header is printed again when an event brings a new column. */
export function tableLayout(options: LayoutOptions): Layout {
  const columns = new Columns(options.warn)
  const widths: number[] = []
  let shownColumns: number | undefined
  return function* (events) {
    const rows = events.map(cellsOf)
    if (shownColumns === undefined) columns.add(options.columns())
    for (const row of rows) columns.add(row.keys())
    const names = columns.count === shownColumns ? undefined : columns.names
    shownColumns = columns.count
    names?.forEach((name, column) => widen(widths, column, name))
    for (const row of rows) columns.place(row, (column, { text }) => widen(widths, column, text))
    let header = names === undefined ? '' : lineOf(names, widths)
    for (const row of rows) {
      const texts = columns.fill(row, ({ text }) => text)
      yield header + lineOf(texts, widths)
      header = ''
    }
  }
}
