import type { AttributeType } from '@siftcast/schema'
import { dateOrderOf } from '../dates.js'
import { InputError, quote } from '../../base/input-errors.js'
import { type DecimalMark, isCode, isPlaceholder, NumberReader } from '../numbers.js'
import type { InputOptions } from '../options.js'
import { type Converter, converterFor, type Problem } from '../values.js'
import { type Guess, guessDecimalMark, guessType, type SampleCell } from './guess.js'
import type { NamedColumn } from './names.js'
import type { CsvRecord } from './records.js'

export interface Column extends NamedColumn {
  readonly type: AttributeType | undefined
  readonly convert: Converter
}

type ColumnOptions = InputOptions & { readonly name: string; readonly delimiter: string }

/** Gives each column its type and notation by the sample, says what it guessed, and stops at any doubt. */
export function typeColumns(
  named: readonly NamedColumn[],
  body: readonly CsvRecord[],
  options: ColumnOptions,
): Column[] {
  const { name, delimiter, note } = options
  const samples = named.map((column, index) => ({ column, cells: cellsOf(body, index, options.missing ?? []) }))
  const numeric = samples.filter(({ column, cells }) => {
    const type = column.declaration?.type ?? guessType(cells, undefined).type
    return type === 'number' || type === 'integer'
  })
  const mark =
    options.decimal ??
    guessDecimalMark(
      numeric.flatMap(({ cells }) => cells),
      delimiter,
      name,
    )
  if (mark === 'comma' && options.decimal === undefined) note('reading numbers with a decimal comma (see --decimal)')
  const numbers = new NumberReader(mark, delimiter !== ';')

  const columns = samples.map(({ column, cells }): Column => {
    const typed = column.declaration
      ? declaredColumn(column, column.declaration.type, cells, numbers, options)
      : guessedColumn(column, cells, { numbers, mark }, options)
    if (typed.type !== 'string') stopAtDoubt(typed, cells, name)
    return typed
  })
  const guessed = columns.filter(({ declaration, type }) => declaration === undefined && type !== undefined)
  if (guessed.length > 0) note(`guessed types: ${guessed.map(({ name, type }) => `${name}=${type ?? ''}`).join(', ')}`)
  return columns
}

function cellsOf(body: readonly CsvRecord[], column: number, missing: readonly string[]): SampleCell[] {
  const cells = body.map(({ line, cells }) => ({ line, text: cells[column] ?? '' }))
  return cells.filter(({ text }) => text.trim() !== '' && !missing.includes(text))
}

function stopAtDoubt(column: Column, cells: readonly SampleCell[], name: string): void {
  for (const { line, text } of cells) {
    const value = column.convert(text)
    if (typeof value !== 'string' && value.isDoubt) {
      throw new InputError(`${name}, line ${line}: ${explainProblem(column, text, value)}`)
    }
  }
}

function declaredColumn(
  column: NamedColumn,
  type: AttributeType,
  cells: readonly SampleCell[],
  numbers: NumberReader,
  options: ColumnOptions,
): Column {
  const shownOrder = type === 'timestamp' && !options.dateOrder ? dateOrderOf(cells.map(({ text }) => text)) : undefined
  if (shownOrder) options.note(`reading ${column.name} with the ${shownOrder === 'dmy' ? 'day' : 'month'} first`)
  return { ...column, type, convert: converterFor(type, { numbers, dateOrder: options.dateOrder ?? shownOrder }) }
}

function guessedColumn(
  column: NamedColumn,
  cells: readonly SampleCell[],
  { numbers, mark }: { numbers: NumberReader; mark: DecimalMark | undefined },
  { note, warn }: ColumnOptions,
): Column {
  const converterOf = ({ type }: Guess): Converter => {
    const convert = converterFor(type, { numbers, dateOrder: undefined })
    if (type === 'boolean') return (text) => (/^(true|false)$/i.test(text) ? convert(text) : NOT_BOOLEAN)
    return type === 'number' ? (text) => (isCode(text) ? CODE : convert(text)) : convert
  }
  if (cells.length === 0) {
    let convert: Converter | undefined
    const convertOnceSeen: Converter = (text) => {
      if (convert === undefined) {
        const guess = guessType([{ line: 0, text }], mark)
        note(`guessed types: ${column.name}=${guess.type}`)
        convert = converterOf(guess)
      }
      return convert(text)
    }
    return { ...column, type: undefined, convert: convertOnceSeen }
  }
  const guess = guessType(cells, mark)
  if (guess.type === 'string' && guess.instead !== undefined) {
    const { type, cause } = guess.instead
    const remedy = `${typeFlag(column.name, type)} ${type === 'number' ? 'reports such rows instead' : 'reads dates'}`
    warn(`${column.name} is read and compared as text, since ${cause}; ${remedy}`)
  }
  return { ...column, type: guess.type, convert: converterOf(guess) }
}

const CODE: Problem = { problem: 'would be spoilt as a number', isDoubt: false }
const NOT_BOOLEAN: Problem = { problem: 'is neither true nor false', isDoubt: false }

/** What is wrong with a cell, and the flag that would let it in. */
export function explainProblem(column: NamedColumn, text: string, { problem, isDoubt }: Problem): string {
  const cause = `${column.name}: ${quote(text)} ${problem}`
  if (isDoubt) return cause
  const asMissing = isPlaceholder(text) ? [`--missing ${shellWord(text)} reads it as blank`] : []
  const asText = column.declaration === undefined ? [`${typeFlag(column.name, 'string')} keeps the column as text`] : []
  return [cause, ...asMissing, ...asText].join('; ')
}

function typeFlag(name: string, type: AttributeType): string {
  return `--type ${shellWord(`${name}=${type}`)}`
}

function shellWord(text: string): string {
  return /^[\w=./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`
}
