import { LABELS } from '../domain.js'

/**
 * Checks the order of one subscription's events. Which index it uses is the product's choice, so the order must be
 * right for at least one: each pair that arrives the wrong way round rules out the indices where the two share a cell.
 */
export class Order {
  #cuts
  #candidates = []
  #indexChangedAtMs = -Infinity
  /** Per publishing process, what has arrived, sorted by when it was published. */
  #arrived = new Map()

  constructor(cuts) {
    this.#cuts = cuts
  }

  /** The subscription may now use any of these indices, besides the one that orders everything. */
  mayUse(indices) {
    this.#candidates = [...indices]
  }

  /** The subscription has yet to join the cells of its new index. */
  noteMoving(nowMs) {
    this.#indexChangedAtMs = nowMs
  }

  /** Returns a publication that wrongly overtook this one, if any did. */
  overtakerOf(publication, nowMs) {
    const arrived = this.#arrived.get(publication.process) ?? []
    this.#arrived.set(publication.process, arrived)
    const slot = arrived.findLastIndex((earlier) => earlier.publication.id < publication.id) + 1
    const overtakers = arrived.slice(slot)
    arrived.splice(slot, 0, { publication, atMs: nowMs })
    return overtakers.find((overtaker) => !this.#allows(publication, overtaker))?.publication
  }

  #allows(late, { publication: early, atMs }) {
    if (this.#cuts.touch(late.publishedAtMs, atMs)) return true
    if (late.indices !== early.indices || this.#indexChangedAtMs >= late.publishedAtMs) return true
    this.#candidates = this.#candidates.filter((index) => LABELS[index](late.data) !== LABELS[index](early.data))
    return this.#candidates.length > 0
  }
}
