import { InputError, quote } from '../../base/input-errors.js'
import { type Declaration, looseName } from '../declarations.js'
import { type DecimalMark, isNumber, isPlaceholder, readingsOf } from '../numbers.js'
import type { NamedInput } from '../options.js'
import { isDecoded, NOT_DECODED } from '../text.js'
import { isComment } from './comments.js'
import { looksLikeData } from './guess.js'
import { commonWidth, type CsvRecord } from './records.js'

const MAX_TITLE_ROWS = 50
const MAX_LABEL_ROWS = 8
const MIN_NUMBERS_BELOW_LABEL = 3
const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt):?$/i
const TOTAL_ROUNDING = 1e-3

interface TableSample {
  readonly header: CsvRecord
  /** The records to guess types from: no titles, units, totals or repeats of the header. */
  readonly body: readonly CsvRecord[]
  /** The first row, if it might be the real header. The evidence is weak, so this draws a warning and not an error. */
  readonly runnerUp?: CsvRecord | undefined
}

/** Finds the header below any titles, and stops where two lines could be it. `records` is not empty. */
export function findHeader(records: CsvRecord[], declarations: Declaration[], options: NamedInput): TableSample {
  const certain = chosenHeader(records, declarations, options)
  const header = certain ?? likelyHeader(records, options.name)
  if (!header.cells.every(isDecoded)) throw new InputError(`${options.name}, line ${header.line}: ${NOT_DECODED}`)
  const below = records.filter((record) => record.line > header.line && !isSameRow(record, header))
  const body = below.filter((record, index) => index < below.length - 1 || !isTotalsRow(record))

  for (const [index, record] of body.slice(0, MAX_LABEL_ROWS).entries()) {
    const isAfterGap = record.line > (body[index - 1] ?? header).line + 1
    if (index > 0 && !isAfterGap) continue
    if (countLabels(record, body.slice(index + 1)) < (isAfterGap ? 1 : 2)) continue
    const isFull = filledCount(record) >= filledCount(header)
    if (certain === undefined && isFull) throw twoHeaders(options.name, header, record)
    // A row of units would make number columns look like text, so the guess skips it. It is later reported as bad.
    if (index === 0) return { header, body: body.slice(1) }
  }
  return { header, body, runnerUp: certain === undefined ? runnerUpOf(header, body) : undefined }
}

/** A first row of words alone, set apart by an empty line or standing above a column of numbers. */
function runnerUpOf(header: CsvRecord, [first, ...below]: readonly CsvRecord[]): CsvRecord | undefined {
  if (first === undefined || filledCount(first) < filledCount(header)) return undefined
  if (first.cells.some((cell) => isNumber(cell) || looksLikeData(cell))) return undefined
  const isSetApart = first.line > header.line + 1 && below[0]?.line === first.line + 1
  return isSetApart || countLabels(first, below) > 0 ? first : undefined
}

export function isSameRow(a: CsvRecord, b: CsvRecord): boolean {
  return a.cells.length === b.cells.length && a.cells.every((cell, index) => cell === b.cells[index])
}

export function isTotalsRow({ cells }: CsvRecord): boolean {
  return TOTAL.test(cells.find((cell) => cell !== '') ?? '')
}

/** Whether the last of the records is called a total, and has a number that is the sum of those above it. */
export function endsInTotals(records: readonly CsvRecord[]): boolean {
  const [above, last] = [records.slice(0, -1), records.at(-1)]
  if (last === undefined || above.length < 2 || !isTotalsRow(last)) return false
  const isSum = (mark: DecimalMark, column: number): boolean => {
    const valueOf = ({ cells }: CsvRecord): number => Number(readingsOf(cells[column] ?? '')[mark] ?? 0)
    const sum = above.reduce((total, record) => total + valueOf(record), 0)
    return sum !== 0 && Math.abs(sum - valueOf(last)) <= Math.abs(sum) * TOTAL_ROUNDING
  }
  return last.cells.some((_, column) => isSum('point', column) || isSum('comma', column))
}

/** The header that the user names by its line, or that has two or more names which they declared. */
function chosenHeader(records: CsvRecord[], declarations: Declaration[], options: NamedInput): CsvRecord | undefined {
  const { name, headerLine } = options
  if (headerLine !== undefined) {
    const header = records.find(({ line }) => line === headerLine)
    if (header === undefined)
      throw new InputError(`${name} has no column names on line ${headerLine}; check --header-line`)
    return header
  }
  const declared = new Set(declarations.map(({ name }) => looseName(name)))
  const isDeclared = (cell: string): boolean => declared.has(looseName(cell))
  const known = records.slice(0, MAX_TITLE_ROWS).map(({ cells }) => new Set(cells.filter(isDeclared)).size)
  const most = Math.max(...known)
  return most >= 2 ? records[known.indexOf(most)] : undefined
}

/** The first record that has a name for every column that is mostly filled. */
function likelyHeader(records: readonly CsvRecord[], name: string): CsvRecord {
  const { width } = commonWidth(records)
  const table = records.filter(({ cells }) => cells.length === width)
  const fills = Array.from({ length: width }, (_, column) => table.filter(({ cells }) => cells[column] !== '').length)
  const usedColumns = fills.filter((fill) => fill > 0).length
  const isTitle = (record: CsvRecord): boolean => filledCount(record) * 2 <= usedColumns || isComment(record, width)
  // pandas and R leave the first column without a name.
  const isComplete = ({ cells }: CsvRecord): boolean =>
    fills.every((fill, column) => column === 0 || fill * 2 <= table.length || (cells[column] ?? '') !== '')
  const isIndexed = ({ cells }: CsvRecord): boolean => cells[0] === '' && cells.length === 2 && width === 2

  const top = records.slice(0, MAX_TITLE_ROWS)
  const header = top.find((record) => isComplete(record) && (isIndexed(record) || !isTitle(record))) ?? top[0]
  if (header === undefined) throw new InputError(`${name} has no header`)
  const above = records.slice(0, records.indexOf(header))
  const rival = above.findLast((record) => !isTitle(record))
  const value = header.cells.find(looksLikeData)
  if (value !== undefined) {
    const first = rival ?? above.at(-1)
    const other = first === undefined ? '' : `, and line ${first.line} does not name all its cells`
    throw new InputError(
      `${name}: line ${header.line} holds ${quote(value)}, which looks like data rather than a column name${other}; ` +
        `add a line of column names, or point to it with --header-line ${(first ?? header).line}`,
    )
  }
  if (rival !== undefined && countLabels(header, records.slice(above.length + 1)) === 0) {
    throw twoHeaders(name, rival, header)
  }
  return header
}

/** In how many columns of numbers the record has a word. It is 0 if the record has a number in any of them. */
function countLabels(record: CsvRecord, below: readonly CsvRecord[]): number {
  const cellsAboveNumbers = record.cells.filter((_, column) => {
    const values = below.slice(0, 100).map(({ cells }) => cells[column] ?? '')
    const present = values.filter((value) => value !== '' && !isPlaceholder(value))
    return present.length >= MIN_NUMBERS_BELOW_LABEL && present.every(isNumber)
  })
  if (cellsAboveNumbers.some(isNumber)) return 0
  return cellsAboveNumbers.filter((cell) => cell !== '' && !isPlaceholder(cell)).length
}

function twoHeaders(name: string, first: CsvRecord, second: CsvRecord): InputError {
  return new InputError(
    `${name}: the column names could be on line ${first.line} or on line ${second.line}; say which with --header-line`,
  )
}

function filledCount({ cells }: CsvRecord): number {
  return cells.filter((cell) => cell !== '').length
}
