/** Spent places at the front of the run are given back once there are this many. */
const MIN_SPENT = 1024

/** A priority queue for items that mostly come in order. Those that do pass through a list, and the rest through a heap. */
export class OrderedQueue<Item> {
  private run: (Item | undefined)[] = []
  private spent = 0
  private readonly heap: Item[] = []

  constructor(private readonly precedes: (one: Item, other: Item) => boolean) {}

  get first(): Item | undefined {
    const [inRun, inHeap] = [this.run[this.spent], this.heap[0]]
    return inHeap !== undefined && (inRun === undefined || this.precedes(inHeap, inRun)) ? inHeap : inRun
  }

  push(item: Item): void {
    const last = this.run.at(-1)
    if (last === undefined || !this.precedes(item, last)) this.run.push(item)
    else this.raise(item, this.heap.length)
  }

  dropFirst(): void {
    if (this.heap.length > 0 && this.first === this.heap[0]) return this.dropTop()
    this.run[this.spent++] = undefined
    if (this.spent < MIN_SPENT || 2 * this.spent < this.run.length) return
    this.run = this.run.slice(this.spent)
    this.spent = 0
  }

  /** The hole sinks to a leaf, and the last item rises from there, which takes half the comparisons. */
  private dropTop(): void {
    const { heap } = this
    const last = heap.pop() as Item
    if (heap.length === 0) return
    let hole = 0
    for (let child = 1; child < heap.length; child = 2 * hole + 1) {
      if (child + 1 < heap.length && this.precedes(heap[child + 1] as Item, heap[child] as Item)) child++
      heap[hole] = heap[child] as Item
      hole = child
    }
    this.raise(last, hole)
  }

  private raise(item: Item, hole: number): void {
    const { heap } = this
    while (hole > 0) {
      const parent = (hole - 1) >> 1
      if (!this.precedes(item, heap[parent] as Item)) break
      heap[hole] = heap[parent] as Item
      hole = parent
    }
    heap[hole] = item
  }
}
