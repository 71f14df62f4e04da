import { DOMAIN, schemaOf } from '../domain.js'

/** A command that has not joined by then gives up, and its operator starts it again. */
const CONNECT_TIMEOUT_MS = 30_000

/** The operator of a seed's peers: starts them with live bootstrap addresses, and opens the domain on each. */
export class Population {
  #trial
  #plan
  #random
  #opened = new WeakSet()
  #founding = true

  constructor(trial, plan, random) {
    this.#trial = trial
    this.#plan = plan
    this.#random = random
    trial.on('opened', ({ process }) => this.#opened.add(process))
  }

  /** Peers whose application can publish and subscribe. */
  get users() {
    return this.#trial.livePeers.filter((peer) => peer.active && this.#opened.has(peer.process))
  }

  get fullPeers() {
    return this.#trial.livePeers.filter((peer) => peer.routes && peer.process.ready && !peer.process.stopping)
  }

  /** Builds the network, in overlapping joins. */
  found() {
    const trial = this.#trial
    const { size, schema } = this.#plan
    for (let count = 0; count < size; count++) {
      this.add({ full: count < 3 })
      trial.run(this.#random.between(0, Math.min(400, 4000 / size)))
    }
    trial.until(() => trial.livePeers.every((peer) => peer.process.ready), { everyMs: 250, what: 'all are ready' })
    const announcer = this.#random.pick(trial.livePeers)
    trial.open([announcer], schema && schemaOf(schema))
    const others = this.#random.sample(trial.livePeers, 24).filter((peer) => peer !== announcer)
    trial.open(others)
    this.#founding = false
    trial.on('ready', (process) => this.#open(process))
  }

  add({ full = false } = {}) {
    const random = this.#random
    const { lightShare, undialableShare, diskShare } = this.#plan
    const light = !full && random.chance(lightShare)
    const peer = this.#trial.add({
      light,
      dialable: full || light || !random.chance(undialableShare),
      disk: random.chance(diskShare),
      skewMs: this.#skewMs(),
      bootstrap: this.#bootstrap(),
    })
    this.#watchJoin(peer)
  }

  restart(peer) {
    if (peer.alive) return
    peer.skewMs = this.#skewMs()
    peer.start(this.#bootstrap())
    this.#watchJoin(peer)
  }

  #skewMs() {
    return Math.round(this.#random.between(-1, 1) * this.#plan.maxSkewMs)
  }

  #bootstrap() {
    return this.#random.sample(this.fullPeers, this.#random.integer(1, 3))
  }

  #watchJoin(peer) {
    if (this.#founding) return
    const { process } = peer
    this.#trial.clock.after(CONNECT_TIMEOUT_MS, () => {
      if (!process.alive || process.ready) return
      if (peer.bootstrap.some((other) => other.alive && other.process.ready)) this.#watchJoin(peer)
      else this.restart(peer.crash())
    })
  }

  /** A peer that opens by name during a fault may find no schema, so it does so only where the defaults would do. */
  #open(process) {
    const { schema } = this.#plan
    const byName = schema === undefined || (schema.replicas === 2 && !schema.history && this.#random.chance(0.5))
    process.peer.open(DOMAIN, byName ? undefined : schemaOf(schema))
  }
}
