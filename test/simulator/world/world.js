import { EventEmitter } from 'node:events'
import { Clock } from './clock.js'
import { Network } from './network.js'
import { Peer } from './peer.js'
import { Random } from './random.js'
import { Tracer } from './tracer.js'

/**
 * Peers that run the real core in virtual time. The same seed and script give the same history.
 *
 * It emits `start`, `ready` and `exit` (process); `schema` (process, schema); `violation` (process, reason); `open`,
 * `opened`, `publish` and `published` (call); `subscribe`, `subscribed` and `ended` (subscription); `event` (subscription, event);
 * `gap` (subscription, reason); `filterSet` (subscription, what was asked); `filterFailed` (subscription, failure);
 * `change` (view, change);
 * `cut` (cause, one side's peers) and `mended` (cause) around each partition and pause;
 * `rejected` (dialler, target) when a firewall refuses a dial; and `rewired` (the peers that may lose links) when the
 * rules change.
 */
export class World extends EventEmitter {
  clock = new Clock()
  peers = new Map()
  /** If set, `(message, end) => message | undefined` sees each message as it is sent, and may change or drop it. */
  intercept
  #numbers = 0

  /**
   * @param {object} [options]
   * @param {'encoded' | 'direct'} [options.wire] through the real codec, or passing message objects, which is faster
   * @param {boolean} [options.keepsEvents] whether subscriptions keep a list of their events
   * @param {(line: string) => void} [options.trace]
   */
  constructor({ seed = 1, wire = 'encoded', settings = {}, keepsEvents = true, trace } = {}) {
    super()
    this.seed = seed
    this.wire = wire
    this.settings = settings
    this.keepsEvents = keepsEvents
    this.random = new Random(`world ${seed}`)
    this.network = new Network(this, wire)
    this.tracer = trace === undefined ? undefined : new Tracer(this.clock, trace)
  }

  get nowMs() {
    return this.clock.nowMs
  }

  get livePeers() {
    return [...this.peers.values()].filter((peer) => peer.alive)
  }

  nextNumber() {
    return ++this.#numbers
  }

  note(text) {
    this.tracer?.note(`* ${text}`)
  }

  /** Starts a peer without waiting for it. By default it bootstraps from the oldest live full peer. */
  add({ name = `p${this.peers.size}`, bootstrap = this.#oldestFullPeer(), ...options } = {}) {
    const peer = new Peer(this, name, options)
    this.peers.set(name, peer)
    return peer.start(bootstrap)
  }

  /** Starts a peer and waits until it is ready. */
  join(options) {
    const peer = this.add(options)
    this.until(() => peer.process.ready, { what: `${peer.name} is ready` })
    return peer
  }

  /** Joins `count` peers, one after the other. */
  grow(count, options) {
    return Array.from({ length: count }, () => this.join(options))
  }

  run(durationMs) {
    const limitMs = this.nowMs + durationMs
    while (this.clock.step(limitMs));
  }

  /** Runs until `condition` holds, and says whether it did in time. It is asked after each task, or `everyMs`. */
  reaches(condition, { withinMs = 30_000, everyMs } = {}) {
    const limitMs = this.nowMs + withinMs
    while (!condition()) {
      if (this.nowMs >= limitMs) return false
      if (everyMs === undefined) this.clock.step(limitMs)
      else this.run(everyMs)
    }
    return true
  }

  /** Like `reaches`, but it throws when the time is up. */
  until(condition, { what = String(condition), ...options } = {}) {
    if (!this.reaches(condition, options)) throw new Error(`Waited in vain until ${what}.`)
  }

  /** Waits for a call or a subscription to be answered, and returns it. It throws if the answer is a failure. */
  wait(call, options) {
    this.until(() => call.done, { what: 'a call is answered', ...options })
    if (call.failure !== undefined) throw new Error(call.failure.message)
    return call
  }

  #oldestFullPeer() {
    for (const peer of this.peers.values()) if (peer.alive && peer.routes) return [peer]
    return []
  }
}
