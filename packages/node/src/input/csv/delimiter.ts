import { InputError } from '../../base/input-errors.js'
import { commonWidth, recordsOf } from './records.js'

export const DELIMITERS = ['\t', ';', ',', '|']
const SAMPLE_CHARS = 32 * 1024

/** The line with which a file tells Excel its delimiter. */
export const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*\n/i

/** The delimiter that cuts the most lines into the same number of cells. */
export function detectDelimiter(sample: string, name: string): string {
  const declared = SEPARATOR_LINE.exec(sample)?.[1]
  if (declared !== undefined) return declared
  const start = sample.slice(0, Math.max(SAMPLE_CHARS, sample.indexOf('\n') + 1))
  const [best, next] = DELIMITERS.map((delimiter) => {
    const records = recordsOf(start, delimiter, start.length === sample.length)
    const split = records.filter((record) => record.cells.length > 1)
    return { delimiter, isCommon: split.length * 2 >= records.length, ...commonWidth(split) }
  })
    .filter(({ count, isCommon }) => count > 0 && isCommon)
    .sort((a, b) => b.count - a.count || b.width - a.width)
  if (best === undefined) return ','
  // A tab is hardly ever part of a cell, so it wins a tie.
  if (best.delimiter !== '\t' && best.count === next?.count && best.width === next.width) {
    throw new InputError(
      `${name}: both "${best.delimiter}" and "${next.delimiter}" could separate the cells; say which, as in --delimiter '${best.delimiter}'`,
    )
  }
  return best.delimiter
}
