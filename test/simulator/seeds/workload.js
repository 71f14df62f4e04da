import { fetchOptions, randomFilter, randomLaterFilter, randomReading, randomTags, where } from '../domain.js'
import { Random } from '../world/random.js'

const MAX_SUBSCRIPTIONS = 12

/** What the applications do during a seed: publish in bursts, and subscribe in every way there is. */
export class Workload {
  #trial
  #plan
  #random
  #writes
  /** For arrays and the later operators, in the seeds that have them. */
  #later
  #population
  #subscriptions = []
  #publishers = []
  #wanted = 0
  /** Durable subscriptions: `{ filter, subscription, bookmark }`. */
  #durables = []

  constructor(trial, plan, random, population) {
    this.#trial = trial
    this.#plan = plan
    this.#random = random
    this.#writes = new Random(`${trial.seed} writes`)
    const later = new Random(`${trial.seed} language`)
    if (later.chance(0.25)) this.#later = later
    this.#population = population
  }

  get subscriptions() {
    this.#subscriptions = this.#subscriptions.filter((subscription) => subscription.live)
    return this.#subscriptions
  }

  begin() {
    const count = this.#random.integer(2, Math.min(MAX_SUBSCRIPTIONS, 2 * this.#plan.size))
    for (let made = 0; made < count; made++) this.subscribe()
    this.#wanted = count
    // An event that follows the answer at once shows whether the answer came too early.
    this.#trial.on('subscribed', () => {
      const peer = this.#random.chance(0.4) ? this.#random.pick(this.#population.users) : undefined
      if (peer !== undefined) this.#trial.clock.after(0, () => this.#sendBatch(peer.process))
    })
  }

  /** A few peers publish most, so that their batches are in flight together. */
  publish() {
    const random = this.#random
    this.#publishers = this.#publishers.filter((process) => process.alive && !process.stopping)
    const newcomer = this.#publishers.length < 3 || random.chance(0.1) ? random.pick(this.#population.users) : undefined
    if (newcomer !== undefined && this.#publishers.length < 3) this.#publishers.push(newcomer.process)
    const process = newcomer?.process ?? random.pick(this.#publishers)
    if (process === undefined) return
    for (let batch = random.pick([1, 1, 2, 3]); batch > 0; batch--) {
      this.#trial.clock.after(random.between(0, 60), () => this.#sendBatch(process))
    }
  }

  /** Replaces subscriptions that were lost with their peers, and looks after the durable ones. Now and then it fetches. */
  upkeep() {
    if (this.subscriptions.length < this.#wanted) this.subscribe()
    if (this.#random.chance(0.2)) this.fetch()
    for (const durable of this.#durables) {
      const { subscription } = durable
      if (!subscription.live && this.#random.chance(0.2)) this.#resume(durable)
      else if (subscription.live && this.#random.chance(0.3)) this.#save(durable)
    }
  }

  subscribe(peer = this.#random.pick(this.#population.users), filter = this.#drawFilter()) {
    if (peer === undefined || this.subscriptions.length >= MAX_SUBSCRIPTIONS) return
    const random = this.#random
    const mode = this.#plan.schema?.history
      ? random.pick(['plain', 'plain', 'plain', 'replay', 'replay', 'durable'])
      : 'plain'
    const subscription = this.#start(peer, filter, {
      replay: mode === 'replay' ? this.#replayFor(peer) : undefined,
      durable: mode === 'durable' ? { position: undefined } : undefined,
    })
    if (mode === 'durable') this.#durables.push({ filter, subscription, bookmark: undefined })
  }

  /** Reads what is stored, if the domain keeps history. */
  fetch() {
    const peer = this.#plan.schema?.history ? this.#random.pick(this.#population.users) : undefined
    if (peer === undefined) return
    const replay = this.#random.chance(0.7) ? this.#replayFor(peer) : undefined
    const isPage = replay?.type !== 'latest' && this.#random.chance(0.5)
    this.#start(peer, this.#drawFilter(), isPage ? this.#pageFor(peer) : { fetch: true, replay })
  }

  /** Has two peers fetch the latest values, on which they must agree. */
  compareLatest() {
    for (const peer of this.#writes.sample(this.#population.users, 2))
      this.#start(peer, where.anything, { fetch: true, replay: { type: 'latest' } })
  }

  unsubscribe() {
    const subscription = this.#random.pick(this.subscriptions.filter(({ process }) => !process.paused))
    if (subscription === undefined) return
    const durable = this.#durables.find((candidate) => candidate.subscription === subscription)
    if (durable !== undefined) this.#save(durable, { clean: true })
    subscription.close()
  }

  resumeDurables() {
    for (const durable of this.#durables) if (!durable.subscription.live) this.#resume(durable)
  }

  #drawFilter() {
    const filter = randomFilter(this.#random)
    if (!this.#later?.chance(0.6)) return filter
    const later = randomLaterFilter(this.#later)
    return filter === where.anything
      ? later
      : this.#later.pick([later, where.both(filter, later), where.either(filter, later)])
  }

  #sendBatch(process) {
    if (!process.alive || !process.peer.active) return
    const random = this.#random
    const readings = Array.from({ length: random.pick([1, 1, 2, 4]) }, () => randomReading(random))
    if (this.#later) for (const reading of readings) reading.tags = randomTags(this.#later)
    const payload = random.chance(0.05) ? new Uint8Array(random.integer(1, 3000)) : undefined
    this.#trial.send(process.peer, readings, payload, this.#kindOfWrite())
  }

  #kindOfWrite() {
    const random = this.#writes
    if (this.#plan.schema?.latest && random.chance(0.1)) return { removes: true }
    return random.chance(0.1) ? { ttlMs: random.pick([2000, 20_000, 3_600_000]) } : undefined
  }

  #replayFor({ process }) {
    const random = this.#random
    if (this.#plan.schema.latest && random.chance(0.6)) return { type: 'latest' }
    return { type: 'since', sinceMs: random.chance(0.5) ? 0 : process.wallMs - random.integer(0, 20_000) }
  }

  /** Its cursors are those of the events that some subscriptions had last. */
  #pageFor({ process }) {
    const random = this.#random
    const maybe = (value) => (random.chance(0.4) ? value : undefined)
    const [after, before] = [0, 1].map(() => maybe(random.pick(this.#subscriptions)?.lastEvent))
    const untilMs = maybe(process.wallMs - random.integer(0, 20_000))
    return fetchOptions({ untilMs, last: maybe(random.integer(1, 30)), after, before }, this.#trial.domain)
  }

  #start(peer, filter, options) {
    const subscription = peer.subscribe(this.#trial.domain, filter, options)
    this.#subscriptions.push(subscription)
    return subscription
  }

  #save(durable, { clean = false } = {}) {
    const { subscription } = durable
    if (!subscription.done || subscription.process.paused) return
    durable.bookmark = { ...this.#trial.record.accounts.get(subscription).bookmark(), clean }
  }

  #resume(durable) {
    const { peer } = durable.subscription.process
    if (!this.#population.users.includes(peer)) return
    const { filter, bookmark } = durable
    durable.subscription = this.#start(peer, filter, { durable: { position: bookmark?.position }, bookmark })
  }
}
