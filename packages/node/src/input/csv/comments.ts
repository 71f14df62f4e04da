import { isNumber, isPlaceholder } from '../numbers.js'
import type { NamedInput } from '../options.js'
import { DELIMITERS } from './delimiter.js'
import { looksLikeData } from './guess.js'
import { type CsvRecord, recordsOf } from './records.js'

/** A spreadsheet puts quotes around a comment that has commas. `#12` is a rank or an order's number. */
const COMMENT = /^(#(?!\d+[,;\t|])|"#(?!\d+").*")/
/** As in `#id,name` and `#,name`, where the sign belongs to a name. */
const TIGHT = /^"?#\S/
const BLANK = /^[\s,;|]*$/
const RANK = /^#\d+$/
const PROSE = /[,;] /
const MAX_HEADER_RIVALS = 50
const ROWS_BELOW = 20

/** How many lines at the start of a table are surely `#` comments. The header is then chosen among the rest. */
export function countCommentLines(sample: string, { delimiter, headerLine }: NamedInput): number {
  if (!COMMENT.test(sample.trimStart())) return 0
  const marked = new MarkedLines(sample, delimiter)
  const { end } = marked
  if (headerLine !== undefined) return Math.min(headerLine - 1, end === -1 ? marked.lines.length : end)
  if (end === -1) return 0
  // A cell spans lines here, so they cannot be judged one by one.
  if (marked.lineAt(end).split('"').length % 2 === 0) return marked.all.at(-1) ?? 0
  if (marked.holdsData(end)) return startAboveData(marked)
  return marked.endNamesData ? end : startAboveWords(marked)
}

/** Whether a record that is left above the header is a comment all the same. */
export function isComment({ cells }: CsvRecord, tableWidth: number): boolean {
  return cells.length !== tableWidth && cells[0]?.startsWith('#') === true
}

/** The first unmarked line is a row, so the header has a sign. */
function startAboveData(marked: MarkedLines): number {
  const { all, rivals, firstTight } = marked
  if (firstTight !== undefined && !marked.holdsData(firstTight)) return firstTight
  return rivals.findLast((at) => !marked.holdsData(at)) ?? all[0] ?? 0
}

/** In a table of words alone, only the spelling tells. */
function startAboveWords(marked: MarkedLines): number {
  const { all, rivals, firstTight, end } = marked
  const [[rival = end], [first = end]] = [rivals, all]
  if (all.length === 1 || (rivals.length === 1 && !PROSE.test(marked.lineAt(rival)))) return rival
  return firstTight ?? (TIGHT.test(marked.lineAt(first)) && marked.fillsRow(first) ? first : end)
}

/** The lines above a table's first unmarked one, which are comments, or its header and first rows. */
class MarkedLines {
  /** The first line that has no `#` and is not blank, or -1. */
  readonly end: number
  readonly lines: string[]
  /** The table's own is not known yet, since comments would mislead the choice. */
  private readonly delimiters: string[]

  constructor(sample: string, delimiter: string | undefined) {
    this.lines = sample.split('\n')
    this.end = this.lines.findIndex((line) => !COMMENT.test(line) && !BLANK.test(line))
    const splitting = (delimiter === undefined ? DELIMITERS : [delimiter]).filter(
      (one) => this.cellsAt(this.end, one).length > 1,
    )
    this.delimiters = splitting.length > 0 ? splitting : [delimiter ?? ',']
  }

  get all(): number[] {
    return [...this.lines.slice(0, this.end).keys()].filter((at) => COMMENT.test(this.lineAt(at)))
  }

  /** The last of them, as far up as each has a cell for every column. */
  get rivals(): number[] {
    const nearest = this.all.slice(-MAX_HEADER_RIVALS)
    return nearest.slice(nearest.findLastIndex((at) => !this.fillsRow(at)) + 1)
  }

  /** The rival from which on all have the sign on a name. */
  get firstTight(): number | undefined {
    const { rivals } = this
    return rivals[rivals.findLastIndex((at) => !TIGHT.test(this.lineAt(at))) + 1]
  }

  /** The unmarked line names a column of numbers or dates. */
  get endNamesData(): boolean {
    return this.delimiters.some((between) => {
      const rows = Array.from({ length: ROWS_BELOW }, (_, index) => this.cellsAt(this.end + 1 + index, between))
      return this.cellsAt(this.end, between).some((cell, column) =>
        isNameAbove(
          cell,
          rows.map((cells) => cells[column] ?? ''),
        ),
      )
    })
  }

  lineAt(at: number): string {
    return this.lines[at] ?? ''
  }

  /** Years may name columns, but not all of them. */
  holdsData(at: number): boolean {
    return this.delimiters
      .map((between) => this.cellsAt(at, between))
      .some(
        (cells) =>
          cells.length > 0 && (RANK.test(cells[0] ?? '') || cells.some(looksLikeData) || cells.every(isNumber)),
      )
  }

  fillsRow(at: number): boolean {
    const lastFilled = (line: number, between: string): number => this.cellsAt(line, between).findLastIndex(Boolean)
    return this.delimiters.some((between) => lastFilled(at, between) >= lastFilled(this.end, between))
  }

  private cellsAt(at: number, between: string): readonly string[] {
    return recordsOf(this.lineAt(at), between, true)[0]?.cells ?? []
  }
}
/** Whether the cells below are numbers or dates, and this one is not of their kind. */
function isNameAbove(cell: string, below: readonly string[]): boolean {
  const isPresent = (text: string): boolean => text !== '' && !isPlaceholder(text)
  const values = below.filter(isPresent)
  const data = values.filter((value) => isNumber(value) || looksLikeData(value))
  if (!isPresent(cell) || data.length * 2 <= values.length) return false
  return !isNumber(cell) || data.some((value) => !/^\d{3,4}$/.test(value))
}
