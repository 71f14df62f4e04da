import { Codec, Core, DEFAULT_SETTINGS } from '@siftcast/multicast'
import { eventsCarriedBy } from './capacity.js'
import { cryptographyOf } from './cryptography.js'

const EPOCH_MS = Date.UTC(2030, 0, 1)

/** One run of a peer, from its start to its crash or stop: the real core, and the carrying out of its effects. */
export class Process {
  alive = true
  paused = false
  stopping = false
  ready = false
  online = true
  endedAtMs = Infinity
  /** When it was last seen not to be a full peer. */
  lightAtMs = -Infinity
  warnings = []
  /** The current schema of each open domain that has one. */
  schemas = new Map()
  ends = new Map()
  calls = new Map()
  subscriptions = new Map()
  /** Members and servers. */
  workers = new Map()
  #inputs = []
  #handling = false
  #unflushed = new Set()
  #backlog = []
  #wakeAtMs = Infinity
  /** Until it has, its disk answers at once. */
  #hasRecovered = false

  constructor(peer, bootstrap) {
    const { world, name } = peer
    const cryptography = cryptographyOf(peer.signer, world.seed, (other) => world.peers.get(other)?.signer ?? other)
    this.peer = peer
    this.world = world
    this.startedAtMs = world.nowMs
    this.codec = world.wire === 'encoded' ? new Codec(cryptography) : undefined
    this.settings = { ...DEFAULT_SETTINGS, ...world.settings, ...peer.settings }
    this.core = new Core({
      peer: name,
      signer: peer.signer,
      entropy: world.random.hex(32),
      addresses: peer.light ? [] : [peer.address],
      listens: !peer.light,
      bootstrap,
      lookAroundMs: peer.lookAroundMs,
      cryptography,
      stores: peer.disk !== undefined,
      settings: this.settings,
    })
  }

  get wallMs() {
    return Math.floor(EPOCH_MS + this.world.nowMs + this.peer.skewMs)
  }

