/** With `order: total`, any two readers that had no gap agree on the order of what both got, and no effect precedes its cause. */
export class OrderRecord {
  deliveries = 0
  gaps = 0
  #shop
  /** By subscription: the place of each `n` that it got, and the first that it is owed. */
  #readers = new Map()
  #lastAt = new Map()

  constructor(shop) {
    const { trial } = (this.#shop = shop)
    const on = (name, act) =>
      trial.on(name, (subscription, detail) => subscription.domain === shop.domain && act(subscription, detail))
    on('subscribe', (subscription) =>
      this.#readers.set(subscription, { places: new Map(), firstOwed: Infinity, cursor: '' }),
    )
    on('subscribed', (subscription) => {
      const { fetch, replay } = subscription.options
      if (!fetch) this.#readers.get(subscription).firstOwed = replay ? 0 : 1 + Math.max(0, ...shop.published.keys())
    })
    on('event', (subscription, event) => this.#onEvent(subscription, event))
    on('gap', (subscription, reason) => this.#onGap(subscription, reason))
    on('ended', ({ process, failure }) => failure && shop.onFailure(process, failure, 'a subscription'))
  }

  /** The last event that the process has had, which is a cause of all that it publishes. */
  lastAt(process) {
    return this.#lastAt.get(process)
  }

  /** A gap in the order loses nothing. */
  debts() {
    const acknowledged = [...this.#shop.published.values()].filter((entry) => entry.acknowledged)
    return [...this.#readers].flatMap(([{ live, name, filter }, { places, firstOwed }]) =>
      acknowledged
        .filter(({ data }) => live && data.n >= firstOwed && filter.matches(data) && !places.has(data.n))
        .map(({ data }) => `${name} never got ${JSON.stringify(data)}`),
    )
  }

  check() {
    if (!this.#shop.mayLose) for (const debt of this.debts()) this.#breach('missing', debt)
    const whole = this.#shop.isTotal ? [...this.#readers].filter(([{ gaps }]) => gaps.length === 0) : []
    for (const [at, [one, { places }]] of whole.entries()) {
      for (const [n, place] of places) {
        const { cause } = this.#shop.published.get(n)
        if (places.get(cause) > place) this.#breach('disordered', `${one.name} got ${n} before its cause, ${cause}`)
      }
      for (const [other, theirs] of whole.slice(at + 1)) {
        const shared = [...places.keys()].filter((n) => theirs.places.has(n))
        const swapped = shared.findIndex((n, index) => theirs.places.get(shared[index - 1]) > theirs.places.get(n))
        if (swapped > 0)
          this.#breach(
            'disordered',
            `${one.name} got ${shared[swapped - 1]} before ${shared[swapped]}, unlike ${other.name}`,
          )
      }
    }
  }

  #onEvent(subscription, { data, cursor }) {
    const reader = this.#readers.get(subscription)
    const place = cursor.slice(8)
    this.deliveries++
    if (reader.places.has(data.n)) return this.#breach('repeated', `${subscription.name} got ${data.n} again`)
    if (this.#shop.isTotal && this.#shop.isCalm && place <= reader.cursor)
      this.#breach('disordered', `${subscription.name} got ${data.n} with an earlier cursor than the last`)
    reader.cursor = place
    reader.places.set(data.n, reader.places.size)
    this.#lastAt.set(subscription.process, data.n)
  }

  /** A root may also come back with an event that nobody sent again, since its publisher had died too. */
  #onGap({ name }, reason) {
    const { published, trial, mayLose } = this.#shop
    const wasOrphaned = [...published.values()].some(({ acknowledged, process }) => !acknowledged && !process.alive)
    this.gaps++
    if (!mayLose && !wasOrphaned && !trial.record.cuts.touch(0, Infinity))
      this.#breach('gaps', `${name} got a gap: ${reason}`)
  }

  #breach(kind, text) {
    this.#shop.trial.record.breach(kind, text)
  }
}
