import { type Json, type JsonObject, nameOfPath, type Path } from '@siftcast/schema'
import { hash } from 'node:crypto'
import { looksLikeDate } from '../dates.js'

const MAX_ATTRIBUTES = 256
const MAX_DEPTH = 5
/** Longer arrays are lists, in which a position means nothing. Shorter ones may be coordinates. */
const MAX_TUPLE_LENGTH = 4
const MIN_TUPLE_LENGTH = 2
const MAX_DISTINCT = 4096
const MAX_KEPT_CHARS = 64
const MAX_SAMPLED_NUMBERS = 20_000

/** What one attribute's values were like, in bounded memory. */
export class Observations {
  readonly name: string
  readonly kinds = new Set<'string' | 'number' | 'boolean' | 'array' | 'object'>()
  /** Counts of the first distinct texts. A long one is kept as its start and its hash. */
  readonly texts = new Map<string, number>()
  /** An even sample of the numbers. */
  readonly numbers: number[] = []
  /** What was in its arrays. */
  elements: Observations | undefined
  shortestArray = Infinity
  longestArray = 0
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

  get isTuple(): boolean {
    return this.shortestArray >= MIN_TUPLE_LENGTH && this.longestArray <= MAX_TUPLE_LENGTH
  }

  add(value: Json, isTimestamp: (text: string) => boolean): void {
    this.count++
    if (typeof value === 'string') this.#addText(value, isTimestamp)
    else if (typeof value === 'number') this.#addNumber(value)
    else this.kinds.add(typeof value === 'boolean' ? 'boolean' : Array.isArray(value) ? 'array' : 'object')
  }

  addElements(array: readonly Json[], isTimestamp: (text: string) => boolean): void {
    this.shortestArray = Math.min(this.shortestArray, array.length)
    this.longestArray = Math.max(this.longestArray, array.length)
    for (const element of array) (this.elements ??= new Observations(this.path)).add(element, isTimestamp)
  }

  #addNumber(value: number): void {
    this.kinds.add('number')
    this.min = Math.min(this.min, value)
    this.max = Math.max(this.max, value)
    this.isWhole &&= Number.isInteger(value)
    // Reservoir sampling, by a fixed sequence so that one file always gives one schema.
    this.#random = (this.#random * 48271) % 0x7fffffff
    const slot = this.numbers.length < MAX_SAMPLED_NUMBERS ? this.numbers.length : this.#random % this.count
    if (slot < MAX_SAMPLED_NUMBERS) this.numbers[slot] = value
  }

  #addText(value: string, isTimestamp: (text: string) => boolean): void {
    this.kinds.add('string')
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

  /** Positions are among them only where all the arrays were tuples. */
  get everything(): Observations[] {
    return [...this.#byPath.values()].filter(
      ({ path }) => typeof path.at(-1) === 'string' || this.#byPath.get(JSON.stringify(path.slice(0, -1)))?.isTuple,
    )
  }

  add(data: JsonObject): void {
    this.events++
    for (const [key, value] of Object.entries(data)) this.#visit([key], value)
  }

  #visit(path: Path, value: Json): void {
    const seen = this.#observationsOf(path)
    if (value === null || seen === undefined) return
    seen.add(value, this.isTimestamp)
    if (Array.isArray(value)) seen.addElements(value, this.isTimestamp)
    if (typeof value !== 'object' || path.length === MAX_DEPTH) return
    if (!Array.isArray(value)) for (const [key, member] of Object.entries(value)) this.#visit([...path, key], member)
    else if (seen.isTuple) {
      for (const [at, item] of value.entries())
        if (item !== null) this.#observationsOf([...path, at])?.add(item, this.isTimestamp)
    }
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
