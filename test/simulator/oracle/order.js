/** Checks that each publisher's events reach one subscription in order, unless a cut came between them. */
export class Order {
  #cuts
  /** Per publishing process, what has arrived, sorted by when it was published. */
  #arrived = new Map()

  constructor(cuts) {
    this.#cuts = cuts
  }

  /** Returns a publication that wrongly overtook this one, if any did. */
  overtakerOf(publication, nowMs) {
    const arrived = this.#arrived.get(publication.process) ?? []
    this.#arrived.set(publication.process, arrived)
    const slot = arrived.findLastIndex((earlier) => earlier.publication.id < publication.id) + 1
    const overtakers = arrived.slice(slot)
    arrived.splice(slot, 0, { publication, atMs: nowMs })
    return overtakers.find(({ atMs }) => !this.#cuts.touch(publication.publishedAtMs, atMs))?.publication
  }
}
