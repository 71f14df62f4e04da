import { declarationsOf } from '../declarations.js'
import { quote } from '../../base/input-errors.js'
import { objectLayout } from '../object-layout.js'
import type { NamedInput } from '../options.js'
import { type BadRow, badRow, type Row, type RowReader } from '../rows.js'
import type { SampledText } from '../sampled-text.js'
import { isDecoded, NOT_DECODED } from '../text.js'
import { type Column, explainProblem, type TableOptions, typeColumns } from './columns.js'
import { countCommentLines } from './comments.js'
import { detectDelimiter, SEPARATOR_LINE } from './delimiter.js'
import { endsInTotals, findHeader, isSameRow, isTotalsRow } from './header.js'
import { nameColumns } from './names.js'
import { type CsvRecord, CsvRecords, recordsOf } from './records.js'

/** The header, the types and the notation are told from this much text. */
const SAMPLE_CHARS = 512 * 1024
const MAX_SAMPLE_CHARS = 4 * 1024 * 1024

/** Whether a whole line follows the first. */
function hasRow(start: string): boolean {
  const lines = start.slice(0, start.lastIndexOf('\n') + 1)
  return lines.trim().includes('\n')
}

/** Studies the start of a CSV text, and gives a reader for the whole of it. */
export async function openTable(text: SampledText, input: NamedInput): Promise<RowReader> {
  const isEnough = (start: string): boolean =>
    start.length >= MAX_SAMPLE_CHARS || (start.length >= SAMPLE_CHARS && hasRow(start))
  const written = await text.sample(isEnough, hasRow)
  const commentLines = countCommentLines(written, input)
  const sample = commentLines === 0 ? written : text.blankLines(commentLines)
  const delimiter = input.delimiter ?? detectDelimiter(sample, input.name)
  const options = { ...input, delimiter }
  const firstLine = SEPARATOR_LINE.test(sample) ? 2 : 1
  const records = recordsOf(sample, delimiter, text.hasEnded).filter(({ line }) => line >= firstLine)
  if (records.length === 0) return onlyBadRows(delimiter, firstLine)

  const declarations = declarationsOf(options)
  const { header, body, runnerUp } = findHeader(records, declarations, options)
  if ((header !== records[0] || commentLines > 0) && options.headerLine === undefined) {
    options.note(`taking line ${header.line} as the header and skipping what is above it (see --header-line)`)
  }
  if (runnerUp !== undefined) {
    options.warn(`taking line ${header.line} as the header; if it is a title, add --header-line ${runnerUp.line}`)
  }
  const named = nameColumns(header, declarations, options)
  const fitting = body.filter(({ cells }) => fits(cells, named.length) && cells.every(isDecoded))
  const columns = typeColumns(named, fitting, options)
  options.onColumns?.(columns)
  const hasTotals = text.hasEnded && endsInTotals(records.filter(({ line }) => line > header.line))
  return tableReader(header, columns, hasTotals ? records.at(-1)?.line : undefined, options)
}

/** For a text with no well-formed record in its sample, and so with no header. */
function onlyBadRows(delimiter: string, firstLine: number): RowReader {
  const records = new CsvRecords(delimiter)
  const refuse = (read: readonly (CsvRecord | BadRow)[]): Row[] =>
    read
      .filter(({ line }) => line >= firstLine)
      .map((record) => (record.kind === 'bad' ? record : badRow(record.line, 'no header was found above it')))
  return { push: (text) => refuse(records.push(text)), end: () => refuse(records.end()) }
}

/** A row must have a cell for each column. Extra cells are allowed only if they are empty. */
function fits(cells: readonly string[], width: number): boolean {
  return cells.length === width || (cells.length > width && cells.slice(width).every((cell) => cell === ''))
}

function tableReader(
  header: CsvRecord,
  columns: Column[],
  totalsLine: number | undefined,
  options: TableOptions,
): RowReader {
  const { name, missing, note, warn } = options
  const records = new CsvRecords(options.delimiter)
  const layout = objectLayout(columns.map(({ path }) => path))
  const width = columns.length
  let last: CsvRecord | BadRow | undefined

  function rowOf({ line, cells }: CsvRecord): Row {
    if (line === totalsLine) return badRow(line, 'it holds the totals of the rows above; delete it')
    if (cells.length === 1 && width > 1)
      return badRow(line, `${quote(cells.join())} is not a row of the table; delete it`)
    if (!fits(cells, width)) {
      const remedy =
        cells.length > width ? 'quote any cell that holds the delimiter' : 'write a blank cell for no value'
      return badRow(line, `the header has ${width} cells and this row has ${cells.length}; ${remedy}`)
    }
    const values: (string | undefined)[] = []
    for (const column of columns) {
      const text = cells[values.length] ?? ''
      if (!isDecoded(text)) return badRow(line, NOT_DECODED)
      const value = text.trim() === '' || missing?.includes(text) ? undefined : column.convert(text)
      if (typeof value === 'object') return badRow(line, explainProblem(column, text, value))
      values.push(value)
    }
    return { kind: 'json', line, json: layout(values) }
  }

  function rowsOf(read: readonly (CsvRecord | BadRow)[]): Row[] {
    const rows: Row[] = []
    for (const record of read) {
      // A bad row above the header may be the real header, so it is still reported.
      if (record.kind === 'record' && record.line <= header.line) continue
      last = record
      if (record.kind === 'bad') rows.push(record)
      else if (isSameRow(record, header)) note(`skipping line ${record.line}: it repeats the header`)
      else rows.push(rowOf(record))
    }
    return rows
  }

  function end(): Row[] {
    const rows = rowsOf(records.end())
    if (last === undefined) warn(`${name} has a CSV header on line ${header.line} and no rows below it`)
    else if (last.kind === 'record' && totalsLine === undefined && isTotalsRow(last)) {
      warn(`line ${last.line} looks like a row of totals, but is read like any other; delete it if it is one`)
    }
    return rows
  }

  return { push: (text) => rowsOf(records.push(text)), end }
}
