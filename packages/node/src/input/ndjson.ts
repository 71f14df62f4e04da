import { badRow, MAX_ROW_CHARS, type Row, ROW_TOO_LONG, type RowReader } from './rows.js'

/** One JSON text a line. A broken line costs only itself. */
export class NdjsonReader implements RowReader {
  #line = 0
  /** The start of the line being read, or undefined once it is too long to keep. */
  #unfinished: string | undefined = ''

  push(text: string): Row[] {
    const rows: Row[] = []
    const lines = text.split('\n')
    const start = lines.pop() ?? ''
    for (const rest of lines) {
      const line = ++this.#line
      const json = this.#unfinished?.concat(rest).trim()
      this.#unfinished = ''
      if (json === undefined) rows.push(badRow(line, ROW_TOO_LONG))
      else if (json !== '') rows.push({ kind: 'json', line, json })
    }
    if (this.#unfinished !== undefined) {
      this.#unfinished = this.#unfinished.length > MAX_ROW_CHARS ? undefined : this.#unfinished + start
    }
    return rows
  }

  end(): Row[] {
    return this.push('\n')
  }
}
