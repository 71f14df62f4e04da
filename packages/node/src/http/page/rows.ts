import { isNumber, membersOf } from './json-text.js'

export const PAGE_ROWS = 100
const MAX_ROWS = 1000
const MAX_CHARS = 16 * 1024 * 1024
const MAX_PATH_DEPTH = 8

interface Envelope {
  id: string
  publisher: string
  time: number
  cursor?: string
  attachment?: { size: number }
  /** Base64. */
  payload: string | null
}

export class EventRow {
  readonly kind = 'event'
  /** No two rows of a list have the same. In a view it stands for the `latestBy` value. */
  readonly key: string
  readonly envelope: Envelope
  readonly time: number
  /** As it was signed. */
  readonly json: string
  readonly chars: number
  #members: Map<string, string> | undefined
  #numbers: Map<string, string> | undefined

  /** `line` has the data between the other fields and the payload. */
  constructor(line: string, key?: string) {
    const [from, to] = [line.indexOf(',"data":'), line.lastIndexOf(',"payload":')]
    this.envelope = JSON.parse(line.slice(0, from) + line.slice(to)) as Envelope
    this.json = line.slice(from + ',"data":'.length, to)
    this.key = key ?? this.envelope.id
    this.time = this.envelope.time
    this.chars = line.length
  }

  /** The JSON text of each attribute. */
  get members(): Map<string, string> {
    return (this.#members ??= membersOf(this.json))
  }

  /** The digits of each number, by its dotted name. */
  get numbers(): Map<string, string> {
    return (this.#numbers ??= new Map(numbersIn(this.members, '', 1)))
  }
}

function* numbersIn(members: Map<string, string>, prefix: string, depth: number): Generator<[string, string]> {
  for (const [name, json] of members) {
    if (isNumber(json)) yield [prefix + name, json]
    if (json.startsWith('{') && depth < MAX_PATH_DEPTH)
      yield* numbersIn(membersOf(json), `${prefix}${name}.`, depth + 1)
  }
}

let gapsSoFar = 0

export class GapRow {
  readonly kind = 'gap'
  readonly key = `gap ${++gapsSoFar}`
  readonly chars = 0

  constructor(readonly reason: string) {}
}

export type Row = EventRow | GapRow

export const eventsIn = (rows: Row[]): EventRow[] => rows.filter((row) => row.kind === 'event')

/** As many of the first as a list may hold. */
export function bounded(rows: Row[]): Row[] {
  let chars = 0
  return rows.slice(0, MAX_ROWS).filter((row) => (chars += row.chars) <= MAX_CHARS)
}

export function without(rows: Row[], others: Row[]): Row[] {
  const keys = new Set(others.map(({ key }) => key))
  return rows.filter(({ key }) => !keys.has(key))
}
