import { travelMs } from './globe.js'
import { DirectEnd, EncodedEnd } from './link.js'

const DIAL_TIMEOUT_MS = 5000
const DIAL_RETRANSMIT_MS = 1000

/** What lies between the peers: distance, firewalls, cuts, relays, and the fate of dials. */
export class Network {
  /** Bytes that an encoded link carries before its reader must take some. */
  windowBytes = 256 * 1024
  /** Queued bytes at which an encoded link counts as congested, if the send queue has not said so before. */
  congestionBytes = Infinity
  /** If set, `(from, to) => rule | undefined` gives the rule between peers that `block` and `cut` have not named. */
  layout
  #world
  #End
  #side
  /** Per dialler and target, the rule in between: `{ refuses, silences }`. */
  #rules = new Map()
  #awaitingHeal = []

  constructor(world, wire) {
    this.#world = world
    this.#End = wire === 'encoded' ? EncodedEnd : DirectEnd
  }

  latencyMs(from, to) {
    return (from.latencyMs + to.latencyMs + travelMs(from.site, to.site)) * this.#world.random.between(1, 1.3)
  }

  bytesPerMs(from, to, relay = to) {
    return Math.min(from.bytesPerMs, to.bytesPerMs, relay.bytesPerMs)
  }

  get partitioned() {
    return this.#side !== undefined
  }

  get hasObstacles() {
    return this.layout !== undefined || this.#rules.size > 0
  }

  /** Whether the partition lies between the two. */
  divides(one, other) {
    return this.#side !== undefined && this.#side.has(one) !== this.#side.has(other)
  }

  /** Whether no packet passes directly between the two. */
  separates(one, other) {
    return this.divides(one, other) || this.#ruleFor(one, other)?.silences === true
  }

  /** Whether a dial gets as far as its target. */
  admits(from, to) {
    return !this.divides(from, to) && this.#ruleFor(from, to) === undefined
  }

  /** Whether a firewall answers a dial with silence. */
  drops(from, to) {
    const rule = this.#ruleFor(from, to)
    return rule !== undefined && rule.refuses !== true
  }

  /** New dials from one peer to the other meet silence, as at a NAT, or a refusal. Links that exist go on. */
  block(from, to, { refuses = false } = {}) {
    this.#setRule(from, to, { refuses, silences: this.#ruleFor(from, to)?.silences })
    this.interrupt(`block: ${from.name} to ${to.name}${refuses ? ', with refusals' : ''}`, [from, to])
  }

  /** Blocks both ways, and silences the direct links between the two. */
  cut(one, other, { refuses = false } = {}) {
    this.#setRule(one, other, { refuses, silences: true })
    this.#setRule(other, one, { refuses, silences: true })
    this.interrupt(`cut: ${one.name} and ${other.name}${refuses ? ', with refusals' : ''}`, [one, other])
  }

  /** Undoes `block` and `cut`, both ways. */
  mend(one, other) {
    this.#world.note(`mend: ${one.name} and ${other.name}`)
    this.#rules.get(one)?.delete(other)
    this.#rules.get(other)?.delete(one)
    this.#world.emit('rewired')
    this.#retransmitSoon()
  }

  /** Replaces the `layout`. */
  rewire(layout) {
    this.layout = layout
    if (layout !== undefined) return this.interrupt('a new layout', [...this.#world.peers.values()])
    this.#world.note('the layout is lifted')
    this.#world.emit('rewired')
    this.#retransmitSoon()
  }

  /** Tells of a change that may keep each of these peers from others, until they have found another way. */
  interrupt(note, peers) {
    this.#world.note(note)
    this.#world.emit('rewired', peers)
  }

  /** Cuts `peers` off from all the others, in silence. */
  partition(peers) {
    this.heal()
    this.#world.note(`partition: ${peers.map((peer) => peer.name).join(' ')}`)
    this.#side = new Set(peers)
    this.#world.emit('cut', this, peers)
  }

  heal() {
    if (this.#side === undefined) return
    this.#world.note('the partition heals')
    this.#side = undefined
    this.#world.emit('mended', this)
    this.#retransmitSoon()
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

  dial(process, { dial, peer, addresses, relay }) {
    if (relay !== undefined) return this.#dialThrough(relay, process, peer, dial)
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

  #ruleFor(from, to) {
    return this.#rules.get(from)?.get(to) ?? (from === to ? undefined : this.layout?.(from, to))
  }

  #setRule(from, to, rule) {
    this.#rules.set(from, (this.#rules.get(from) ?? new Map()).set(to, rule))
  }

  #retransmitSoon() {
    const { clock, random } = this.#world
    for (const retransmit of this.#awaitingHeal.splice(0)) clock.after(random.between(0, 1000), retransmit)
  }

  #reach(process, expected, addresses, done) {
    const address = addresses.find((each) => each === this.#world.peers.get(expected)?.address) ?? addresses[0]
    const target = this.#world.peers.get(address?.split('@')[0])
    const answer = () => (target?.address === address ? this.#answer(process.peer, target, expected) : 'silent')
    this.#shakeHands(process, this.latencyMs(process.peer, target ?? process.peer), answer, (outcome) => {
      done(outcome, target?.process)
    })
  }

  #dialThrough(relayName, process, targetName, dial) {
    const [relay, target] = [relayName, targetName].map((name) => this.#world.peers.get(name))
    const legs = () => [process, target?.process].map((each) => legOf(each, relay))
    const answer = () => {
      if (target === process.peer || legs().includes(undefined)) return 'unreachable'
      const flows = ({ other, process: { peer, paused } }) =>
        other.open && !other.stranded && !other.process.paused && !paused && !this.separates(peer, relay)
      return legs().every(flows) ? 'reached' : 'silent'
    }
    const latencyMs = relay && target ? this.latencyMs(process.peer, relay) + this.latencyMs(relay, target) : 1
    this.#shakeHands(process, latencyMs, answer, (outcome) => {
      if (outcome !== 'reached') return process.input({ type: 'dialFailed', dial, cause: outcome })
      const [near, far] = legs().map((leg) => new this.#End(leg.process, leg))
      near.connect(far, dial)
    })
  }

  /** Asks again for as long as the answer is 'silent', which in the end means 'unreachable'. */
  #shakeHands(process, latencyMs, answer, done) {
    const { clock } = this.#world
    const deadlineMs = clock.nowMs + DIAL_TIMEOUT_MS
    const attempt = () => {
      const outcome = answer()
      if (outcome !== 'silent') done(outcome)
      else if (clock.nowMs >= deadlineMs) done('unreachable')
      else clock.at(Math.min(deadlineMs, clock.nowMs + DIAL_RETRANSMIT_MS), () => process.whenAwake(attempt))
    }
    clock.after(Math.min(3 * latencyMs, DIAL_TIMEOUT_MS), () => process.whenAwake(attempt))
  }

  #answer(from, target, expected) {
    if (target === from) return 'self'
    if (target === undefined || this.divides(from, target)) return 'silent'
    const rule = this.#ruleFor(from, target)
    if (rule?.refuses) this.#world.emit('rejected', from, target)
    if (rule !== undefined) return rule.refuses ? 'refused' : 'silent'
    if (!target.powered || !target.dialable) return 'silent'
    if (!target.alive || target.light || (expected !== undefined && expected !== target.name)) return 'refused'
    return target.process.paused ? 'silent' : 'reached'
  }
}

/** The newest direct link that a process has to `relay`. */
function legOf(process, relay) {
  const leadsThere = (end) => end.relay === undefined && end.other.process.peer === relay
  return [...(process?.ends.values() ?? [])].findLast(leadsThere)
}
