import Papa from 'papaparse'
import { type BadRow, badRow, ROW_TOO_LONG, type RowReader } from '../rows.js'

export interface CsvRecord {
  readonly kind: 'record'
  /** Where it starts: a quoted cell may hold line breaks. */
  readonly line: number
  readonly cells: readonly string[]
}

/** No longer record fits in an event. */
const MAX_RECORD_CHARS = 1024 * 1024
const BLOCK_LINES = 64
const BLANK_BESIDE_QUOTE = /"(?:[^\S\n]|(?<=[^\S\n]"))/
const STRAY_QUOTE = 'a quote is not closed where its cell ends; inside quotes, write " as ""'
/** Put at the start of a quoted cell, as papaparse does not say which cells were. Decoded text has no `\r`. */
const QUOTED = '\r'

/** One record of several lines, or a record for each line. */
type Parsed = { rows: string[][]; lineCount: number }

/**
 * Reads RFC 4180 text as it arrives, dropping empty records and the blanks around unquoted cells.
 * papaparse is given few lines at a time, because it lets a stray quote swallow all the rows below.
 */
export class CsvRecords implements RowReader<CsvRecord | BadRow> {
  readonly #delimiter: string
  /** A cell's opening quote with the spaces before it, and the rest of the cell unless a stray quote follows. */
  readonly #quotedCell: RegExp
  #text = ''
  #line = 1
  #isSkippingLine = false

  constructor(delimiter: string) {
    this.#delimiter = delimiter
    const edge = `[\\n\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}]`
    const spaces = delimiter === ' ' ? '' : ' *'
    this.#quotedCell = new RegExp(`(?<=^|${edge})${spaces}"([^"]*(?:""[^"]*)*(?:"(?=\\s*?${edge})|$))?`, 'g')
  }

  push(text: string): (CsvRecord | BadRow)[] {
    return this.#read(this.#text + text, false)
  }

  end(): (CsvRecord | BadRow)[] {
    return this.#read(`${this.#text}\n`, true)
  }

  #read(text: string, isLast: boolean): (CsvRecord | BadRow)[] {
    const records: (CsvRecord | BadRow)[] = []
    const lines = text.split('\n')
    if (this.#isSkippingLine) lines[0] = ''
    let at = 0
    while (at < lines.length - 1) {
      const line = this.#line + at
      const read = (at % BLOCK_LINES === 0 ? this.#blockAt(lines, at) : undefined) ?? this.#recordAt(lines, at)
      if (read === 'MissingQuotes' && !isLast && lines.slice(at).join('\n').length <= MAX_RECORD_CHARS) break
      if (typeof read === 'string') records.push(badRow(line, STRAY_QUOTE))
      else {
        for (const [index, written] of read.rows.entries()) {
          const cells = written.map((cell) => (cell.startsWith(QUOTED) ? cell.slice(1) : cell.trim()))
          if (cells.some((cell) => cell !== '')) records.push({ kind: 'record', line: line + index, cells })
        }
      }
      at += typeof read === 'string' ? 1 : read.lineCount
    }
    this.#line += at
    this.#text = lines.slice(at).join('\n')
    this.#isSkippingLine &&= at === 0
    if (this.#text.length > MAX_RECORD_CHARS) {
      records.push(badRow(this.#line, ROW_TOO_LONG))
      this.#isSkippingLine = true
      this.#text = ''
    }
    return records
  }

  /** Many lines in one call, for speed, if each is a well-formed record. The last of `lines` is not whole yet. */
  #blockAt(lines: readonly string[], at: number): Parsed | undefined {
    const block = lines.slice(at, Math.min(at + BLOCK_LINES, lines.length - 1))
    const { data, errors } = this.#parse(block, 'all')
    // The end of the last line makes one more row, which is empty.
    const isPlain = errors.length === 0 && data.length === block.length + 1
    return isPlain ? { rows: data, lineCount: block.length } : undefined
  }

  /** Takes in ever more lines while a quote is open. */
  #recordAt(lines: readonly string[], at: number): Parsed | Papa.ParseError['code'] {
    for (let count = 1; ; count *= 2) {
      const { data, errors } = this.#parse(lines.slice(at, Math.min(at + count, lines.length - 1)), 'first')
      const fault = errors[0]?.code
      if (fault === 'MissingQuotes' && at + count < lines.length - 1) continue
      return fault ?? { rows: data, lineCount: data.join().split('\n').length }
    }
  }

  /** First marks what papaparse would misread: blanks beside a quote, and TSV in which a quote is just a character. */
  #parse(lines: readonly string[], wanted: 'first' | 'all'): Papa.ParseResult<string[]> {
    const isTsv = this.#delimiter === '\t'
    let text = `${lines.join('\n')}\n`
    if (wanted === 'first' || (isTsv ? text.includes('"') : BLANK_BESIDE_QUOTE.test(text))) {
      // After a space, papaparse takes a quote for text.
      const stray = isTsv ? ' "' : '"'
      text = text.replace(this.#quotedCell, (_, rest?: string) => (rest === undefined ? stray : `"${QUOTED}${rest}`))
    }
    const preview = wanted === 'first' ? 1 : 0
    // `Papa.Parser` is hardly documented, so package.json pins papaparse. Its fast mode measured slower.
    const parser = new Papa.Parser({ delimiter: this.#delimiter, newline: '\n', preview, fastMode: false })
    return parser.parse(text, 0, false) as Papa.ParseResult<string[]>
  }
}

/** The well-formed records of a sample. If it is not the whole text, its last line may be cut and is left out. */
export function recordsOf(sample: string, delimiter: string, isWhole: boolean): CsvRecord[] {
  const reader = new CsvRecords(delimiter)
  const text = isWhole ? sample : sample.slice(0, sample.lastIndexOf('\n') + 1)
  return [...reader.push(text), ...reader.end()].filter((record) => record.kind === 'record')
}

/** The number of cells that most records have, and how many have it. Of two as common, the earlier wins. */
export function commonWidth(records: readonly CsvRecord[]): { width: number; count: number } {
  const counts = new Map<number, number>()
  for (const { cells } of records) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1)
  let common = { width: 0, count: 0 }
  for (const [width, count] of counts) if (count > common.count) common = { width, count }
  return common
}
