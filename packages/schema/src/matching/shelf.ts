import { obtain } from '../base/cache.js'
import type { Json, JsonObject } from '../base/json.js'
import type { Reader } from '../event/path.js'
import type { Equality } from '../region/box.js'
import { isPlural, type Facet } from '../region/facet.js'
import { forestKey, RangeForest } from './range-forest.js'
import { Readers, type KeysReader } from './readers.js'
import type { Route } from './route.js'

/** `isCertain` says that the item's filter matches, with no need to run it. */
export type Visit<Item> = (item: Item, isCertain: boolean) => void

interface Filed<Item> {
  readonly item: Item
  readonly route: Route
}

/** A shelf with no more than this is checked item by item. It spares a map for every distinct value. */
const UNSORTED_ITEMS = 4

/** The matcher's index. */
export class Shelves<Item> {
  private readonly readers = new Readers()
  private readonly top = new Shelf<Item>()

  add(item: Item, route: Route): void {
    this.top.add(item, route, this.readers)
  }

  /** Visits every item that may match, once for each way that leads to it. */
  search(data: JsonObject, visit: Visit<Item>): void {
    try {
      this.top.search(data, visit)
    } finally {
      this.readers.forget()
    }
  }
}

const isDerived = ({ facet }: Equality): boolean => facet.kind !== 'attribute'

type ByKey<Item> = Map<Json | undefined, Shelf<Item>>

/** One level of the matcher's index. It holds the routes whose first `depth` equalities led here. */
class Shelf<Item> {
  /** Those whose whole route led here, and which therefore match. */
  private certain: Item[] | undefined
  private unsorted: Filed<Item>[] | undefined
  private isSorting = false
  private bySingle: Map<string, { read: Reader; shelves: ByKey<Item> }> | undefined
  private byPlural: Map<string, { read: KeysReader; shelves: ByKey<Item> }> | undefined
  private forests: Map<string, { forest: RangeForest<Item>; isExact: boolean }> | undefined

  constructor(private readonly depth = 0) {}

  add(item: Item, route: Route, readers: Readers): void {
    if (route.isExact && route.ranges.length === 0 && route.equalities.length === this.depth) {
      if (this.certain) this.certain.push(item)
      else this.certain = [item]
      return
    }
    // A look-up shares the words or elements of an event, which each filter that is run works out anew.
    if (this.isSorting || route.equalities.some(isDerived)) return this.sort(item, route, readers)
    this.unsorted = (this.unsorted ?? []).concat({ item, route })
    if (this.unsorted.length <= UNSORTED_ITEMS) return
    this.isSorting = true
    for (const filed of this.unsorted.splice(0)) this.sort(filed.item, filed.route, readers)
  }

  search(data: JsonObject, visit: Visit<Item>): void {
    if (this.certain) for (const item of this.certain) visit(item, true)
    if (this.unsorted) for (const { item } of this.unsorted) visit(item, false)
    if (this.bySingle) {
      for (const { read, shelves } of this.bySingle.values()) shelves.get(read(data))?.search(data, visit)
    }
    if (this.byPlural) {
      for (const { read, shelves } of this.byPlural.values()) {
        const keys = read(data)
        // Going through the fewer keeps a long text from costing its length again on every shelf.
        if (keys.size <= shelves.size) for (const key of keys) shelves.get(key)?.search(data, visit)
        else for (const [key, shelf] of shelves) if (keys.has(key)) shelf.search(data, visit)
      }
    }
    if (this.forests) {
      for (const { forest, isExact } of this.forests.values()) forest.search(data, (item) => visit(item, isExact))
    }
  }

  private sort(item: Item, route: Route, readers: Readers): void {
    const equality = route.equalities[this.depth]
    const [x, y] = route.ranges
    if (equality && readers.admit(equality.facet)) {
      const shelves = this.shelvesBy(equality.facet, readers)
      for (const point of equality.points) {
        obtain(shelves, point, () => new Shelf(this.depth + 1)).add(item, route, readers)
      }
    } else if (!equality && x && route.ranges.every(({ facet }) => readers.admit(facet))) {
      const { isExact } = route
      const key = `${String(isExact)} ${forestKey(route.ranges)}`
      this.forests ??= new Map()
      obtain(this.forests, key, () => ({ forest: new RangeForest<Item>(readers, x, y), isExact })).forest.add(
        item,
        x,
        y,
      )
    } else (this.unsorted ??= []).push({ item, route })
  }

  private shelvesBy(facet: Facet, readers: Readers): ByKey<Item> {
    if (isPlural(facet)) {
      this.byPlural ??= new Map()
      return obtain(this.byPlural, facet.spelling, () => ({ read: readers.plural(facet), shelves: new Map() })).shelves
    }
    this.bySingle ??= new Map()
    return obtain(this.bySingle, facet.spelling, () => ({ read: readers.single(facet), shelves: new Map() })).shelves
  }
}
