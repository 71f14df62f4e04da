import { randomFilter } from '../domain.js'
import { DAMAGES } from '../world/damage.js'
import { CrashBudget } from './crash-budget.js'
import { drawIndices } from './plan.js'

/** Faults that can keep a stopping peer from handing over, which makes its stop as bad as a crash. */
const OBSTACLES = [
  'slowReads',
  'fullDisk',
  'damage',
  'powerCut',
  'pause',
  'partition',
  'slowLink',
  'slowDisk',
  'resetLink',
  'cutLink',
  'move',
]
/** Time to notice that a link has fallen silent, and to find another way. */
const DETOUR_MS = 10_000

/** One method per kind of fault that a plan can name. A fault that lasts ends by itself, or at `heal`. */
export class Faults {
  #trial
  #plan
  #random
  #population
  #workload
  #budget
  #remedies = new Set()
  #afflicted = new Set()
  #version

  constructor(trial, plan, random, population, workload) {
    this.#trial = trial
    this.#plan = plan
    this.#random = random
    this.#population = population
    this.#workload = workload
    this.#budget = new CrashBudget(trial, population, plan.schema?.replicas ?? 2)
    this.#version = plan.schema === undefined && !plan.owned ? 0 : 1
  }

  heal() {
    for (const remedy of [...this.#remedies]) remedy()
  }

  crash({ silent = false } = {}) {
    const most = this.#plan.beyond ? Math.ceil(this.#plan.size * 0.6) : 2
    for (const peer of this.#random.sample(this.#trial.livePeers, this.#random.integer(1, most))) {
      if (!this.#mayLose(peer)) continue
      peer.crash({ silent })
      this.#restartLater(peer)
    }
  }

  powerCut() {
    this.crash({ silent: true })
  }

  stop() {
    const peer = this.#random.pick(this.#trial.livePeers.filter((candidate) => candidate.active))
    if (peer === undefined) return
    const { length } = this.#population.fullPeers
    const obstructed = this.#plan.hasHub || OBSTACLES.some((name) => this.#plan.faults.includes(name))
    if (obstructed ? !this.#mayLose(peer) : peer.routes && length < 3) return
    if (peer.routes) this.#budget.shrinkTo(length - 1)
    peer.stop()
    this.#restartLater(peer)
  }

  join() {
    if (this.#trial.livePeers.length < Math.min(200, 2 * this.#plan.size)) this.#population.add()
  }

  pause() {
    const peer = this.#random.pick(this.#trial.livePeers.filter(({ process }) => !process.paused))
    if (peer === undefined) return
    peer.pause()
    this.#disturbFor(() => peer.resume())
  }

  partition() {
    const { network, livePeers } = this.#trial
    if (network.partitioned) return
    network.partition(this.#random.sample(livePeers, this.#random.integer(1, Math.ceil(livePeers.length / 2))))
    this.#disturbFor(() => network.heal())
  }

  slowLink() {
    this.#degrade(this.#random.pick(this.#trial.livePeers), {
      latencyMs: this.#random.spread(50, 600),
      bytesPerMs: this.#random.spread(10, 200),
    })
  }

  slowDisk() {
    this.#degrade(this.#random.pick(this.#trial.livePeers).disk, { latencyMs: this.#random.spread(50, 3000) })
  }

  slowReads() {
    const changes = this.#random.chance(0.3) ? { unreadable: true } : { readLatencyMs: this.#random.spread(20, 1000) }
    this.#degrade(this.#pickHolder()?.disk, changes)
  }

  /** Once there is room again, some operators restart the peer, and others never notice. */
  fullDisk() {
    const peer = this.#pickHolder()
    const roomy = this.#population.fullPeers.filter(({ disk }) => disk?.failing !== true)
    if (peer === undefined || peer.disk.failing || roomy.length < 3 || !this.#mayLose(peer)) return
    // A relay keeps its cells. With no layout there can be one too, where a direct dial was slow.
    const usesIt = ({ process }) => process.core.overlay.links.all().some(({ relay }) => relay === peer.name)
    if (this.#trial.livePeers.some(usesIt)) return
    this.#trial.note(`${peer.name}'s disk is full`)
    peer.disk.failing = true
    this.#disturbFor(() => {
      peer.disk.failing = false
      if (!peer.active || peer.process.core.isFull || this.#random.chance(0.5)) return
      peer.stop()
      this.#restartLater(peer)
    })
  }

  /** It counts as the loss of a holder. */
  damage() {
    const peer = this.#pickHolder()
    if (peer !== undefined && this.#mayLose(peer)) this.#damage(peer, ['flipBit', 'flipBit', 'zeroTail'])
  }

  damageWhileDown() {
    const peer = this.#pickHolder()
    if (peer === undefined || !this.#mayLose(peer)) return
    peer.crash({ silent: this.#random.chance(0.5) })
    for (let count = this.#random.integer(1, 3); count > 0; count--) this.#damage(peer, Object.keys(DAMAGES))
    this.#restartLater(peer)
  }

  resetLink() {
    const peer = this.#random.pick(this.#trial.livePeers)
    const ends = this.#random.sample(peer.process.ends.values(), this.#random.pick([1, 2, Infinity]))
    for (const end of ends) this.#trial.network.reset(peer, end.other.process.peer)
  }

  /** Some of these last for good. The hub's links stay, so the two peers have a common neighbour. */
  cutLink() {
    const { network, livePeers } = this.#trial
    const { first } = this.#population
    const peer = this.#random.pick(livePeers.filter((candidate) => candidate !== first))
    const linked = [...(peer?.process.ends.values() ?? [])].map((end) => end.other.process.peer)
    const others = new Set(linked.filter((other) => other !== first))
    for (const other of this.#random.sample(others, this.#random.pick([1, 1, 2, Infinity]))) {
      network[this.#random.pick(['cut', 'cut', 'block'])](peer, other, { refuses: this.#random.chance(0.3) })
      if (this.#random.chance(0.7)) this.#remedyLater(() => network.mend(peer, other))
    }
    this.#detour()
  }

  move() {
    const { first } = this.#population
    this.#random.pick(this.#trial.livePeers.filter((peer) => peer !== first))?.move()
    this.#detour()
  }

  rewire(layout) {
    this.#trial.network.rewire(layout)
    this.#detour()
  }

  clockJump() {
    const peer = this.#random.pick(this.#trial.livePeers)
    peer.skewMs = this.#random.integer(-240_000, 240_000)
    this.#trial.note(`${peer.name}'s clock is set ${peer.skewMs} ms off`)
  }

  slowConsumer() {
    const subscription = this.#random.pick(this.#workload.subscriptions)
    if (subscription === undefined) return
    this.#trial.note(`${subscription.name} stops reading`)
    subscription.stall()
    this.#remedyLater(() => subscription.open && subscription.resume())
  }

  /** Half of the new subscriptions are twins at one peer, where each covers the next while it is still on its way. */
  subscriptionChurn() {
    const peer = this.#random.pick(this.#population.users)
    const filter = randomFilter(this.#random)
    for (let change = this.#random.integer(1, 6); change > 0; change--) {
      this.#trial.clock.after(this.#random.between(0, 100), () => {
        if (this.#random.chance(0.5)) return this.#workload.unsubscribe()
        const isTwin = this.#random.chance(0.5) && this.#population.users.includes(peer)
        if (isTwin) this.#workload.subscribe(peer, filter)
        else this.#workload.subscribe()
      })
    }
  }

  upgrade(announcers = 1) {
    const { users, first } = this.#population
    const candidates = this.#plan.owned ? users.filter((peer) => peer === first) : users
    if (this.#version >= 4 || candidates.length === 0) return
    const version = ++this.#version
    for (const peer of this.#random.sample(candidates, announcers)) {
      const indices = drawIndices(this.#random)
      this.#trial.note(`${peer.name} announces version ${version} with [${indices.join('] [')}]`)
      peer.open(this.#trial.domain, this.#population.schemaWith({ version, indices }))
    }
  }

  schemaRace() {
    this.upgrade(2)
  }

  #pickHolder() {
    return this.#random.pick(this.#population.fullPeers.filter(({ disk }) => disk?.files.size > 0))
  }

  #damage(peer, kinds) {
    const kind = this.#random.pick(kinds)
    this.#trial.note(`${peer.name}'s disk is damaged: ${kind}`)
    peer.disk.damage(kind)
  }

  #mayLose(peer) {
    if (!peer.routes && !peer.process.core.isFull) return true
    // It could dial no peer when it came back, and so would found a network of its own.
    if (peer === this.#population.first && this.#plan.layout?.shape === 'twoSitesBehindNat') return false
    return this.#plan.beyond ? this.#population.fullPeers.some((other) => other !== peer) : this.#budget.spend()
  }

  /** Beyond the conditions all peers come back, or some survivor might know no live address. */
  #restartLater(peer) {
    const isHub = this.#plan.hasHub && peer === this.#population.first
    if (!this.#plan.beyond && !isHub && this.#random.chance(0.25)) return
    const calm = isHub ? this.#budget.disturb() : undefined
    const restart = () => {
      if (peer.alive && peer.process.stopping) return this.#trial.clock.after(500, restart)
      this.#population.restart(peer)
      if (peer.routes) this.#budget.interrupt()
      calm?.()
    }
    this.#remedyLater(restart, this.#random.chance(0.3) ? 0 : this.#durationMs())
  }

  #degrade(part, changes) {
    if (part === undefined || this.#afflicted.has(part)) return
    const before = Object.fromEntries(Object.keys(changes).map((name) => [name, part[name]]))
    this.#trial.note(`${part.name ?? 'a disk'} slows to ${JSON.stringify(changes)}`)
    this.#afflicted.add(Object.assign(part, changes))
    this.#disturbFor(() => this.#afflicted.delete(Object.assign(part, before)))
  }

  #detour() {
    this.#trial.clock.after(DETOUR_MS, this.#budget.disturb())
  }

  #disturbFor(remedy) {
    const calm = this.#budget.disturb()
    this.#remedyLater(() => {
      remedy()
      calm()
    })
  }

  #remedyLater(remedy, afterMs = this.#durationMs()) {
    const once = () => this.#remedies.delete(once) && remedy()
    this.#remedies.add(once)
    this.#trial.clock.after(afterMs, once)
  }

  #durationMs() {
    const { beyond, windowMs } = this.#plan
    if (beyond && this.#random.chance(0.5)) return this.#random.between(1, 4) * windowMs
    // Some last to the end of their round, which may be all but the whole window.
    return this.#random.chance(0.1) ? windowMs : this.#random.spread(300, windowMs)
  }
}
