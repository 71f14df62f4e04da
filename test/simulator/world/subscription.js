import { parseFilter } from '@siftcast/schema'

/** The application's side of a subscription: it takes what the core delivers, at its own pace. */
export class Subscription {
  /** The core has answered: with `subscribed`, or with a `failure`. */
  done = false
  failure
  open = true
  events = []
  lastEvent
  gaps = []
  /** When it did not read: `{ fromMs, toMs }`. */
  stalls = []
  /** All that it has asked for, the present `filter` last: `{ filter, askedAtMs, inForceAtMs }`. */
  filters
  #waiting = []
  #ending

  constructor(process, domain, filter, options) {
    this.process = process
    this.domain = domain
    this.filter = filter
    this.filters = [{ filter, askedAtMs: process.world.nowMs }]
    this.options = options
    this.number = process.world.nextNumber()
  }

  get name() {
    return `${this.process.peer.name}#${this.number}`
  }

  get live() {
    return this.open && this.process.alive && !this.process.stopping
  }

  /** The `id` attribute of each event taken so far. */
  get ids() {
    return this.events.map((event) => event.data.id)
  }

  get stalled() {
    return this.stalls.at(-1)?.toMs === Infinity
  }

  position() {
    return this.process.core.positionOf(this.number)
  }

  /** As a call, it is done once this filter or a later one is in force, or with a `failure`. */
  setFilter(filter) {
    const asked = { filter, askedAtMs: this.process.world.nowMs, done: false }
    this.filter = filter
    const call = this.filters.push(asked) - 1
    this.process.input({
      type: 'setFilter',
      subscription: this.number,
      filter: parseFilter(filter.text ?? filter),
      call,
    })
    return asked
  }

  /** Stops reading. */
  stall() {
    if (!this.stalled) this.stalls.push({ fromMs: this.process.world.nowMs, toMs: Infinity })
  }

  resume() {
    if (this.stalled) this.stalls.at(-1).toMs = this.process.world.nowMs
    this.process.whenAwake(() => this.#take())
  }

  close() {
    this.open = false
    this.process.subscriptions.delete(this.number)
    this.process.input({ type: 'unsubscribe', subscription: this.number })
  }

  handle(effect) {
    if (effect.type === 'deliver') for (const event of effect.events) this.#waiting.push({ event })
    else if (effect.type === 'gap') this.#waiting.push({ gap: effect.reason })
    else if (effect.type === 'filterSet') this.#onFilterSet(effect)
    // A fetch ends for its reader only after the last event.
    else if (effect.type === 'ended' && effect.failure === undefined) this.#ending = effect
    else this.#answer(effect)
    this.#take()
  }

  #onFilterSet({ call, failure }) {
    const { world } = this.process
    for (const asked of this.filters.slice(1, call + 1)) asked.done = true
    this.filters[call].failure = failure
    if (failure !== undefined) return world.emit('filterFailed', this, failure)
    this.filters[call].inForceAtMs = world.nowMs
    world.emit('filterSet', this, this.filters[call])
  }

  #answer({ type, failure }) {
    this.done = true
    this.failure = failure
    this.open = type === 'subscribed'
    if (!this.open) this.process.subscriptions.delete(this.number)
    this.process.world.emit(type, this)
  }

  #take() {
    if (this.stalled) return
    const { world } = this.process
    const items = this.#waiting.splice(0)
    for (const { event, gap } of items) {
      if (event === undefined) {
        this.gaps.push(gap)
        world.emit('gap', this, gap)
      } else if (!(event.expiresMs <= world.nowMs - this.process.startedAtMs)) {
        if (world.keepsEvents || this.options.fetch) this.events.push(event)
        this.lastEvent = event
        world.emit('event', this, event)
      }
    }
    if (items.length > 0) this.process.input({ type: 'consumed', subscription: this.number, items: items.length })
    if (this.#ending !== undefined && this.open) this.#answer(this.#ending)
  }
}
