import { compactJson, membersOf } from '../input/json-text.js'

/** One value of an event as a column shows it. Text is told from the rest because only text can be a formula. */
export interface Cell {
  readonly text: string
  readonly isText: boolean
}

export type Cells = ReadonlyMap<string, Cell>

/** An event's values by path (`geo.lat`). Numbers keep their digits, arrays stay JSON and null is blank. */
export function cellsOf(json: string): Cells {
  const cells = new Map<string, Cell>()
  addCells(cells, '', json)
  return cells
}

function addCells(cells: Map<string, Cell>, prefix: string, json: string): void {
  for (const [name, value] of membersOf(json)) {
    if (value.startsWith('{') && value.includes('"')) {
      addCells(cells, `${prefix}${name}.`, value)
      continue
    }
    // Both `{"a.b": 1}` and `{"a": {"b": 2}}` want the column `a.b`.
    let column = prefix + name
    while (cells.has(column)) column += '_'
    cells.set(column, cellOf(value))
  }
}

function cellOf(json: string): Cell {
  if (json.startsWith('"')) return { text: JSON.parse(json) as string, isText: true }
  return { text: json === 'null' ? '' : compactJson(json), isText: false }
}

const MAX_COLUMNS = 4096

/** The columns of `known`, then those that only `rows` have. */
export function columnsOf(known: Iterable<string>, rows: readonly Cells[]): string[] {
  const columns = new Set(known)
  for (const row of rows) for (const column of row.keys()) columns.add(column)
  return [...columns].slice(0, MAX_COLUMNS)
}
