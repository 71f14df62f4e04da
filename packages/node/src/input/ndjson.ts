import { badRow, MAX_ROW_CHARS, type Row, ROW_TOO_LONG, type RowReader } from './rows.js'

/** One JSON text a line. A broken line costs only itself. */
export class NdjsonReader implements RowReader {
  #line = 0
  /** The start of the line being read, or undefined once it is too long to keep. */
  #unfinished: string | undefined = ''

  push(text: string): Row[] {
    const rows: Row[] = []
    let from = 0
    for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', from)) {
      this.#finishLine(text.slice(from, end), rows)
      from = end + 1
    }
    if (this.#unfinished !== undefined) {
      this.#unfinished = this.#unfinished.length > MAX_ROW_CHARS ? undefined : this.#unfinished + text.slice(from)
    }
    return rows
  }

  end(): Row[] {
    return this.push('\n')
  }

  #finishLine(rest: string, rows: Row[]): void {
    const line = ++this.#line
    const json = this.#unfinished === undefined ? undefined : (this.#unfinished + rest).trim()
    this.#unfinished = ''
    if (json === undefined) rows.push(badRow(line, ROW_TOO_LONG))
    else if (json !== '') rows.push({ kind: 'json', line, json })
  }
}
