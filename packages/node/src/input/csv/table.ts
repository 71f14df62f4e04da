import { declarationsOf, looseName } from '../declarations.js'
import { quote } from '../../base/input-errors.js'
import { type ObjectLayout, objectLayout } from '../object-layout.js'
import type { InputOptions } from '../options.js'
import { type BadRow, badRow, type Row, type RowReader } from '../rows.js'
import type { SampledText } from '../sampled-text.js'
import { isDecoded, NOT_DECODED } from '../text.js'
import { type Column, explainProblem, typeColumns } from './columns.js'
import { detectDelimiter, SEPARATOR_LINE } from './delimiter.js'
import { endsInTotals, findHeader, isSameRow, isTotalsRow } from './header.js'
import { nameColumns } from './names.js'
import { type CsvRecord, CsvRecords, recordsOf } from './records.js'

/** The header, the types and the notation are told from this much text. */
const SAMPLE_CHARS = 512 * 1024
const MAX_SAMPLE_CHARS = 4 * 1024 * 1024

/** Studies the start of a CSV text, and gives a reader for the whole of it. */
export async function openTable(text: SampledText, name: string, options: InputOptions): Promise<RowReader> {
  const hasRow = (start: string): boolean =>
    start
      .slice(0, start.lastIndexOf('\n') + 1)
      .trim()
      .includes('\n')
  const isEnough = (start: string): boolean =>
    start.length >= MAX_SAMPLE_CHARS || (start.length >= SAMPLE_CHARS && hasRow(start))
  const sample = await text.sample(isEnough, hasRow)
  const delimiter = options.delimiter ?? detectDelimiter(sample, name)
  const firstLine = SEPARATOR_LINE.test(sample) ? 2 : 1
  const records = recordsOf(sample, delimiter, text.hasEnded).filter(({ line }) => line >= firstLine)
  const [first] = records
  if (first === undefined) return onlyBadRows(delimiter, firstLine)

  const declarations = declarationsOf(options)
  const declaredNames = new Set(declarations.map(({ name }) => looseName(name)))
  const isDeclared = (cell: string): boolean => declaredNames.has(looseName(cell))
  const { header, body, runnerUp } = findHeader(records, { name, headerLine: options.headerLine, isDeclared })
  if (header !== first && options.headerLine === undefined) {
    options.note(`taking line ${header.line} as the header and skipping what is above it (see --header-line)`)
  }
  if (runnerUp !== undefined) {
    options.warn(`taking line ${header.line} as the header; if it is a title, add --header-line ${runnerUp.line}`)
  }
  const named = nameColumns(header, { name, declarations, warn: options.warn })
  const fitting = body.filter(({ cells }) => fits(cells, named.length) && cells.every(isDecoded))
  const columns = typeColumns(named, fitting, { ...options, name, delimiter })
  options.onColumns?.(columns)
  const hasTotals = text.hasEnded && endsInTotals(records.filter(({ line }) => line > header.line))
  const totalsLine = hasTotals ? records.at(-1)?.line : undefined
  return new TableReader(header, columns, { ...options, name, delimiter, totalsLine })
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

type TableOptions = InputOptions & {
  readonly name: string
  readonly delimiter: string
  readonly totalsLine: number | undefined
}

class TableReader implements RowReader {
  readonly #header: CsvRecord
  readonly #columns: readonly Column[]
  readonly #options: TableOptions
  readonly #records: CsvRecords
  readonly #layout: ObjectLayout
  #last: CsvRecord | BadRow | undefined

  constructor(header: CsvRecord, columns: readonly Column[], options: TableOptions) {
    this.#header = header
    this.#columns = columns
    this.#options = options
    this.#records = new CsvRecords(options.delimiter)
    this.#layout = objectLayout(columns.map(({ path }) => path))
  }

  push(text: string): Row[] {
    return this.#rowsOf(this.#records.push(text))
  }

  end(): Row[] {
    const rows = this.#rowsOf(this.#records.end())
    const { name, warn } = this.#options
    if (this.#last === undefined) warn(`${name} has a CSV header on line ${this.#header.line} and no rows below it`)
    else if (this.#last.kind === 'record' && this.#options.totalsLine === undefined && isTotalsRow(this.#last)) {
      warn(`line ${this.#last.line} looks like a row of totals, but is read like any other; delete it if it is one`)
    }
    return rows
  }

  #rowsOf(records: readonly (CsvRecord | BadRow)[]): Row[] {
    const rows: Row[] = []
    for (const record of records) {
      // A bad row above the header may be the real header, so it is still reported.
      if (record.kind === 'record' && record.line <= this.#header.line) continue
      this.#last = record
      if (record.kind === 'bad') rows.push(record)
      else if (isSameRow(record, this.#header))
        this.#options.note(`skipping line ${record.line}: it repeats the header`)
      else rows.push(this.#rowOf(record))
    }
    return rows
  }

  #rowOf({ line, cells }: CsvRecord): Row {
    const width = this.#columns.length
    if (line === this.#options.totalsLine) return badRow(line, 'it holds the totals of the rows above; delete it')
    if (cells.length === 1 && width > 1)
      return badRow(line, `${quote(cells.join())} is not a row of the table; delete it`)
    if (!fits(cells, width)) {
      const remedy =
        cells.length > width ? 'quote any cell that holds the delimiter' : 'write a blank cell for no value'
      return badRow(line, `the header has ${width} cells and this row has ${cells.length}; ${remedy}`)
    }
    const values: (string | undefined)[] = []
    for (const column of this.#columns) {
      const text = cells[values.length] ?? ''
      if (!isDecoded(text)) return badRow(line, NOT_DECODED)
      const value = text.trim() === '' || this.#options.missing?.includes(text) ? undefined : column.convert(text)
      if (typeof value === 'object') return badRow(line, explainProblem(column, text, value))
      values.push(value)
    }
    return { kind: 'json', line, json: this.#layout(values) }
  }
}
