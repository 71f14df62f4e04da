import { parseFilter } from '@siftcast/schema'
import { Disk } from './disk.js'
import { Process } from './process.js'
import { Random } from './random.js'
import { Subscription } from './subscription.js'
import { View } from './view.js'

/** An identity and its machine, which outlive any one process. Calls return an object whose `done` turns true. */
export class Peer {
  process
  /** A machine that is off answers nothing, not even with a refusal. */
  powered = true
  /** The copies of events that it has sent and received, in all its processes. */
  copies = 0

  constructor(world, name, options = {}) {
    const { light = false, dialable = true, disk = false, skewMs = 0, latencyMs, lookAroundMs, settings } = options
    this.world = world
    this.name = name
    this.signer = options.signer ?? name
    this.address = name
    this.light = light
    this.dialable = dialable
    this.disk = disk ? new Disk(world.clock, new Random(`disk ${world.seed} ${name}`)) : undefined
    this.skewMs = skewMs
    this.latencyMs = latencyMs ?? world.random.spread(0.5, 30)
    this.site = options.site
    this.bytesPerMs = options.bytesPerMs ?? 12_500
    this.lookAroundMs = lookAroundMs
    this.settings = options.capacity === undefined ? settings : { ...settings, maxCopiesPerSecond: options.capacity }
  }

  /** In copies a second. Nothing slows a peer that is over it: a `LoadGauge` only tells. */
  get capacity() {
    return this.process.settings.maxCopiesPerSecond
  }

  get alive() {
    return this.process?.alive === true
  }

  /** Its application can make calls. */
  get active() {
    return this.alive && this.process.ready && !this.process.paused && !this.process.stopping
  }

  /** It is a full peer, or will be once it has joined. */
  get routes() {
    return !this.light && this.dialable && this.disk?.hasFailed !== true
  }

  status() {
    return this.process.core.status()
  }

  /** Starts a process with empty memory, and with what the disk holds. */
  start(bootstrap = this.bootstrap) {
    this.world.note(`${this.name} starts from [${bootstrap.map((peer) => peer.name)}]`)
    this.bootstrap = bootstrap
    this.powered = true
    this.process = new Process(
      this,
      bootstrap.map((peer) => peer.address),
    )
    this.world.emit('start', this.process)
    if (this.disk?.values.size > 0) this.restoredAtMs = this.process.startedAtMs
    this.process.start()
    return this
  }

  /** Like `kill -9`: its links are reset and its port refuses. If `silent`, like a power cut: nobody is told. */
  crash({ silent = false } = {}) {
    this.world.note(`${this.name} ${silent ? 'loses power' : 'crashes'}`)
    if (this.process.paused) this.world.emit('mended', this)
    this.powered = !silent
    this.process.exit(silent ? 'drop' : 'abort')
    return this
  }

  stop() {
    this.world.note(`${this.name} stops`)
    const { process } = this
    process.stopping = true
    process.input({ type: 'stop' })
    return {
      get done() {
        return !process.alive
      },
    }
  }

  pause() {
    this.world.note(`${this.name} pauses`)
    this.process.paused = true
    this.world.emit('cut', this, [this])
  }

  resume() {
    if (!this.process.paused) return
    this.world.note(`${this.name} resumes`)
    this.process.paused = false
    this.world.emit('mended', this)
    this.process.resume()
  }

  /** Takes a new address. Nothing answers at the old one any more, and the peer's links fall silent for good. */
  move() {
    this.address = `${this.name}@${this.world.nextNumber()}`
    this.world.network.interrupt(`${this.name} moves to ${this.address}`, [this])
    if (!this.light) this.process.input({ type: 'addresses', addresses: [this.address] })
  }

  open(domain, schema) {
    const call = this.#newCall({ domain, schema })
    this.world.emit('open', call)
    this.process.input({ type: 'open', call: call.number, domain, schema })
    return call
  }

  info(domain, next) {
    const call = this.#newCall({ domain })
    this.process.input({ type: 'info', call: call.number, domain, next })
    return call
  }

  /** Publishes one batch, with an event for each object in `records`. With `removes`, they are keys to remove. */
  publish(domain, records, payload, id, { ttlMs, removes = false } = {}) {
    const events = records.map((data) => ({ json: (removes ? '-' : '') + JSON.stringify(data), data, payload, ttlMs }))
    const call = this.#newCall({ domain, events })
    this.world.emit('publish', call)
    this.process.input({ type: 'publish', call: call.number, domain, events, id })
    return call
  }

  /** `filter` is a filter's text, or an object that has it as `text`. `options` are those of the core's input. */
  subscribe(domain, filter = '', options = {}) {
    return this.#start(new Subscription(this.process, domain, filter, options))
  }

  view(domain, filter = '') {
    return this.#start(new View(this.process, domain, filter, { replay: { type: 'view' } }))
  }

  #start(subscription) {
    const { domain, filter, options } = subscription
    const { replay, fetch, window, durable } = options
    this.process.subscriptions.set(subscription.number, subscription)
    this.world.emit('subscribe', subscription)
    this.process.input({
      type: 'subscribe',
      subscription: subscription.number,
      domain,
      filter: parseFilter(filter.text ?? filter),
      replay,
      fetch,
      window,
      durable,
    })
    return subscription
  }

  #newCall(details) {
    const call = { number: this.world.nextNumber(), process: this.process, done: false, failure: undefined, ...details }
    this.process.calls.set(call.number, call)
    return call
  }
}
