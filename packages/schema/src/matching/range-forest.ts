import type { JsonObject } from '../base/json.js'
import type { Reader } from '../event/path.js'
import { PackedTree, type Rectangle } from './packed-tree.js'
import type { Readers } from './readers.js'
import type { Range } from './route.js'

/** Fewer rectangles than this are quicker to check one by one than to pack. */
const LOOSE_RECTANGLES = 16
/** Packing more than this at once would hold up the caller for long. */
const MAX_PACKED = 8192

/** Ranges share a forest when they are on the same facets, and open toward the same side. */
export function forestKey(ranges: readonly Range[]): string {
  return ranges.map((range) => `${signOf(range)} ${range.facet.spelling}`).join(' ')
}

/** Trees are packed by lower ends, so an axis on which ranges have none is turned around. */
function signOf({ low }: Range): number {
  return low === -Infinity ? -1 : 1
}

/**
 * Finds the items whose ranges hold an event. Inserting into an R-tree degrades on ranges that are open or overlap
 * heavily, as subscriptions do. So trees are only ever packed whole, and merged when they near each other's size.
 */
export class RangeForest<Item> {
  private readonly readX: Reader
  private readonly readY: Reader
  private readonly signX: number
  private readonly signY: number
  private loose: Rectangle<Item>[] = []
  private readonly trees: PackedTree<Item>[] = []

  /** A single range serves as both axes. */
  constructor(readers: Readers, x: Range, y: Range = x) {
    this.readX = readers.single(x.facet)
    this.readY = readers.single(y.facet)
    this.signX = signOf(x)
    this.signY = signOf(y)
  }

  add(item: Item, x: Range, y: Range = x): void {
    const [minX, maxX] = this.signX > 0 ? [x.low, x.high] : [-x.high, -x.low]
    const [minY, maxY] = this.signY > 0 ? [y.low, y.high] : [-y.high, -y.low]
    if (this.loose.push({ minX, minY, maxX, maxY, item }) === MAX_PACKED) this.pack()
  }

  search(data: JsonObject, visit: (item: Item) => void): void {
    const valueX = this.readX(data)
    const valueY = this.readY(data)
    if (typeof valueX !== 'number' || typeof valueY !== 'number') return
    if (this.loose.length > LOOSE_RECTANGLES) this.pack()
    const x = valueX * this.signX
    const y = valueY * this.signY
    for (const { minX, minY, maxX, maxY, item } of this.loose) {
      if (minX <= x && x <= maxX && minY <= y && y <= maxY) visit(item)
    }
    for (const tree of this.trees) tree.search(x, y, visit)
  }

  private pack(): void {
    let rectangles = this.loose
    this.loose = []
    const mergesWith = (count = Infinity): boolean =>
      count <= 2 * rectangles.length && count + rectangles.length <= MAX_PACKED
    while (mergesWith(this.trees.at(-1)?.rectangles.length)) {
      rectangles = rectangles.concat(this.trees.pop()?.rectangles ?? [])
    }
    this.trees.push(new PackedTree(rectangles))
  }
}
