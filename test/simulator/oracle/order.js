/** Checks that each publisher's events reach one subscription in order, unless a cut kept the late one away. */
export class Order {
  #cuts
  #holders
  /** Per publishing process, what has arrived, sorted by when it was published. */
  #arrived = new Map()

  constructor(cuts, holders) {
    this.#cuts = cuts
    this.#holders = holders
  }

  /** Returns the publications that wrongly overtook this one. */
  overtakersOf(publication, nowMs) {
    const arrived = this.#arrived.get(publication.process) ?? []
    this.#arrived.set(publication.process, arrived)
    const slot = arrived.findLastIndex((earlier) => earlier.id < publication.id) + 1
    const overtakers = arrived.slice(slot)
    arrived.splice(slot, 0, publication)
    if (overtakers.length > 0) this.#holders.census().holdersOf(publication.batch)
    return overtakers.filter(({ batch }) => !this.#wasCutOff(publication.batch, batch, nowMs))
  }

  /** A root other than the early batch's took the late one, and their holders were apart before the early one was taken. */
  #wasCutOff(late, early, nowMs) {
    // A batch that its publisher has given up may have been held up anywhere on its way to the root.
    if (late.failedAtMs <= early.firstSeenAtMs) return this.#cuts.touch(late.publishedAtMs, nowMs)
    const elsewhere = late.places.filter(({ epoch }) => early.firstPlaces.some((place) => place.epoch !== epoch))
    const [some, others] = [elsewhere, early.firstPlaces].map((places) => places.map(({ peer }) => peer))
    if (this.#cuts.part(some, others, late.publishedAtMs, early.firstSeenAtMs)) return true
    // To be down, and come back from a disk, is a pause too.
    return elsewhere.length > 0 && late.allHoldersDownAtMs <= early.firstSeenAtMs
  }
}
