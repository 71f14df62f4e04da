import { DirectEnd, EncodedEnd } from './link.js'

const DIAL_TIMEOUT_MS = 5000
const DIAL_RETRANSMIT_MS = 1000

/** What lies between the peers: distance, partitions, and the fate of dials. A peer's address is its name. */
export class Network {
  /** Bytes that an encoded link carries before its reader must take some. */
  windowBytes = 256 * 1024
  /** Queued bytes at which an encoded link counts as congested, if the send queue has not said so before. */
  congestionBytes = Infinity
  #world
  #End
  #side
  #awaitingHeal = []

  constructor(world, wire) {
    this.#world = world
    this.#End = wire === 'encoded' ? EncodedEnd : DirectEnd
  }

  latencyMs(from, to) {
    return (from.latencyMs + to.latencyMs) * this.#world.random.between(1, 1.3)
  }

  bytesPerMs(from, to) {
    return Math.min(from.bytesPerMs, to.bytesPerMs)
  }

  get partitioned() {
    return this.#side !== undefined
  }

  separates(one, other) {
    return this.#side !== undefined && this.#side.has(one) !== this.#side.has(other)
  }

  /** Cuts `peers` off from all the others, in silence. */
  partition(peers) {
    this.heal()
    this.#world.note(`partition: ${peers.map((peer) => peer.name).join(' ')}`)
    this.#side = new Set(peers)
    this.#world.emit('cut', this)
  }

  heal() {
    if (this.#side === undefined) return
    const { clock, random } = this.#world
    this.#world.note('the partition heals')
    this.#side = undefined
    this.#world.emit('mended', this)
    for (const retransmit of this.#awaitingHeal.splice(0)) clock.after(random.between(0, 1000), retransmit)
  }

  onceHealed(retransmit) {
    this.#awaitingHeal.push(retransmit)
  }

  /** Breaks the links between two peers. What was on its way is lost, and the two ends learn of it apart. */
  reset(one, other) {
    this.#world.note(`reset: ${one.name} and ${other.name}`)
    for (const end of [...one.process.ends.values()]) {
      if (end.other.process.peer === other) end.abort()
    }
  }

  dial(process, { dial, peer, addresses }) {
    this.#reach(process, peer, addresses, (outcome, target) => {
      if (outcome === 'reached') new this.#End(process).connect(new this.#End(target), dial)
      else process.input({ type: 'dialFailed', dial, cause: outcome })
    })
  }

  probe(process, { probe, peer, addresses }) {
    this.#reach(process, peer, addresses, (outcome) => {
      process.input({ type: 'probed', probe, reached: outcome === 'reached' })
    })
  }

  #reach(process, expected, addresses, done) {
    const { clock, peers } = this.#world
    const target = peers.get(addresses[0])
    const deadlineMs = clock.nowMs + DIAL_TIMEOUT_MS
    const attempt = () => {
      const outcome = this.#answer(process.peer, target, expected)
      if (outcome !== 'unreachable' || clock.nowMs >= deadlineMs) done(outcome, target?.process)
      else clock.at(Math.min(deadlineMs, clock.nowMs + DIAL_RETRANSMIT_MS), () => process.whenAwake(attempt))
    }
    const handshakeMs = 3 * this.latencyMs(process.peer, target ?? process.peer)
    clock.after(Math.min(handshakeMs, DIAL_TIMEOUT_MS), () => process.whenAwake(attempt))
  }

  #answer(from, target, expected) {
    if (target === from) return 'self'
    if (target === undefined || !target.powered || !target.dialable || this.separates(from, target)) {
      return 'unreachable'
    }
    if (!target.alive || target.light || (expected !== undefined && expected !== target.name)) return 'refused'
    return target.process.paused ? 'unreachable' : 'reached'
  }
}
