import { nameOfPath, type Path } from '@siftcast/schema'
import { hash } from 'node:crypto'
import { looksLikeDate } from '../dates.js'

const MAX_ATTRIBUTES = 256
const MAX_DEPTH = 5
/** Longer arrays are lists, in which a position means nothing. Shorter ones may be coordinates. */
const MAX_TUPLE_LENGTH = 4
const MAX_DISTINCT = 4096
const MAX_KEPT_CHARS = 64
const MAX_SAMPLED_NUMBERS = 20_000

/** What one attribute's values were like, in bounded memory. */
export class Observations {
  readonly name: string
  readonly kinds = new Set<'string' | 'number' | 'boolean' | 'structure'>()
  /** Counts of the first distinct texts. A long one is kept as its start and its hash. */
  readonly texts = new Map<string, number>()
  /** An even sample of the numbers. */
  readonly numbers: number[] = []
  count = 0
  min = Infinity
  max = -Infinity
  isWhole = true
  looksLikeDates = true
  areAllTimestamps = true
  hasMoreTexts = false
  #random = 1

  constructor(readonly path: Path) {
    this.name = nameOfPath(path)
  }

  addNumber(value: number): void {
    this.min = Math.min(this.min, value)
    this.max = Math.max(this.max, value)
    this.isWhole &&= Number.isInteger(value)
    // Reservoir sampling, by a fixed sequence so that one file always gives one schema.
    this.#random = (this.#random * 48271) % 0x7fffffff
    const slot = this.numbers.length < MAX_SAMPLED_NUMBERS ? this.numbers.length : this.#random % this.count
    if (slot < MAX_SAMPLED_NUMBERS) this.numbers[slot] = value
  }

  addText(value: string, isTimestamp: (text: string) => boolean): void {
    this.looksLikeDates &&= looksLikeDate(value)
    this.areAllTimestamps &&= this.looksLikeDates && isTimestamp(value)
    const text = value.length > MAX_KEPT_CHARS ? value.slice(0, MAX_KEPT_CHARS) + hash('sha1', value) : value
    const count = this.texts.get(text)
    // A copy, since a slice would keep the whole of a long text alive.
    if (count !== undefined) this.texts.set(text, count + 1)
    else if (this.texts.size < MAX_DISTINCT) this.texts.set(structuredClone(text), 1)
    else this.hasMoreTexts = true
  }
}

/** The attributes that a stream of events has, in the order that they first appear. */
export class Survey {
  readonly #byPath = new Map<string, Observations>()
  events = 0
  /** Whether there were more attributes than a survey keeps. */
  isPartial = false

  constructor(private readonly isTimestamp: (text: string) => boolean = () => false) {}

  get everything(): Observations[] {
    return [...this.#byPath.values()]
  }

  add(data: object): void {
    this.events++
    for (const [key, value] of Object.entries(data)) this.#visit([key], value)
  }

  #visit(path: Path, value: unknown): void {
    const seen = this.#observationsOf(path)
    if (value === null || seen === undefined) return
    if (typeof value === 'object') {
      seen.kinds.add('structure')
      if (path.length === MAX_DEPTH) return
      if (!Array.isArray(value)) for (const [key, member] of Object.entries(value)) this.#visit([...path, key], member)
      else if (value.length <= MAX_TUPLE_LENGTH)
        for (const [at, item] of value.entries()) this.#visitItem([...path, at], item)
      else for (let at = 0; at < MAX_TUPLE_LENGTH; at++) this.#observationsOf([...path, at])?.kinds.add('structure')
      return
    }
    seen.count++
    seen.kinds.add(typeof value === 'string' ? 'string' : typeof value === 'number' ? 'number' : 'boolean')
    if (typeof value === 'string') seen.addText(value, this.isTimestamp)
    else if (typeof value === 'number') seen.addNumber(value)
  }

  #visitItem(path: Path, item: unknown): void {
    if (typeof item === 'number' || item === null) this.#visit(path, item)
    else this.#observationsOf(path)?.kinds.add('structure')
  }

  #observationsOf(path: Path): Observations | undefined {
    const key = JSON.stringify(path)
    if (!this.#byPath.has(key)) {
      if (this.#byPath.size < MAX_ATTRIBUTES) this.#byPath.set(key, new Observations(path))
      else this.isPartial = true
    }
    return this.#byPath.get(key)
  }
}
