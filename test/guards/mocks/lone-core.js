import { Codec, Core, Deframer, SendQueue } from '@siftcast/multicast'
import { parseFilter } from '@siftcast/schema'
import { compareDistance } from '../../../packages/multicast/dist/routing/distance.js'
import { keyOf } from '../../../packages/multicast/dist/model/cell.js'
import { cryptographyOf } from '../../simulator/world/cryptography.js'
import { Disk } from '../../simulator/world/disk.js'
import { Author } from './author.js'

const START_MS = Date.UTC(2030, 0, 1)

/** What is made of the messages at the other end of a link. It throws if they break the protocol. */
function overTheWire(codec, messages) {
  const [sendQueue, deframer] = [new SendQueue(), new Deframer()]
  for (const message of messages) sendQueue.push(message)
  const arrived = []
  for (let bytes = sendQueue.take(); bytes !== undefined; bytes = sendQueue.take()) {
    for (const frame of deframer.push(bytes)) arrived.push(...codec.decode(frame))
  }
  return arrived
}

/** A link whose other end is the test. */
class TestLink {
  received = []
  open = true
  violation

  constructor(lone, peer) {
    this.lone = lone
    this.peer = peer
    this.id = lone.nextNumber()
  }

  send(...messages) {
    this.lone.input({ type: 'received', link: this.id, messages: overTheWire(this.lone.codec, messages) })
  }

  /** The answer, if it comes at once. */
  ask(cell, question) {
    const id = this.lone.nextNumber()
    this.send({ type: 'request', id, cell, question })
    return this.received.findLast((message) => message.type === 'reply' && message.id === id)?.answer
  }

  all(type) {
    return this.received.filter((message) => message.type === type)
  }

  close() {
    this.lone.input({ type: 'linkDown', link: this.id })
  }
}

/** One real core in virtual time, whose every neighbour is played by the test. All messages pass the real codec. */
export class LoneCore {
  nowMs = 0
  links = new Map()
  /** All effects but those about links and time. */
  effects = []
  /** Takes each write at once, but the test says when it is `stored`. */
  #disk = new Disk()
  #wakeMs = Infinity
  #numbers = 0

  constructor(settings, { salt = 0, ...init } = {}) {
    this.salt = salt
    this.cryptography = cryptographyOf('self', salt)
    this.codec = new Codec(this.cryptography)
    const defaults = { peer: 'self', entropy: '0'.repeat(32), addresses: ['self'], listens: true, bootstrap: [] }
    this.core = new Core({ ...defaults, cryptography: this.cryptography, settings, ...init })
    this.input(init.stores ? { type: 'recover', files: [] } : { type: 'start' })
  }

  get wallMs() {
    return START_MS + this.nowMs
  }

  nextNumber() {
    return ++this.#numbers
  }

  author(id) {
    return new Author(id, cryptographyOf(id, this.salt), () => this.wallMs)
  }

  /** The name of a peer that is nearer to the cell's key than this core is, or else farther. */
  peerNear(cell, nearer, prefix = 'peer') {
    const { positionOf } = this.cryptography
    const key = keyOf(this.cryptography, cell)
    const names = Array.from({ length: 4096 }, (_, at) => `${prefix}${at}`)
    return names.find((name) => compareDistance(key, positionOf(name), positionOf('self')) < 0 === nearer)
  }

  link(peer, { full = false, dial, revision } = {}) {
    const link = new TestLink(this, peer)
    this.links.set(link.id, link)
    this.input({ type: 'linkUp', link: link.id, peer, dial })
    link.send({
      type: 'hello',
      incarnation: 'mock',
      addresses: full ? [peer] : [],
      full,
      leaving: false,
      revision,
      relays: [],
    })
    return link
  }

  subscribe(domain, text = '', options) {
    const subscription = this.nextNumber()
    this.input({ type: 'open', call: this.nextNumber(), domain })
    this.input({ type: 'subscribe', subscription, domain, filter: parseFilter(text), ...options })
    return subscription
  }

  /** Lets time pass, with heartbeats on every link. */
  run(durationMs) {
    const endMs = this.nowMs + durationMs
    while (this.#wakeMs <= endMs) {
      this.nowMs = Math.max(this.nowMs + 1, this.#wakeMs)
      this.#wakeMs = Infinity
      this.input({ type: 'wake' })
      const messages = [{ type: 'heartbeat', needed: true }]
      for (const link of this.links.keys()) this.input({ type: 'received', link, messages })
    }
    this.nowMs = Math.max(this.nowMs, endMs)
  }

  input(input) {
    const answers = []
    for (const effect of this.core.handle(input, { monotonicMs: this.nowMs, wallMs: this.wallMs })) {
      const link = this.links.get(effect.link)
      if (effect.type === 'wake') this.#wakeMs = effect.atMs
      else if (effect.type === 'send') {
        if (effect.message.type !== 'heartbeat') link.received.push(...overTheWire(this.codec, [effect.message]))
      } else if (effect.type === 'close') {
        Object.assign(link, { open: false, violation: effect.violation })
        this.links.delete(link.id)
      } else if (effect.type === 'recovered') answers.push({ type: 'start' })
      else if (effect.type === 'read') answers.push({ type: 'read', read: effect.read, ...this.#disk.readNow(effect) })
      else {
        if (effect.type === 'store') this.#disk.writeNow(effect)
        this.effects.push(effect)
      }
    }
    for (const answer of answers) this.input(answer)
  }
}
