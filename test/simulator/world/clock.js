/** Virtual time: a binary heap of tasks, run by time and then in the order they were set. */
export class Clock {
  nowMs = 0
  #heap = []
  #tasksSet = 0

  at(atMs, run) {
    const task = { atMs: Math.max(atMs, this.nowMs), order: this.#tasksSet++, run }
    const heap = this.#heap
    let slot = heap.length
    while (slot > 0) {
      const parent = (slot - 1) >> 1
      if (!precedes(task, heap[parent])) break
      heap[slot] = heap[parent]
      slot = parent
    }
    heap[slot] = task
  }

  after(delayMs, run) {
    this.at(this.nowMs + delayMs, run)
  }

  /** Runs the next task that is due by `limitMs`. With none, it moves to `limitMs` and returns false. */
  step(limitMs) {
    if (this.#heap.length === 0 || this.#heap[0].atMs > limitMs) {
      this.nowMs = limitMs
      return false
    }
    const task = this.#takeFirst()
    this.nowMs = task.atMs
    task.run()
    return true
  }

  #takeFirst() {
    const heap = this.#heap
    const first = heap[0]
    const last = heap.pop()
    if (heap.length === 0) return first
    let slot = 0
    for (let child = 1; child < heap.length; child = 2 * slot + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++
      if (!precedes(heap[child], last)) break
      heap[slot] = heap[child]
      slot = child
    }
    heap[slot] = last
    return first
  }
}

function precedes(one, other) {
  return one.atMs < other.atMs || (one.atMs === other.atMs && one.order < other.order)
}
