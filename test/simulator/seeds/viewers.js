import { randomFilter, randomReading, where } from '../domain.js'
import { drive, FLEET, fleetSchema, VEHICLES } from '../fleet.js'
import { Random } from '../world/random.js'

const VIEWS = 3
/** Time for a write to reach each view, and for that to read again. */
const STRAY_MS = 8000
/** A cell's first write has the home logs feed all their values again, perhaps from slow disks. */
const REFILL_MS = 60_000

const gathers = ({ live, process, number }) => live && process.core.subscriptions.get(number).gathers

/**
 * The applications that change their filters and, where a seed has history, view the fleet as it moves. They draw from a
 * stream of their own, so a seed has the same plan with them as without.
 */
export class Viewers {
  hasFleet
  #changesFilters
  #trial
  #plan
  #random
  #population
  #workload
  #openings = new WeakMap()
  #views = []

  constructor(trial, plan, population, workload) {
    this.#trial = trial
    this.#plan = plan
    this.#population = population
    this.#workload = workload
    this.#random = new Random(`views ${trial.seed}`)
    this.hasFleet = this.#random.chance(0.5) && plan.schema?.history === true
    this.#changesFilters = this.#random.chance(0.5)
    if (this.#random.chance(0.2)) plan.settings.maxNamedKeys = this.#random.integer(1, 3)
  }

  /** The users that have the fleet open. */
  get #users() {
    return this.#population.users.filter(
      ({ process }) => process.schemas.has(FLEET) && this.#openings.get(process)?.done,
    )
  }

  begin() {
    const trial = this.#trial
    // An event that follows the answer at once shows whether the answer came too early.
    trial.on('filterSet', ({ domain }) => {
      const peer = domain === FLEET ? undefined : this.#random.pick(this.#population.users)
      if (peer !== undefined) trial.clock.after(0, () => peer.active && trial.send(peer, [randomReading(this.#random)]))
    })
    if (!this.hasFleet) return
    const first = this.#random.pick(this.#population.users)
    trial.wait(this.#open(first))
    // Some begin with key cells that are still empty.
    const placed = this.#random.sample(VEHICLES, this.#random.pick([0, 6, Infinity, Infinity]))
    if (placed.length > 0)
      trial.wait(
        drive(
          first,
          placed.map((kind) => this.#placeOf(kind)),
        ),
      )
  }

  playUntil(endMs) {
    const repeat = (meanMs, act) => {
      const atMs = this.#trial.nowMs + this.#random.between(0, 2 * meanMs)
      if (atMs >= endMs) return
      this.#trial.clock.at(atMs, () => {
        act()
        repeat(meanMs, act)
      })
    }
    const pace = this.#plan.beyond ? 3 : 1
    if (this.#changesFilters) repeat(pace * 1500, () => this.#changeFilter(this.#workload.subscriptions, randomFilter))
    if (!this.hasFleet) return
    repeat(pace * 400, () => this.#move())
    repeat(pace * 500, () => this.#upkeep())
    repeat(pace * 1500, () => this.#changeFilter(this.#views, areaOf))
  }

  /** Once the network is at rest. */
  check() {
    if (!this.hasFleet) return
    for (const view of this.#views) if (view.live) view.resume()
    this.#trial.checkViews(this.#views.filter(({ live }) => live))
    if (!this.#plan.beyond) this.#checkTraffic()
  }

  /** Only a light peer forwards for no other, and small bounds make it ask for more than it wants. */
  #checkTraffic() {
    const trial = this.#trial
    const { maxNamedKeys, maxLinkFilters } = this.#plan.settings
    const views = this.#views.filter(({ live }) => live)
    const [driver] = this.#users
    if (driver === undefined) return
    const strays = VEHICLES.map((kind) => ({ kind: `stray ${kind}`, level: 1000 }))
    const isExact = (process) =>
      (maxNamedKeys ?? maxLinkFilters) === undefined &&
      !process.core.isFull &&
      !views.some((view) => view.process === process && view.filter.matches(strays[0]))
    const copiesOf = ({ process }) => (isExact(process) ? process.core.context.counters.copiesReceived : 0)
    const costsOfRound = () => {
      const before = views.map(copiesOf)
      drive(driver, strays)
      trial.run(STRAY_MS)
      trial.reaches(() => !views.some(gathers), { withinMs: REFILL_MS, everyMs: 1000 })
      return views.map((view, at) => copiesOf(view) - before[at])
    }
    // A write that begins a segment in a key cell makes each view read again. The first may, and now and then the second.
    costsOfRound()
    const epochs = keyEpochsIn(trial)
    let costs = costsOfRound()
    if ([...keyEpochsIn(trial)].some((epoch) => !epochs.has(epoch))) costs = costsOfRound()
    views.forEach((view, at) => view.live && trial.record.views.checkTraffic(view, costs[at]))
  }

  #open(peer) {
    const call = peer.open(FLEET, fleetSchema(this.#plan.schema))
    this.#openings.set(peer.process, call)
    return call
  }

  #upkeep() {
    const random = this.#random
    const newcomer = this.#users.length < 5 ? random.pick(this.#population.users) : undefined
    if (newcomer !== undefined && !this.#openings.has(newcomer.process)) this.#open(newcomer)
    this.#views = this.#views.filter(({ live }) => live)
    const [peer, view] = [random.pick(this.#users), random.pick(this.#views)]
    if (peer !== undefined && this.#views.length < VIEWS) this.#views.push(peer.view(FLEET, areaOf(random)))
    else if (view !== undefined && random.chance(0.3)) view[random.pick(['stall', 'resume', 'resume'])]()
  }

  /** A vehicle often moves again at once, while the want for its key is still on its way. */
  #move() {
    const random = this.#random
    const kinds = random.sample(VEHICLES, random.pick([1, 2, 8]))
    for (let moves = random.pick([1, 2, 3]); moves > 0; moves--) {
      const peer = random.pick(this.#users)
      const how = random.pick([{ removes: true }, { ttlMs: random.pick([2000, 20_000]) }, ...Array(8).fill({})])
      const places = kinds.map((kind) => (how.removes ? { kind } : this.#placeOf(kind)))
      const process = peer?.process
      this.#trial.clock.after(random.between(0, 60), () => process?.alive && peer.active && drive(peer, places, how))
    }
  }

  #placeOf(kind) {
    return { ...randomReading(this.#random), kind }
  }

  #changeFilter(subscriptions, filterOf) {
    const random = this.#random
    const subscription = random.pick(subscriptions.filter(({ done, options }) => done && !options.fetch))
    for (let changes = random.pick([1, 1, 3]); subscription !== undefined && changes > 0; changes--) {
      const change = () => subscription.live && !subscription.process.paused && subscription.setFilter(filterOf(random))
      this.#trial.clock.after(random.between(0, 100), change)
    }
  }
}

function areaOf(random) {
  const band = (low = random.integer(0, 70)) => where.levelBetween(low, low + 30)
  const one = () => where.kindIs(random.pick(VEHICLES))
  const others = [() => where.anything, () => where.levelAbsent, one, () => where.both(one(), band())]
  return (random.chance(0.7) ? band : random.pick(others))()
}

function keyEpochsIn({ livePeers }) {
  const logs = livePeers.flatMap(({ process }) => process.core.logs.logsOf(FLEET))
  return new Set(logs.flatMap(({ isKeyCell, segments }) => (isKeyCell ? segments.map(({ epoch }) => epoch) : [])))
}
