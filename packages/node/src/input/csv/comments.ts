import { isNumber } from '../numbers.js'
import type { NamedInput } from '../options.js'
import { DELIMITERS } from './delimiter.js'
import { looksLikeData } from './header.js'
import { recordsOf } from './records.js'

/** A spreadsheet puts quotes around a comment that has commas. */
const COMMENT = /^"?#/
/** As in `#id,name` and `#,name`, where the sign belongs to a name. */
const TIGHT = /^"?#\S/
const BLANK = /^[\s,;|]*$/
const MAX_HEADER_RIVALS = 50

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
  const isData = (cells: readonly string[]): boolean => cells.some(looksLikeData) || cells.every(isNumber)
  const holdsData = (at: number): boolean =>
    delimiters.map((one) => cellsAt(at, one)).some((cells) => cells.length > 0 && isData(cells))
  const fillsRow = (at: number): boolean =>
    delimiters.some(
      (one) => cellsAt(at, one).findLastIndex(Boolean) + 1 >= cellsAt(end, one).findLastIndex(Boolean) + 1,
    )

  const marked = [...lines.slice(0, end).keys()].filter((at) => COMMENT.test(lines[at] ?? ''))
  const nearest = marked.slice(-MAX_HEADER_RIVALS)
  const rivals = nearest.slice(nearest.findLastIndex((at) => !fillsRow(at)) + 1)
  if (holdsData(end)) return rivals.findLast((at) => !holdsData(at)) ?? marked[0] ?? 0
  // Words above data are the header. In a table of words alone, only the spelling tells.
  if (holdsData(end + 1)) return end
  if (marked.length === 1) return rivals[0] ?? end
  return rivals[rivals.findLastIndex((at) => !TIGHT.test(lines[at] ?? '')) + 1] ?? end
}
