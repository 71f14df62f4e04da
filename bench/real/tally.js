/** The same clock in every process of a machine. */
export const nowMs = () => Number(process.hrtime.bigint()) / 1e6

/** What the subscriptions in one process are owed in one round, by brute force, and what came. */
export class Tally {
  expected = 0
  received = 0
  /** Events that came twice, or to a subscription that does not match them. */
  unexpected = 0
  completeAtMs = 0
  #owed
  #first

  constructor(subscriptions, rows, { first, count, timesEach }) {
    this.#first = first
    this.arrivalsMs = timesEach ? new Float64Array(count) : undefined
    this.#owed = subscriptions.map(({ matches }) => {
      const owed = new Uint8Array(count)
      for (let at = 0; at < count; at++) this.expected += owed[at] = matches(rows[(first + at) % rows.length]) ? 1 : 0
      return owed
    })
  }

  take(subscription, { n }) {
    const at = n - this.#first
    if (this.#owed[subscription][at] !== 1) return void this.unexpected++
    this.#owed[subscription][at] = 0
    if (this.arrivalsMs !== undefined) this.arrivalsMs[at] = nowMs()
    if (++this.received === this.expected) this.completeAtMs = nowMs()
  }
}
