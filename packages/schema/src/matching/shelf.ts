import { obtain } from '../base/cache.js'
import type { Json, JsonObject } from '../base/json.js'
import { readerOf, type Reader } from '../event/path.js'
import { forestKey, RangeForest } from './range-forest.js'
import type { Route } from './route.js'

/** `isCertain` says that the item's filter matches, with no need to run it. */
export type Visit<Item> = (item: Item, isCertain: boolean) => void

interface Filed<Item> {
  readonly item: Item
  readonly route: Route
}

/** A shelf with no more than this is checked item by item. It spares a map for every distinct value. */
const UNSORTED_ITEMS = 4

/** One level of the matcher's index. It holds the routes whose first `depth` equalities led here. */
export class Shelf<Item> {
  /** Those whose whole route led here, and which therefore match. */
  private certain: Item[] | undefined
  private unsorted: Filed<Item>[] | undefined
  private isSorting = false
  private byAttribute: Map<string, { read: Reader; shelves: Map<Json | undefined, Shelf<Item>> }> | undefined
  private forests: Map<string, { forest: RangeForest<Item>; isExact: boolean }> | undefined

  constructor(private readonly depth = 0) {}

  add(item: Item, route: Route): void {
    if (route.isExact && route.ranges.length === 0 && route.equalities.length === this.depth) {
      if (this.certain) this.certain.push(item)
      else this.certain = [item]
      return
    }
    if (this.isSorting) return this.sort(item, route)
    this.unsorted = (this.unsorted ?? []).concat({ item, route })
    if (this.unsorted.length <= UNSORTED_ITEMS) return
    this.isSorting = true
    for (const filed of this.unsorted.splice(0)) this.sort(filed.item, filed.route)
  }

  /** Visits every item that may match, once for each of its routes. */
  search(data: JsonObject, visit: Visit<Item>): void {
    if (this.certain) for (const item of this.certain) visit(item, true)
    if (this.unsorted) for (const { item } of this.unsorted) visit(item, false)
    if (this.byAttribute) {
      for (const { read, shelves } of this.byAttribute.values()) shelves.get(read(data))?.search(data, visit)
    }
    if (this.forests) {
      for (const { forest, isExact } of this.forests.values()) forest.search(data, (item) => visit(item, isExact))
    }
  }

  private sort(item: Item, route: Route): void {
    const equality = route.equalities[this.depth]
    const [x, y] = route.ranges
    if (equality) {
      const { spelling, path } = equality.attribute
      this.byAttribute ??= new Map()
      const { shelves } = obtain(this.byAttribute, spelling, () => ({ read: readerOf(path), shelves: new Map() }))
      for (const point of equality.points) obtain(shelves, point, () => new Shelf(this.depth + 1)).add(item, route)
    } else if (x) {
      const { isExact } = route
      const key = `${String(isExact)} ${forestKey(route.ranges)}`
      this.forests ??= new Map()
      obtain(this.forests, key, () => ({ forest: new RangeForest<Item>(x, y), isExact })).forest.add(item, x, y)
    } else (this.unsorted ??= []).push({ item, route })
  }
}
