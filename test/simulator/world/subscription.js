/** The application's side of a subscription: it takes what the core delivers, at its own pace. */
export class Subscription {
  /** The core has answered: with `subscribed`, or with a `failure`. */
  done = false
  failure
  open = true
  events = []
  gaps = []
  #waiting = []
  #stalled = false

  constructor(process, domain, filter, options) {
    this.process = process
    this.domain = domain
    this.filter = filter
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

  position() {
    return this.process.core.positionOf(this.number)
  }

  /** Stops reading. */
  stall() {
    this.#stalled = true
  }

  resume() {
    this.#stalled = false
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
    else {
      this.done = true
      this.failure = effect.failure
      this.open = effect.type === 'subscribed'
      this.process.world.emit(effect.type, this)
    }
    this.#take()
  }

  #take() {
    if (this.#stalled || this.#waiting.length === 0) return
    const { world } = this.process
    const items = this.#waiting.splice(0)
    for (const { event, gap } of items) {
      if (event === undefined) {
        this.gaps.push(gap)
        world.emit('gap', this, gap)
      } else {
        if (world.keepsEvents) this.events.push(event)
        world.emit('event', this, event)
      }
    }
    this.process.input({ type: 'consumed', subscription: this.number, items: items.length })
  }
}