  input(input) {
    if (!this.alive) return
    if (this.paused) return this.whenAwake(() => this.input(input))
    this.#inputs.push(input)
    if (this.#handling) return
    this.#handling = true
    while (this.alive && this.#inputs.length > 0) {
      this.#handle(this.#inputs.shift())
      if (this.#inputs.length === 0) this.#flush()
    }
    this.#handling = false
  }

  /** Gives the core what the disk holds, and starts it. */
  start() {
    const { disk } = this.peer
    if (disk === undefined) return this.input({ type: 'start' })
    const records = disk.records()
    if (records.length > 0) this.input({ type: 'restore', records })
    this.input({ type: 'recover', files: disk.listing() })
  }

  /** What its logs hold, in memory and on its disk, of the entries that were appended from `sinceMs` on. */
  segments(sinceMs) {
    const { disk } = this.peer
    const read = (file, offset, length, done) => done(disk.readNow({ file, offset, length }).bytes)
    return this.core.segments(sinceMs, disk && { read })
  }

  /** Runs `task` now or, during a pause, after it. */
  whenAwake(task) {
    if (this.paused) this.#backlog.push(task)
    else if (this.alive) task()
  }

  /** Does what piled up during a pause. */
  resume() {
    // As in an event loop, overdue timers fire before anything is read.
    if (this.#wakeAtMs <= this.world.nowMs) this.#wake(this.#wakeAtMs)
    for (const task of this.#backlog.splice(0)) this.whenAwake(task)
  }

  attach(end, dial) {
    this.ends.set(end.link, end)
    this.input({ type: 'linkUp', link: end.link, peer: end.other.process.peer.name, dial, relay: end.relay?.name })
  }

  detach(end) {
    if (this.ends.delete(end.link)) this.input({ type: 'linkDown', link: end.link })
  }

  /** @param {'close' | 'abort' | 'drop'} parting what becomes of its links */
  exit(parting) {
    this.alive = false
    this.paused = false
    this.endedAtMs = this.world.nowMs
    // Newest first, so that a relayed link ends before the leg that carries it.
    for (const end of [...this.ends.values()].reverse()) end[parting]()
    this.peer.disk?.onExit()
    if (!this.peer.powered) this.peer.disk?.losePower()
    this.world.emit('exit', this)
  }

  #handle(input) {
    const { world } = this
    world.tracer?.input(this.peer, input)
    if (input.type === 'received') for (const message of input.messages) this.peer.copies += eventsCarriedBy(message)
    if (!this.core.isFull) this.lightAtMs = world.nowMs
    const effects = this.core.handle(input, { monotonicMs: world.nowMs - this.startedAtMs, wallMs: this.wallMs })
    for (const effect of effects) {
      world.tracer?.effect(this.peer, effect)
      this.#carryOut(effect)
    }
  }

  #flush() {
    if (this.#unflushed.size === 0) return
    for (const end of this.#unflushed) if (end.open) end.flush()
    this.#unflushed.clear()
  }

  #carryOut(effect) {
    const { world } = this
    switch (effect.type) {
      case 'send':
        return this.#send(this.ends.get(effect.link), effect.message)
      case 'wake':
        return this.#setWake(this.startedAtMs + effect.atMs)
      case 'dial':
        return world.network.dial(this, effect)
      case 'probe':
        return world.network.probe(this, effect)
      case 'close':
        if (effect.violation !== undefined) world.emit('violation', this, effect.violation)
        return this.ends.get(effect.link)?.close()
      case 'store':
        return this.#write(effect)
      case 'read':
        return this.#read(effect)
      case 'recovered':
        this.#hasRecovered = true
        return this.input({ type: 'start' })
      case 'ready':
        this.ready = true
        return world.emit('ready', this)
      case 'offline':
      case 'online':
        this.online = effect.type === 'online'
        return
      case 'warning':
        return this.warnings.push(effect.warning)
      case 'schema':
        this.schemas.set(effect.domain, effect.schema)
        return world.emit('schema', this, effect.schema)
      case 'opened':
      case 'informed':
      case 'published':
      case 'replied':
      case 'groups':
      case 'attaching':
      case 'piece':
        return this.#finish(effect)
      case 'subscribed':
      case 'deliver':
      case 'changed':
      case 'filterSet':
      case 'gap':
      case 'ended':
        return this.subscriptions.get(effect.subscription)?.handle(effect)
      case 'stopped':
        return this.exit('close')
      default:
        if ('member' in effect || 'server' in effect)
          return this.workers.get(effect.member ?? effect.server).perform(effect)
        throw new Error(`The simulator knows no effect "${effect.type}".`)
    }
  }

  #write(effect) {
    const { disk } = this.peer
    const done = (error) => this.input({ type: 'stored', write: effect.write, error })
    if (this.#hasRecovered) disk.write(effect, done)
    else done(disk.writeNow(effect))
  }

  #read(effect) {
    const { disk } = this.peer
    const done = (result) => this.input({ type: 'read', read: effect.read, ...result })
    if (this.#hasRecovered) disk.read(effect, done)
    else done(disk.readNow(effect))
  }

  #send(end, message) {
    if (end === undefined) return
    const sent = this.world.intercept === undefined ? message : this.world.intercept(message, end)
    if (sent === undefined) return
    this.peer.copies += eventsCarriedBy(sent)
    end.send(sent)
    this.#unflushed.add(end)
  }

  #finish(effect) {
    const call = this.calls.get(effect.call)
    if (call === undefined) throw new Error(`${this.peer.name} answered call ${effect.call} twice.`)
    this.calls.delete(effect.call)
    call.done = true
    call.failure = effect.failure
    call.subscribers = effect.subscribers
    call.info = effect.info
    call.groups = effect.groups
    call.event = effect.event
    if (call.onDone === undefined) this.world.emit(effect.type, call)
    else call.onDone(effect)
  }

  #setWake(atMs) {
    // Like a real timer it never fires early, and takes a millisecond at least.
    const dueMs = Math.ceil(Math.max(atMs, this.world.nowMs) + 0.001)
    if (dueMs === this.#wakeAtMs) return
    this.#wakeAtMs = dueMs
    this.world.clock.at(dueMs, () => this.#wake(dueMs))
  }

  #wake(dueMs) {
    if (dueMs !== this.#wakeAtMs || this.paused) return
    this.#wakeAtMs = Infinity
    this.input({ type: 'wake' })
  }
}
