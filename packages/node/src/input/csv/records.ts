import { type BadRow, badRow, ROW_TOO_LONG, type RowReader } from '../rows.js'

export interface CsvRecord {
  readonly kind: 'record'
  /** Where it starts: a quoted cell may hold line breaks. */
  readonly line: number
  readonly cells: readonly string[]
}

/** No longer record fits in an event. */
const MAX_RECORD_CHARS = 1024 * 1024
const QUOTE = 0x22

type Scan = { cells: string[]; end: number } | 'unfinished' | 'stray quote'

/**
 * Cuts RFC 4180 text into records, dropping empty ones and the blanks around unquoted cells.
 * Unlike csv-parse, it gives a record as soon as its line ends, and after a stray quote it loses one line only.
 */
export class CsvRecords implements RowReader<CsvRecord | BadRow> {
  readonly #delimiter: string
  #text = ''
  #line = 1
  #isSkippingLine = false

  constructor(delimiter: string) {
    this.#delimiter = delimiter
  }

  push(text: string): (CsvRecord | BadRow)[] {
    return this.#read(this.#text + text, false)
  }

  end(): (CsvRecord | BadRow)[] {
    return this.#read(`${this.#text}\n`, true)
  }

  #read(text: string, isLast: boolean): (CsvRecord | BadRow)[] {
    const records: (CsvRecord | BadRow)[] = []
    let from = 0
    for (let lineEnd = text.indexOf('\n'); lineEnd !== -1; lineEnd = text.indexOf('\n', from)) {
      const line = this.#line
      const scan = this.#isSkippingLine ? { cells: [], end: lineEnd } : this.#scan(text, from, lineEnd)
      if (scan === 'unfinished' && !isLast && text.length - from <= MAX_RECORD_CHARS) {
        this.#text = text.slice(from)
        return records
      }
      const end = typeof scan === 'string' ? lineEnd : scan.end
      if (typeof scan === 'string') {
        records.push(badRow(line, 'a quote is not closed where its cell ends; inside quotes, write " as ""'))
      } else if (scan.cells.some((cell) => cell !== '')) {
        records.push({ kind: 'record', line, cells: scan.cells })
      }
      for (let at = lineEnd; at !== -1 && at <= end; at = at === end ? -1 : text.indexOf('\n', at + 1)) this.#line++
      this.#isSkippingLine = false
      from = end + 1
    }
    if (!this.#isSkippingLine && text.length - from > MAX_RECORD_CHARS) {
      records.push(badRow(this.#line, ROW_TOO_LONG))
      this.#isSkippingLine = true
    }
    this.#text = this.#isSkippingLine ? '' : text.slice(from)
    return records
  }

  #scan(text: string, from: number, firstLineEnd: number): Scan {
    const cells: string[] = []
    let lineEnd = firstLineEnd
    for (let at = from; ;) {
      let start = at
      while (text.charCodeAt(start) === 0x20 && this.#delimiter !== ' ') start++
      let end = this.#endOfCell(text, start, lineEnd)
      if (text.charCodeAt(start) === QUOTE) {
        const close = closingQuote(text, start)
        const closeLineEnd = close < lineEnd ? lineEnd : text.indexOf('\n', close)
        if (close === -1 || closeLineEnd === -1) return 'unfinished'
        const quotedEnd = this.#endOfCell(text, close + 1, closeLineEnd)
        if (quotedEnd === close + 1 || text.slice(close + 1, quotedEnd).trim() === '') {
          cells.push(text.slice(start + 1, close).replaceAll('""', '"'))
          end = quotedEnd
          lineEnd = closeLineEnd
        } else if (this.#delimiter === '\t') {
          // Much TSV has no quoting, and there a quote is just a character.
          cells.push(text.slice(start, end).trim())
        } else {
          return 'stray quote'
        }
      } else {
        cells.push(text.slice(start, end).trim())
      }
      if (end === lineEnd) return { cells, end }
      at = end + 1
    }
  }

  #endOfCell(text: string, from: number, lineEnd: number): number {
    const delimiter = this.#delimiter.charCodeAt(0)
    let at = from
    while (at < lineEnd && text.charCodeAt(at) !== delimiter) at++
    return at
  }
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1)
  while (at !== -1 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2)
  return at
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
