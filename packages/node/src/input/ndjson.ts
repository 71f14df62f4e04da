import { badRow, MAX_ROW_CHARS, maxRowBytes, type Row, ROW_TOO_LONG, type RowReader } from './rows.js'
import { isDecoded } from './text.js'

/** One JSON text a line. A broken line costs only itself. */
export class NdjsonReader implements RowReader {
  #line = 0
  /** The start of the line being read, or undefined once it is too long to keep. */
  #unfinished: string | undefined = ''
  /** Of that start, without the blanks around it. */
  #bytes = 0

  constructor(private readonly maxBytes = maxRowBytes()) {}

  get isSkipping(): boolean {
    return this.#unfinished === undefined
  }

  push(text: string): Row[] {
    const rows: Row[] = []
    const lines = text.split('\n')
    const start = lines.pop() ?? ''
    for (const rest of lines) {
      const line = ++this.#line
      const json = this.#unfinished === undefined ? '' : this.jsonOf(this.#unfinished + rest)
      this.#unfinished = ''
      this.#bytes = 0
      if (json !== '') rows.push({ kind: 'json', line, json })
    }
    if (this.#unfinished === undefined) return rows
    this.#unfinished += start
    this.#bytes += Buffer.byteLength(start.trim())
    if (this.#bytes > this.maxBytes || this.#unfinished.length > MAX_ROW_CHARS) {
      this.#unfinished = undefined
      rows.push(badRow(this.#line + 1, ROW_TOO_LONG))
    }
    return rows
  }

  end(): Row[] {
    return this.push('\n')
  }

  /** Empty for a line that is no event. */
  protected jsonOf(line: string): string {
    return line.trim()
  }
}

/** Plain text, as in a log: each line that is not blank becomes `{"line":"…"}`. */
export class LinesReader extends NdjsonReader {
  protected override jsonOf(line: string): string {
    // An escape would hide that the text did not decode.
    if (!isDecoded(line)) return line
    return line.trim() === '' ? '' : JSON.stringify({ line })
  }
}
