/** Checks that each publisher's events reach one subscription in order, unless a cut kept the late one away. */
export class Order {
  #cuts
  #holders
  #reader
  #arrivedAtMs = new Map()
  /** Per publishing process, what has arrived, sorted by when it was published. */
  #arrived = new Map()

  constructor(cuts, holders, reader) {
    this.#reader = reader
    this.#cuts = cuts
    this.#holders = holders
  }

  /** Returns the publications that wrongly overtook this one. */
  overtakersOf(publication) {
    const arrived = this.#arrived.get(publication.process) ?? []
    this.#arrived.set(publication.process, arrived)
    const slot = arrived.findLastIndex((earlier) => earlier.id < publication.id) + 1
    const overtakers = arrived.slice(slot)
    this.#arrivedAtMs.set(publication.batch, this.#reader.world.nowMs)
    arrived.splice(slot, 0, publication)
    if (overtakers.length === 0) return overtakers
    const { holdersOf } = this.#holders.census()
    for (const { batch } of [publication, ...overtakers]) holdersOf(batch)
    const isExcused = (early) => [...early.sightings].some((sighting) => this.#wasCutOff(publication.batch, sighting))
    return overtakers.filter(({ batch }) => !isExcused(batch) && !this.#wasOutOfReach(publication.batch, batch))
  }

  /** Whether an audit may have fetched it from a witness, ahead of a reader that a cut still kept from its log. */
  mayHaveRunAhead({ batch }) {
    const atMs = this.#arrivedAtMs.get(batch)
    const holders = batch.places.map(({ peer }) => peer)
    return this.#reader.process.settings.audit === true && this.#cuts.part(holders, [this.#reader], atMs, atMs)
  }

  /** Beyond the conditions: the two lie in different shards, and the reader could not have had the late one's when the early one came. */
  #wasOutOfReach(late, early) {
    const sharesLog = late.places.some(({ log }) => early.places.some((place) => place.log === log))
    if (!this.#reader.world.beyond || sharesLog) return false
    const atMs = this.#arrivedAtMs.get(early)
    const holders = late.places.map(({ peer }) => peer)
    return late.allHoldersDownAtMs <= atMs || this.#cuts.part(holders, [this.#reader], atMs, atMs)
  }

  /** Another root took the late batch, and its holders were apart from those of this segment when the early one came. */
  #wasCutOff(late, [epoch, { peers, atMs }]) {
    // A batch that its publisher has given up may have been held up anywhere on its way to the root.
    if (late.failedAtMs <= atMs) return this.#cuts.touch(late.publishedAtMs, atMs)
    const others = late.places.filter((place) => place.epoch !== epoch).map(({ peer }) => peer)
    if (this.#cuts.part(others, peers, late.publishedAtMs, atMs)) return true
    // To be down, and come back from a disk, is a pause too.
    return others.length > 0 && late.allHoldersDownAtMs <= atMs
  }
}
