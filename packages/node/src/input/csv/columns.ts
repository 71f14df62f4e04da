import type { Attribute, AttributeType } from '@siftcast/schema'
import { dateOrderOf } from '../dates.js'
import { InputError, quote } from '../../base/input-errors.js'
import { convertDeclared, isList, separatorOf } from '../lists.js'
import { type DecimalMark, isCode, isPlaceholder, NumberReader, type Problem } from '../numbers.js'
import type { ColumnInfo, NamedInput } from '../options.js'
import { convert, NOT_BOOLEAN } from '../values.js'
import { guessDecimalMark, guessType, type SampleCell } from './guess.js'
import type { NamedColumn } from './names.js'
import type { CsvRecord } from './records.js'

export interface Column extends ColumnInfo {
  readonly convert: (text: string) => string | Problem
}

export type TableOptions = NamedInput & { readonly delimiter: string }

/** Gives each column its type and notation by the sample, says what it guessed, and stops at any doubt. */
export function typeColumns(
  named: readonly NamedColumn[],
  body: readonly CsvRecord[],
  options: TableOptions,
): Column[] {
  const { name, delimiter, note } = options
  const samples = named.map((column, index) => ({ column, cells: cellsOf(body, index, options.missing ?? []) }))
  const numeric = samples.flatMap(({ column, cells }) => {
    const type = column.declaration?.type ?? guessType(cells).type
    return type === 'number' || type === 'integer' ? cells : []
  })
  const mark = options.decimal ?? guessDecimalMark(numeric, delimiter, name)
  if (mark === 'comma' && options.decimal === undefined) note('reading numbers with a decimal comma (see --decimal)')
  const context = { ...options, mark, numbers: new NumberReader(mark, delimiter !== ';') }

  const columns = samples.map(({ column, cells }) => {
    const declared = column.declaration
    const typed = declared ? declaredColumn(column, declared, cells, context) : guessedColumn(column, cells, context)
    if (typed.type !== 'string') stopAtDoubt(typed, cells, name)
    return typed
  })
  const guessed = columns.flatMap(({ name, declaration, type }) => (type && !declaration ? `${name}=${type}` : []))
  if (guessed.length > 0) note(`guessed types: ${guessed.join(', ')}`)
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

/** What all the columns of a file share. */
type Context = NamedInput & { readonly mark: DecimalMark | undefined; readonly numbers: NumberReader }

function declaredColumn(
  column: NamedColumn,
  declared: Pick<Attribute, 'type' | 'of'>,
  cells: SampleCell[],
  context: Context,
): Column {
  const { numbers, dateOrder, timestamps, note } = context
  const { type, of } = declared
  const texts = cells.map(({ text }) => text)
  const hasDecimalCommas = of === 'number' && context.mark === 'comma'
  const shown = type === 'array' ? separatorOf(texts) : undefined
  const separator = hasDecimalCommas && shown !== '|' ? ';' : shown
  if (shown !== undefined) note(`reading ${column.name} as lists with "${separator}" between the elements`)
  const dates =
    separator === undefined ? texts : texts.flatMap((text) => text.split(separator).map((date) => date.trim()))
  const shownOrder = (of ?? type) === 'timestamp' && !dateOrder ? dateOrderOf(dates) : undefined
  if (shownOrder) note(`reading ${column.name} with the ${shownOrder === 'dmy' ? 'day' : 'month'} first`)
  const notation = { numbers, dateOrder: dateOrder ?? shownOrder, separator, timestamps }
  const named = { name: column.name, type, of }
  return { ...column, type, convert: (text) => convertDeclared(text, named, notation) }
}

/** A column that is blank throughout the sample takes its type from its first value. */
function guessedColumn(column: NamedColumn, cells: SampleCell[], { numbers, mark, note, warn }: Context): Column {
  const guess = cells.length === 0 ? undefined : guessType(cells, mark)
  if (guess?.instead !== undefined) {
    const { type, odd } = guess.instead
    const remedy = `${typeFlag(column.name, type)} ${type === 'number' ? 'reports such rows instead' : 'reads dates'}`
    warn(`${column.name} is read and compared as text, since line ${odd.line} has ${quote(odd.text)}; ${remedy}`)
  }
  let type = guess?.type
  const convertGuessed = (text: string): string | Problem => {
    if (type === undefined) {
      type = guessType([{ line: 0, text }], mark).type
      note(`guessed types: ${column.name}=${type}`)
    }
    if (type === 'boolean' && !/^(true|false)$/i.test(text)) return NOT_BOOLEAN
    if (type === 'array')
      return isList(text)
        ? convertDeclared(text, { name: column.name, type, of: undefined }, { numbers })
        : { problem: 'is not a list' }
    return type === 'number' && isCode(text) ? { problem: 'would be spoilt as a number' } : convert(text, type, numbers)
  }
  return { ...column, type, convert: convertGuessed }
}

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
