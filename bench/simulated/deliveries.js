/** Checks each delivery against a brute-force match of every event with every subscription. */
export class Deliveries {
  #expected = 0
  #received = 0
  #unexpected = 0
  #gaps = 0
  /** One event reaching one peer that wants it, however many of its subscriptions do. */
  #deliveries = 0

  constructor(world, { rows, events, wanted, handles }) {
    const used = rows.slice(0, events)
    const placesByFilter = new Map()
    const eventsByPeer = new Map()
    const owed = new Map()
    wanted.forEach(({ peer, filter, matches }, index) => {
      if (!placesByFilter.has(filter)) placesByFilter.set(filter, placesWhere(used, matches))
      if (!eventsByPeer.has(peer)) eventsByPeer.set(peer, new Set())
      const numbers = new Set()
      for (const place of placesByFilter.get(filter)) for (let n = place; n < events; n += used.length) numbers.add(n)
      for (const n of numbers) eventsByPeer.get(peer).add(n)
      owed.set(handles[index], numbers)
      this.#expected += numbers.size
    })
    for (const numbers of eventsByPeer.values()) this.#deliveries += numbers.size

    world.on('gap', () => this.#gaps++)
    world.on('event', (subscription, { data }) => {
      if (owed.get(subscription).delete(data.n)) this.#received++
      else this.#unexpected++
    })
  }

  get missing() {
    return this.#expected - this.#received
  }

  summary() {
    if (this.missing + this.#unexpected + this.#gaps > 0) {
      throw new Error(
        `of ${this.#expected} events owed to subscriptions, ${this.missing} never came; ` +
          `${this.#unexpected} came twice or unasked, and there were ${this.#gaps} gaps`,
      )
    }
    return { matches: this.#expected, deliveries: this.#deliveries }
  }
}

function placesWhere(rows, matches) {
  const places = []
  for (let place = 0; place < rows.length; place++) if (matches(rows[place])) places.push(place)
  return places
}
