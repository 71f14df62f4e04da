import type { JsonObject } from '../base/json.js'
import type { Filter } from '../filter/filter.js'
import { routesOf } from './route.js'
import { Shelves, type Visit } from './shelf.js'

export type FilterTest = (filter: Filter, data: JsonObject) => boolean

export function createMatcher<T>(): Matcher<T> {
  return new Matcher<T>()
}

/** Up to this many filters, a scan beats the index in time and in memory. */
const SCANNED_FILTERS = 16
const LISTED_VALUES = 8
/** Up to this many filters are shelved when an event first needs them. More are shelved as they come. */
const SHELVED_AT_ONCE = 1536
/** Up to this many are shelved anew in one go after removals. It is lower, because that happens again and again. */
const RENEWED_AT_ONCE = 128
const VACANT = Symbol('vacant')
const NONE: readonly never[] = []
const run: FilterTest = (filter, data) => filter.matches(data)
const never = (): boolean => false

/** One filter and its values. Short lists are replaced, since a push would reserve spare room. */
class Entry<T> {
  /** The last search that reached this entry; a filter with several routes can be reached more than once. */
  search = 0
  /** Most filters have one value, which is quickest to reach here. */
  private first: T | typeof VACANT = VACANT
  private others: readonly T[] | Set<T> = NONE

  constructor(readonly filter: Filter) {}

  get size(): number {
    return Number(this.first !== VACANT) + (this.others instanceof Set ? this.others.size : this.others.length)
  }

  add(value: T): void {
    const { first, others } = this
    if (first === value || (others instanceof Set ? others.has(value) : others.includes(value))) return
    if (first === VACANT) this.first = value
    else if (others instanceof Set) others.add(value)
    else this.others = others.length < LISTED_VALUES ? others.concat([value]) : new Set(others).add(value)
  }

  remove(value: T): void {
    if (this.first === value) this.first = VACANT
    else if (this.others instanceof Set) this.others.delete(value)
    else this.others = this.others.filter((other) => other !== value)
  }

  every(holds: (value: T) => boolean): boolean {
    if (this.first !== VACANT && !holds(this.first)) return false
    for (const value of this.others) if (!holds(value)) return false
    return true
  }

  visit(visit: (value: T) => void): void {
    if (this.first !== VACANT) visit(this.first)
    if (this.others !== NONE) for (const value of this.others) visit(value)
  }
}

/**
 * The index of many entries. Removed ones stay in it, empty, until they outnumber the rest. Then a new one is filled
 * beside the old, a little with each further change, so that no one call takes long.
 */
class Catalogue<T> {
  readonly byText = new Map<string, Entry<T>>()
  private shelves: Shelves<Entry<T>> | undefined
  private renewal:
    { shelves: Shelves<Entry<T>>; entries: Iterator<Entry<T>, undefined>; removedBefore: number } | undefined
  private removed = 0
  private searches = 0

  add(entry: Entry<T>): void {
    // It may have been in an earlier catalogue, whose searches had the same numbers.
    entry.search = 0
    this.byText.set(entry.filter.text, entry)
    if (this.shelves) shelve(entry, this.shelves)
    else if (this.byText.size > SHELVED_AT_ONCE) this.shelves = this.shelveAll()
    this.renew()
  }

  remove(entry: Entry<T>): void {
    this.byText.delete(entry.filter.text)
    if (++this.removed <= this.byText.size) return
    if (!this.shelves || this.byText.size <= RENEWED_AT_ONCE) this.shelves = this.renewal = undefined
    else this.renewal ??= { shelves: new Shelves(), entries: this.byText.values(), removedBefore: this.removed }
    this.renew()
  }

  /** Visits each entry that may match, once. */
  search(data: JsonObject, visit: Visit<Entry<T>>): void {
    const search = ++this.searches
    this.shelves ??= this.shelveAll()
    this.shelves.search(data, (entry, isCertain) => {
      if (entry.search === search) return
      entry.search = search
      visit(entry, isCertain)
    })
  }

  /** Refiles two entries for each change, so that the rebuild outruns new entries. */
  private renew(): void {
    for (let moved = 0; moved < 2 && this.renewal; moved++) {
      const { shelves, entries, removedBefore } = this.renewal
      const entry = entries.next().value
      if (entry) shelve(entry, shelves)
      else [this.shelves, this.renewal, this.removed] = [shelves, undefined, this.removed - removedBefore]
    }
  }

  private shelveAll(): Shelves<Entry<T>> {
    const shelves = new Shelves<Entry<T>>()
    for (const entry of this.byText.values()) shelve(entry, shelves)
    this.removed = 0
    return shelves
  }
}

/** Even one filter is worth an index if it works through a text or an array: a merged one does so again and again. */
function isQuick<T>({ filter }: Entry<T>): boolean {
  return filter.scanCost < 1
}

function shelve<T>(entry: Entry<T>, shelves: Shelves<Entry<T>>): void {
  for (const route of routesOf(entry.filter)) shelves.add(entry, route)
}

/** A set of (filter, value) pairs, in which filters are told apart by their text. */
export class Matcher<T> {
  /** The number of pairs. */
  size = 0
  private entries: readonly Entry<T>[] | Catalogue<T> = NONE

  /** Adding a pair that is there already changes nothing. */
  add(filter: Filter, value: T): void {
    const entry = this.find(filter) ?? this.open(filter)
    this.size -= entry.size
    entry.add(value)
    this.size += entry.size
  }

  remove(filter: Filter, value: T): void {
    const entry = this.find(filter)
    if (!entry) return
    this.size -= entry.size
    entry.remove(value)
    this.size += entry.size
    if (entry.size === 0) this.close(entry)
  }

  /**
   * Calls `visit`, which must leave the matcher alone, for each pair whose filter matches. A filter is passed over if
   * `isPicked` holds for all its values. `test` decides for the filters that the index cannot answer for.
   */
  match(data: JsonObject, visit: (value: T) => void, isPicked: (value: T) => boolean = never, test = run): void {
    const { entries } = this
    const consider: Visit<Entry<T>> = (entry, isCertain) => {
      if (!entry.every(isPicked) && (isCertain || test(entry.filter, data))) entry.visit(visit)
    }
    if (entries instanceof Catalogue) entries.search(data, consider)
    else for (const entry of entries) consider(entry, false)
  }

  private find({ text }: Filter): Entry<T> | undefined {
    const { entries } = this
    return entries instanceof Catalogue ? entries.byText.get(text) : entries.find(({ filter }) => filter.text === text)
  }

  private open(filter: Filter): Entry<T> {
    const entry = new Entry<T>(filter)
    if (this.entries instanceof Catalogue) this.entries.add(entry)
    else if (this.entries.length < SCANNED_FILTERS && isQuick(entry)) this.entries = this.entries.concat(entry)
    else {
      const catalogue = new Catalogue<T>()
      for (const each of [...this.entries, entry]) catalogue.add(each)
      this.entries = catalogue
    }
    return entry
  }

  private close(entry: Entry<T>): void {
    if (this.entries instanceof Catalogue) {
      this.entries.remove(entry)
      if (this.entries.byText.size > SCANNED_FILTERS / 2) return
      const rest = [...this.entries.byText.values()]
      if (rest.every(isQuick)) this.entries = rest
    } else this.entries = this.entries.filter((other) => other !== entry)
  }
}
