import { schemaOf, signerOf } from '../domain.js'

/** A command that has not joined by then gives up, and its operator starts it again. */
const CONNECT_TIMEOUT_MS = 30_000

/** The operator of a seed's peers: starts them with live bootstrap addresses, and opens the domain on each. */
export class Population {
  #trial
  #plan
  #random
  #opened = new WeakSet()
  #founding = true
  /** In an owned domain, what the owner last announced. */
  #ownersSchema

  constructor(trial, plan, random) {
    this.#trial = trial
    this.#plan = plan
    this.#random = random
    trial.on('opened', ({ process }) => this.#opened.add(process))
  }

  /** Peers whose application can publish and subscribe. */
  get users() {
    const needsSchema = this.#plan.owned || this.#plan.schema?.history
    const hasOpened = (process) => this.#opened.has(process) && (!needsSchema || process.schemas.size > 0)
    return this.#trial.livePeers.filter((peer) => peer.active && hasOpened(peer.process))
  }

  /** The owner of an owned domain, and the hub of a layout. */
  get first() {
    return this.#trial.peers.get('p0')
  }

  get fullPeers() {
    return this.#trial.livePeers.filter(
      (peer) => peer.process.core.isFull && peer.process.ready && !peer.process.stopping,
    )
  }

  /** Builds the network, in overlapping joins. */
  found() {
    const trial = this.#trial
    const { size, schema, owned } = this.#plan
    for (let count = 0; count < size; count++) {
      this.add({ full: count < 3 })
      trial.run(this.#random.between(0, Math.min(400, 4000 / size)))
    }
    trial.until(() => trial.livePeers.every((peer) => peer.process.ready), { everyMs: 250, what: 'all are ready' })
    const announcer = owned ? this.first : this.#random.pick(trial.livePeers)
    trial.open([announcer], schema || owned ? this.schemaWith({}) : undefined)
    const others = this.#random.sample(trial.livePeers, 16).filter((peer) => peer !== announcer)
    trial.open(others)
    this.#founding = false
    trial.on('ready', (process) => this.#open(process))
  }

  /** The plan's schema with some changes. Each one of an owned domain lists other publishers. */
  schemaWith(changes) {
    const { schema, owned, size } = this.#plan
    if (!owned) return schemaOf({ ...schema, ...changes })
    const signers = Array.from({ length: size + 4 }, (_, at) => signerOf(`p${at + 1}`))
    const publishers = signers.filter(() => this.#random.chance(0.75))
    return (this.#ownersSchema = schemaOf({ ...schema, ...changes, name: this.#trial.domain, publishers }))
  }

  add({ full = false } = {}) {
    const random = this.#random
    const { lightShare, undialableShare, diskShare, slowShare, owned, capacities } = this.#plan
    const name = `p${this.#trial.peers.size}`
    const slow = random.chance(slowShare) && { latencyMs: random.spread(50, 250), bytesPerMs: random.spread(50, 1000) }
    const light = !full && random.chance(lightShare)
    const peer = this.#trial.add({
      ...slow,
      name,
      signer: owned ? signerOf(name) : name,
      light,
      dialable: full || light || !random.chance(undialableShare),
      disk: random.chance(diskShare),
      capacity: capacities?.[this.#trial.peers.size % capacities.length],
      skewMs: this.#skewMs(),
      bootstrap: this.#bootstrap({ name }),
    })
    if (peer.disk !== undefined) peer.disk.latencyMs = this.#plan.diskLatencyMs ?? peer.disk.latencyMs
    this.#watchJoin(peer)
  }

  restart(peer) {
    if (peer.alive) return
    peer.skewMs = this.#skewMs()
    peer.start(this.#bootstrap(peer))
    this.#watchJoin(peer)
  }

  #skewMs() {
    return Math.round(this.#random.between(-1, 1) * this.#plan.maxSkewMs)
  }

  #bootstrap(peer) {
    const { first } = this
    const dialable = this.fullPeers.filter((other) => this.#trial.network.layout?.(peer, other) === undefined)
    const chosen = this.#random.sample(dialable, this.#random.integer(1, 3))
    const addsHub = this.#plan.hasHub && first !== undefined && first !== peer && !chosen.includes(first)
    return addsHub ? [...chosen, first] : chosen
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
    const { schema, owned } = this.#plan
    const { domain } = this.#trial
    if (owned) return process.peer.open(domain, process.peer === this.first ? this.#ownersSchema : undefined)
    const byName = schema === undefined || (schema.replicas === 2 && !schema.history && this.#random.chance(0.5))
    process.peer.open(domain, byName ? undefined : schemaOf(schema))
  }
}
