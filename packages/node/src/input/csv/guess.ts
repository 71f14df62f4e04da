import { isIsoDate, looksLikeDate } from '../dates.js'
import { InputError, quote } from '../../base/input-errors.js'
import { type DecimalMark, isCode, isDecoratedNumber, isPlaceholder, readingsOf } from '../numbers.js'

/** A cell of the sample that is not blank. */
export interface SampleCell {
  readonly line: number
  readonly text: string
}

export type Guess =
  | { readonly type: 'number' | 'boolean' }
  /** `instead` is the type that the column probably should have had, and why it has not. */
  | { readonly type: 'string'; readonly instead?: { readonly type: 'number' | 'timestamp'; readonly cause: string } }

/** A column's type by its first cells. Text is the safe answer, since it changes nothing. */
export function guessType(cells: readonly SampleCell[], mark: DecimalMark | undefined): Guess {
  const values = cells.filter(({ text }) => !isPlaceholder(text))
  const [first] = values
  if (first === undefined) return { type: 'string' }
  if (values.every(({ text }) => /^(true|false)$/i.test(text))) return { type: 'boolean' }
  if (values.every(({ text }) => looksLikeDate(text))) {
    const odd = values.find(({ text }) => !isIsoDate(text))
    return odd === undefined ? { type: 'string' } : textInsteadOf('timestamp', odd)
  }
  const isNumeric = ({ text }: SampleCell): boolean => isNumber(text, undefined) || isDecoratedNumber(text)
  if (values.some(({ text }) => isCode(text)) || !isMostly(values, isNumeric)) return { type: 'string' }
  const odd = values.find(({ text }) => !isNumber(text, mark))
  return odd === undefined ? { type: 'number' } : textInsteadOf('number', odd)
}

function isMostly(cells: readonly SampleCell[], test: (cell: SampleCell) => boolean): boolean {
  return cells.filter(test).length * 2 >= cells.length
}

function textInsteadOf(type: 'number' | 'timestamp', { line, text }: SampleCell): Guess {
  return { type: 'string', instead: { type, cause: `line ${line} has ${quote(text)}` } }
}

function isNumber(text: string, mark: DecimalMark | undefined): boolean {
  const readings = readingsOf(text)
  return (mark === undefined ? (readings.point ?? readings.comma) : readings[mark]) !== undefined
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
