import { randomFilter, randomReading, where } from '../domain.js'
import { Workshop } from '../workshop.js'
import { Random } from '../world/random.js'

/** With only these, no job may come twice and no request fail. */
const HARMLESS = ['join', 'clockJump', 'slowConsumer', 'subscriptionChurn', 'upgrade', 'schemaRace']
const CREW = { users: 6, workers: 3, servers: 2, subscriptions: 3 }

/**
 * The applications that share work, in half the seeds with history. They draw from a stream of their own, so a seed has
 * the same plan with them as without.
 */
export class Crew {
  shop
  #trial
  #plan
  #random
  #population
  #openings = new WeakMap()
  #terms
  #workers = []
  #servers = []
  #subscriptions = []

  constructor(trial, plan, population) {
    const random = (this.#random = new Random(`work ${trial.seed}`))
    this.#trial = trial
    this.#plan = plan
    this.#population = population
    if (!random.chance(0.5) || plan.schema?.history !== true) return
    const order = random.pick(['total', 'publisher'])
    this.shop = new Workshop(trial, { beyond: plan.beyond, replicas: plan.schema.replicas, order })
    this.shop.isCalm =
      plan.faults.every((name) => HARMLESS.includes(name)) && !plan.layout && !plan.slowShare && !plan.beyond
    this.#terms = {
      filter: random.pick([where.anything, randomFilter(random)]),
      maxAttempts: random.pick([2, 5]),
      ackTimeoutMs: 8000,
    }
  }

  get #users() {
    return this.#population.users.filter(
      ({ process }) => this.#openings.get(process)?.done && process.schemas.has(this.shop.domain),
    )
  }

  begin() {
    if (this.shop === undefined) return
    const first = this.#random.pick(this.#population.users)
    this.#trial.wait(this.#open(first))
    this.#trial.wait(this.#hire(first))
  }

  playUntil(endMs) {
    if (this.shop === undefined) return
    const { shop } = this
    const random = this.#random
    const repeat = (meanMs, act) => {
      const atMs = this.#trial.nowMs + random.between(0, 2 * meanMs * (this.#plan.beyond ? 3 : 1))
      if (atMs >= endMs) return
      this.#trial.clock.at(atMs, () => {
        const peer = random.pick(this.#users)
        if (peer !== undefined || act === upkeep) act(peer)
        repeat(meanMs, act)
      })
    }
    const upkeep = (peer) => this.#upkeep(peer)
    const piece = () => new TextEncoder().encode(random.hex(64))
    repeat(300, upkeep)
    repeat(150, (peer) =>
      shop.send(
        peer,
        Array.from({ length: random.pick([1, 1, 6]) }, () => randomReading(random)),
      ),
    )
    repeat(500, (peer) => shop.request(peer, randomReading(random)))
    repeat(5000, (peer) => shop.attach(peer, Array.from({ length: random.integer(1, 4) }, piece)))
    repeat(2500, (peer) => shop.attachments.stored.length > 0 && shop.read(peer, random.pick(shop.attachments.stored)))
  }

  /** Once the network is at rest. */
  check() {
    const peer = this.shop && this.#population.users.find(({ process }) => process.online)
    if (peer === undefined || this.#trial.record.isSplit) return
    const opening = this.#open(peer)
    this.#trial.reaches(() => opening.done, { withinMs: 120_000 })
    this.#hire(peer)
    this.shop.check(peer)
  }

  #open(peer) {
    const call = this.shop.startToOpen(peer)
    this.#openings.set(peer.process, call)
    return call
  }

  #hire(peer) {
    const random = this.#random
    const afterMs = random.pick([0, 20, 300])
    const handle = () => ({ afterMs, outcome: random.chance(0.1) ? 'failed' : 'done', delayMs: random.pick([0, 1500]) })
    const worker = this.shop.consume(peer, {
      ...this.#terms,
      handle,
      loops: random.pick([1, 4]),
      maxPending: random.pick([1, 8, 64]),
    })
    this.#workers.push(worker)
    return worker
  }

  #upkeep(peer) {
    const { shop } = this
    const random = this.#random
    const newcomer = this.#users.length < CREW.users ? random.pick(this.#population.users) : undefined
    if (newcomer !== undefined && !this.#openings.has(newcomer.process)) this.#open(newcomer)
    const isOn = ({ live, isLeaving }) => live && !isLeaving
    this.#workers = this.#workers.filter(isOn)
    this.#servers = this.#servers.filter(isOn)
    this.#subscriptions = this.#subscriptions.filter(isOn)
    if (peer === undefined) return
    if (this.#workers.length < CREW.workers) this.#hire(peer)
    else if (random.chance(0.1)) random.pick(this.#workers.filter(({ process }) => !process.paused))?.leave()
    if (this.#servers.length < CREW.servers)
      this.#servers.push(shop.serve(peer, randomFilter(random), { afterMs: random.pick([0, 200]) }))
    if (shop.isTotal && this.#subscriptions.length < CREW.subscriptions) {
      const replay = random.chance(0.3) ? { type: 'since', sinceMs: 0 } : undefined
      this.#subscriptions.push(shop.subscribe(peer, random.pick([where.anything, randomFilter(random)]), { replay }))
    }
  }
}
