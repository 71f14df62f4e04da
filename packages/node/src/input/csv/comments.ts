import { isNumber, isPlaceholder } from '../numbers.js'
import type { NamedInput } from '../options.js'
import { DELIMITERS } from './delimiter.js'
import { looksLikeData } from './header.js'
import { recordsOf } from './records.js'

/** A spreadsheet puts quotes around a comment that has commas. `#12` is a rank or an order's number. */
const COMMENT = /^(#(?!\d+[,;\t|])|"#(?!\d+").*")/
/** As in `#id,name` and `#,name`, where the sign belongs to a name. */
const TIGHT = /^"?#\S/
const BLANK = /^[\s,;|]*$/
const RANK = /^#\d+$/
const PROSE = /[,;] /
const MAX_HEADER_RIVALS = 50
const ROWS_BELOW = 20

/** How many lines at the start of a table are `#` comments. A header that starts with `#` is not one. */
export function countCommentLines(sample: string, { delimiter, headerLine }: NamedInput): number {
  if (!COMMENT.test(sample.trimStart())) return 0
  const lines = sample.split('\n')
  const end = lines.findIndex((line) => !COMMENT.test(line) && !BLANK.test(line))
  if (headerLine !== undefined) return Math.min(headerLine - 1, end === -1 ? lines.length : end)
  if (end === -1) return 0

  const cellsAt = (at: number, between: string): readonly string[] =>
    recordsOf(lines[at] ?? '', between, true)[0]?.cells ?? []
  const splitting = (delimiter === undefined ? DELIMITERS : [delimiter]).filter((one) => cellsAt(end, one).length > 1)
  const delimiters = splitting.length > 0 ? splitting : [delimiter ?? ',']
  // Years may name columns, but not all of them.
  const isData = (cells: readonly string[]): boolean =>
    RANK.test(cells[0] ?? '') || cells.some(looksLikeData) || cells.every(isNumber)
  const holdsData = (at: number): boolean =>
    delimiters.map((one) => cellsAt(at, one)).some((cells) => cells.length > 0 && isData(cells))
  const fillsRow = (at: number): boolean =>
    delimiters.some(
      (one) => cellsAt(at, one).findLastIndex(Boolean) + 1 >= cellsAt(end, one).findLastIndex(Boolean) + 1,
    )

  const marked = [...lines.slice(0, end).keys()].filter((at) => COMMENT.test(lines[at] ?? ''))
  const nearest = marked.slice(-MAX_HEADER_RIVALS)
  const rivals = nearest.slice(nearest.findLastIndex((at) => !fillsRow(at)) + 1)
  // A cell spans lines here, so they cannot be judged one by one.
  if ((lines[end] ?? '').split('"').length % 2 === 0) return marked.at(-1) ?? 0
  const firstTight = rivals[rivals.findLastIndex((at) => !TIGHT.test(lines[at] ?? '')) + 1]
  if (holdsData(end)) {
    if (firstTight !== undefined && !holdsData(firstTight)) return firstTight
    return rivals.findLast((at) => !holdsData(at)) ?? marked[0] ?? 0
  }
  const below = lines.slice(end + 1, end + 1 + ROWS_BELOW).map((_, index) => end + 1 + index)
  const namesData = (between: string): boolean => {
    const rows = below.map((at) => cellsAt(at, between))
    return cellsAt(end, between).some((cell, column) =>
      isNameAbove(
        cell,
        rows.map((cells) => cells[column] ?? ''),
      ),
    )
  }
  if (delimiters.some(namesData)) return end
  // In a table of words alone, only the spelling tells.
  const [rival = end] = rivals
  if (marked.length === 1 || (rivals.length === 1 && !PROSE.test(lines[rival] ?? ''))) return rival
  return firstTight ?? marked.slice(0, 1).find((at) => TIGHT.test(lines[at] ?? '') && fillsRow(at)) ?? end
}

/** Whether the cells below are numbers or dates, and this one is not of their kind. */
function isNameAbove(cell: string, below: readonly string[]): boolean {
  const isPresent = (text: string): boolean => text !== '' && !isPlaceholder(text)
  const values = below.filter(isPresent)
  const data = values.filter((value) => isNumber(value) || looksLikeData(value))
  if (!isPresent(cell) || data.length * 2 <= values.length) return false
  return !isNumber(cell) || data.some((value) => !/^\d{3,4}$/.test(value))
}
