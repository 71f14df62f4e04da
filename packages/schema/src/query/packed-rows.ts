import type { Json, JsonObject } from '../base/json.js'
import type { Row, TimedEvent } from './row.js'
import { bytesOf, type Key } from './value.js'

const MIN_CAPACITY = 16
/** A row has three cells for its owner's notes, one for its key, and then those of its events. */
const [KEY, EVENTS] = [3, 4]
const [TIME, ORDER, TEXT, ATTRIBUTES] = [0, 1, 2, 3]
/** In both lists, with the room that they keep spare. */
const CELL_BYTES = 24

type Cell = Json | undefined

/**
 * Rows in the order in which they came, numbered from 0, with only the attributes that are still to be read. They lie in
 * one ring of cells: an object for each would cost several reads of main memory, and much work for the garbage collector.
 */
export class PackedRows {
  /** The number of the oldest row. */
  start = 0
  /** The number that the next row gets. */
  end = 0
  /** About the memory of a row, apart from its text and objects. */
  readonly rowBytes: number
  private readonly width: number
  private readonly lastTime: number
  /** With every name as an own property, so that `__proto__` is assigned like any other. */
  private readonly blanks: JsonObject[]
  private capacity = MIN_CAPACITY
  /** NaN stands for what `others` has in that place. */
  private numbers: Float64Array
  private others: Cell[]

  /** `names` has the attributes to keep of each event in a row. */
  constructor(private readonly names: readonly (readonly string[])[]) {
    this.width = names.reduce((sum, each) => sum + ATTRIBUTES + each.length, EVENTS)
    this.lastTime = this.width - (names.at(-1)?.length ?? 0) - ATTRIBUTES + TIME
    this.rowBytes = CELL_BYTES * this.width
    this.blanks = names.map((each) => Object.fromEntries(each.map((name) => [name, null])))
    this.numbers = new Float64Array(this.capacity * this.width)
    this.others = new Array<Cell>(this.numbers.length).fill(null)
  }

  /** Gives about the memory that its text and objects take. */
  push(key: Key, row: Row): number {
    if (this.end - this.start === this.capacity) this.grow()
    let cell = this.cellOf(this.end++)
    let bytes = this.set(cell + KEY, key)
    cell += EVENTS
    for (let at = 0; at < row.length; at++) {
      const { timeMs, order, json, data } = row[at] as TimedEvent
      bytes += this.set(cell + TIME, timeMs) + this.set(cell + ORDER, order) + this.set(cell + TEXT, json)
      cell += ATTRIBUTES
      for (const name of this.names[at] ?? []) bytes += this.set(cell++, Object.hasOwn(data, name) ? data[name] : null)
    }
    return bytes
  }

  rowAt(number: number): Row {
    let cell = this.cellOf(number) + EVENTS
    const row = new Array<TimedEvent>(this.names.length)
    for (let at = 0; at < row.length; at++) {
      const data = { ...this.blanks[at] }
      const order = this.get(cell + ORDER) as TimedEvent['order']
      row[at] = { timeMs: this.get(cell + TIME) as number, order, data, json: this.get(cell + TEXT) as string }
      cell += ATTRIBUTES
      for (const name of this.names[at] ?? []) data[name] = this.get(cell++) as Json
    }
    return row as unknown as Row
  }

  /** The time of its last event. */
  timeAt(number: number): number {
    return this.numbers[this.cellOf(number) + this.lastTime] as number
  }

  keyAt(number: number): Key {
    return this.get(this.cellOf(number) + KEY) as Key
  }

  noteAt(number: number, note: 0 | 1 | 2): number {
    return this.numbers[this.cellOf(number) + note] as number
  }

  setNote(number: number, note: 0 | 1 | 2, value: number): void {
    this.numbers[this.cellOf(number) + note] = value
  }

  /** Lets go of a row's text and objects. Its time and notes stay. */
  clear(number: number): void {
    const first = this.cellOf(number)
    for (let cell = first; cell < first + this.width; cell++) this.others[cell] = null
  }

  private cellOf(number: number): number {
    return (number & (this.capacity - 1)) * this.width
  }

  private get(cell: number): Cell {
    const number = this.numbers[cell]
    return Number.isNaN(number) ? this.others[cell] : number
  }

  private set(cell: number, value: Cell): number {
    this.numbers[cell] = typeof value === 'number' ? value : NaN
    if (typeof value === 'number') return 0
    this.others[cell] = value
    return bytesOf(value)
  }

  /** A row's place in a ring of twice the size is the same or half a ring on, so two copies of the old ring have them all. */
  private grow(): void {
    const { numbers, others, capacity } = this
    this.capacity *= 2
    this.numbers = new Float64Array(2 * numbers.length)
    this.numbers.set(numbers)
    this.numbers.set(numbers, numbers.length)
    this.others = others.concat(others)
    for (let spare = this.end; spare < this.end + capacity; spare++) this.clear(spare)
  }
}
