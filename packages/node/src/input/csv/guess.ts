import { isIsoDate, looksLikeDate } from '../dates.js'
import { InputError, quote } from '../../base/input-errors.js'
import { isList } from '../lists.js'
import { type DecimalMark, isCode, isDecoratedNumber, isNumber, isPlaceholder, readingsOf } from '../numbers.js'

const YEAR = /^(19|20)\d\d$/
const DATE = /^\d{1,4}[./-]\d{1,2}[./-]\d{1,4}\b/

/** A cell of the sample that is not blank. */
export interface SampleCell {
  readonly line: number
  readonly text: string
}

export interface Guess {
  readonly type: 'number' | 'boolean' | 'string' | 'array'
  /** The type that a column of text probably should have had, and the cell that stands in the way. */
  readonly instead?: { readonly type: 'number' | 'timestamp'; readonly odd: SampleCell }
}

/** A column's type by its first cells. Text is the safe answer, since it changes nothing. */
export function guessType(cells: readonly SampleCell[], mark?: DecimalMark): Guess {
  const values = cells.filter(({ text }) => !isPlaceholder(text))
  if (values.length === 0) return { type: 'string' }
  if (values.every(({ text }) => /^(true|false)$/i.test(text))) return { type: 'boolean' }
  if (values.every(({ text }) => isList(text))) return { type: 'array' }
  if (values.every(({ text }) => looksLikeDate(text))) {
    const odd = values.find(({ text }) => !isIsoDate(text))
    return { type: 'string', instead: odd && { type: 'timestamp', odd } }
  }
  const numeric = values.filter(({ text }) => isNumber(text) || isDecoratedNumber(text))
  if (values.some(({ text }) => isCode(text)) || numeric.length * 2 < values.length) return { type: 'string' }
  const odd = values.find(({ text }) => (mark === undefined ? !isNumber(text) : readingsOf(text)[mark] === undefined))
  return odd === undefined ? { type: 'number' } : { type: 'string', instead: { type: 'number', odd } }
}

/** The decimal mark that the cells of a file's number columns show, if they show one. */
export function guessDecimalMark(
  cells: readonly SampleCell[],
  delimiter: string,
  name: string,
): DecimalMark | undefined {
  const shown: Partial<Record<DecimalMark, SampleCell>> = {}
  for (const cell of cells) {
    if (!/[.,]/.test(cell.text)) continue
    const { point, comma } = readingsOf(cell.text)
    if (point === undefined && comma !== undefined) shown.comma ??= cell
    // Where commas separate the cells, 1.234 is a fraction, and a quoted "1,2" beside it is more likely a list.
    else if (delimiter === ',' && point !== undefined && cell.text.includes('.')) return 'point'
    else if (point !== undefined && comma === undefined) shown.point ??= cell
  }
  if (shown.point === undefined) return shown.comma === undefined ? undefined : 'comma'
  if (shown.comma === undefined) return 'point'
  throw new InputError(
    `${name}: line ${shown.point.line} has ${quote(shown.point.text)} but line ${shown.comma.line} has ` +
      `${quote(shown.comma.text)}; say which is a number with --decimal point or --decimal comma`,
  )
}

/** Whether a cell is unlikely to name a column, as a year well may. */
export function looksLikeData(cell: string): boolean {
  return DATE.test(cell) || (isNumber(cell) && !YEAR.test(cell))
}
