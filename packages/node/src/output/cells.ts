import { quote } from '../base/input-errors.js'
import { compactJson, membersOf } from '../input/json-text.js'

/** One value of an event as a column shows it. Text is told from the rest because only text can be a formula. */
export interface Cell {
  readonly text: string
  readonly isText: boolean
}

export type Cells = ReadonlyMap<string, Cell>

/** As many as a spreadsheet has. */
const MAX_COLUMNS = 16_384
const MAX_NAME_CHARS = 1024
/** An object at a longer path stays JSON in one cell, as each of its members would repeat that path. */
const MAX_PREFIX_CHARS = 256
const MAX_WARNINGS = 20

/** An event's values by path (`geo.lat`). Numbers keep their digits, arrays stay JSON and null is blank. */
export function cellsOf(json: string): Cells {
  const cells = new Map<string, Cell>()
  const repeats = new Map<string, number>()
  const add = (prefix: string, object: string): void => {
    for (const [name, value] of membersOf(object)) {
      const path = shortened(prefix + name)
      if (path.length <= MAX_PREFIX_CHARS && value.startsWith('{') && value.includes('"')) {
        add(`${path}.`, value)
        continue
      }
      // Both `{"a.b": 1}` and `{"a": {"b": 2}}` want the column `a.b`.
      let column = path
      while (cells.has(column)) {
        const repeat = (repeats.get(path) ?? 0) + 1
        repeats.set(path, repeat)
        column = path + (repeat <= 2 ? '_'.repeat(repeat) : `_${repeat + 1}`)
      }
      cells.set(column, cellOf(value))
    }
  }
  add('', json)
  return cells
}

function shortened(path: string): string {
  return path.length <= MAX_NAME_CHARS ? path : `${path.slice(0, MAX_NAME_CHARS).toWellFormed()}…`
}

function cellOf(json: string): Cell {
  if (json.startsWith('"')) return { text: JSON.parse(json) as string, isText: true }
  return { text: json === 'null' ? '' : compactJson(json), isText: false }
}

/** The columns of an output, in order. It warns of values that have none. */
export class Columns {
  readonly #places = new Map<string, number>()
  readonly #leftOut = new Set<string>()

  constructor(private readonly warn: (message: string) => void) {}

  get count(): number {
    return this.#places.size
  }

  get names(): string[] {
    return [...this.#places.keys()]
  }

  add(names: Iterable<string>): void {
    for (const name of names)
      if (!this.#places.has(name) && this.count < MAX_COLUMNS) this.#places.set(name, this.count)
  }

  /** Visits a row's cells, each with the place of its column. */
  place(row: Cells, visit: (place: number, cell: Cell) => void): void {
    for (const [name, cell] of row) {
      const place = this.#places.get(name)
      if (place !== undefined) visit(place, cell)
      else if (cell.text !== '') this.#leaveOut(name)
    }
  }

  /** A text for each column. */
  fill(row: Cells, show: (cell: Cell) => string): string[] {
    const texts = Array<string>(this.count).fill('')
    this.place(row, (place, cell) => (texts[place] = show(cell)))
    return texts
  }

  #leaveOut(name: string): void {
    if (this.#leftOut.has(name) || this.#leftOut.size >= MAX_WARNINGS) return
    this.#leftOut.add(name)
    const cause =
      this.count < MAX_COLUMNS
        ? 'it first came after the CSV header'
        : `the output has its limit of ${MAX_COLUMNS.toLocaleString('en')} columns`
    this.warn(`${quote(name)} is left out: ${cause}; --output ndjson keeps everything`)
  }
}
