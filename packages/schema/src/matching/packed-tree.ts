import { ascending } from '../base/json.js'

/** Its edges are included, and may be infinite. */
export interface Rectangle<Item> {
  readonly minX: number
  readonly minY: number
  readonly maxX: number
  readonly maxY: number
  readonly item: Item
}

const FAN_OUT = 16

/**
 * An R-tree that never changes, packed by sort-tile-recursive into flat arrays. Trees of objects, such as rbush's, box
 * every coordinate, and a search through one spends most of its time on cache misses.
 */
export class PackedTree<Item> {
  private readonly items: Item[]
  /** Four coordinates for each rectangle; the leaves come first, and each later level bounds the one before. */
  private readonly levels: Float64Array[]

  constructor(readonly rectangles: Rectangle<Item>[]) {
    const tiled = tile(rectangles)
    this.items = tiled.map(({ item }) => item)
    let level: Float64Array = new Float64Array(4 * tiled.length)
    for (const [at, { minX, minY, maxX, maxY }] of tiled.entries()) level.set([minX, minY, maxX, maxY], 4 * at)
    this.levels = [level]
    while (level.length > 4 * FAN_OUT) this.levels.push((level = boundsOf(level)))
  }

  /** Visits the items whose rectangles hold the point. */
  search(x: number, y: number, visit: (item: Item) => void, depth = this.levels.length - 1, first = 0): void {
    const level = this.levels[depth]
    if (!level) return
    const end = Math.min(first + FAN_OUT, level.length / 4)
    for (let node = first, at = 4 * first; node < end; node++, at += 4) {
      if (x < (level[at] ?? x) || y < (level[at + 1] ?? y) || x > (level[at + 2] ?? x) || y > (level[at + 3] ?? y))
        continue
      if (depth > 0) this.search(x, y, visit, depth - 1, node * FAN_OUT)
      else visit(this.items[node] as Item)
    }
  }
}

/** Cuts the rectangles into upright strips, and orders each from the bottom up, so that runs of them lie close. */
function tile<Item>(rectangles: Rectangle<Item>[]): Rectangle<Item>[] {
  rectangles.sort((a, b) => ascending(a.minX, b.minX))
  const stripLength = FAN_OUT * Math.ceil(Math.sqrt(rectangles.length / FAN_OUT))
  const strips = Array.from({ length: Math.ceil(rectangles.length / stripLength) }, (_, strip) => {
    return rectangles.slice(strip * stripLength, (strip + 1) * stripLength).sort((a, b) => ascending(a.minY, b.minY))
  })
  return strips.flat()
}

function boundsOf(level: Float64Array): Float64Array {
  const bounds = new Float64Array(4 * Math.ceil(level.length / 4 / FAN_OUT))
  level.forEach((coordinate, at) => {
    const [node, side] = [at >> 2, at & 3]
    const slot = 4 * Math.floor(node / FAN_OUT) + side
    const soFar = node % FAN_OUT === 0 ? coordinate : (bounds[slot] ?? coordinate)
    bounds[slot] = side < 2 ? Math.min(soFar, coordinate) : Math.max(soFar, coordinate)
  })
  return bounds
}
