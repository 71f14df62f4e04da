import { Deframer, SendQueue } from '@siftcast/multicast'

const OPEN = Symbol('open')
const CLOSE = Symbol('close')
const NONE = Object.freeze([])

/**
 * One end of an ordered, reliable stream. It carries the core's message objects as they are, with latency only.
 * A relayed stream travels inside two direct ones, its legs, and so shares their fate.
 */
export class DirectEnd {
  other
  open = true
  #unsent
  #lastArrivalMs = 0
  #lastDepartureMs = -Infinity
  /** What a cut keeps from this end, in order. */
  #stalled
  #address
  #leg
  /** The relayed ends whose leg this is. */
  #riders = NONE

  /** With a `leg`, which is the same process's direct end toward a relay, the stream goes through that relay. */
  constructor(process, leg) {
    this.process = process
    this.link = process.world.nextNumber()
    this.#address = process.peer.address
    this.#leg = leg
    if (leg !== undefined) leg.#riders = [...leg.#riders.filter((end) => end.open || end.other?.open), this]
  }

  /** The peer that carries the stream, unless it is direct. */
  get relay() {
    return this.#leg?.other.process.peer
  }

  /** One of the two machines has left the address at which the stream began. */
  get stranded() {
    return this.#address !== this.process.peer.address || this.other.#address !== this.other.process.peer.address
  }

  /** Tells the dialler now, and the listener once the handshake reaches it. */
  connect(other, dial) {
    this.other = other
    other.other = this
    this.transmit(OPEN)
    this.process.attach(this, dial)
  }

  send(message) {
    if (this.#unsent === undefined) this.#unsent = [message]
    else this.#unsent.push(message)
  }

  flush() {
    if (this.#unsent === undefined) return
    this.transmit(this.#unsent)
    this.#unsent = undefined
  }

  /** What was sent still arrives. */
  close() {
    if (!this.open) return
    this.flush(true)
    this.abort()
  }

  /** Only what is already on its way arrives. */
  abort() {
    if (!this.open) return
    this.transmit(CLOSE)
    this.drop()
  }

  /** The other end is not told. */
  drop() {
    this.open = false
    this.process.detach(this)
    for (const rider of this.#riders) rider.drop()
    // A relay that loses one leg says so along the other.
    if (this.process.alive) for (const rider of this.other.#riders) rider.#passOn(CLOSE)
  }

  transmit(packet, departureMs = 0) {
    if (this.#leg !== undefined) return this.#sendToRelay(packet, departureMs)
    const { clock, network } = this.process.world
    const latencyMs = network.latencyMs(this.process.peer, this.other.process.peer)
    this.#lastArrivalMs = Math.max(this.#lastArrivalMs, Math.max(departureMs, clock.nowMs) + latencyMs)
    clock.at(this.#lastArrivalMs, () => this.other.#arrive(packet))
  }

  read(messages) {
    this.process.input({ type: 'received', link: this.link, messages })
  }

  #sendToRelay(packet, departureMs) {
    const { clock } = this.process.world
    const depart = () => this.#leg.open && this.#leg.transmit(() => this.#passOn(packet))
    if (Math.max(departureMs, this.#lastDepartureMs) < clock.nowMs) return depart()
    this.#lastDepartureMs = Math.max(departureMs, this.#lastDepartureMs)
    clock.at(this.#lastDepartureMs, depart)
  }

  /** What the relay does with a packet from this end. */
  #passOn(packet) {
    const onward = this.other.#leg.other
    if (onward.open) onward.transmit(() => this.other.#accept(packet))
  }

  #arrive(packet) {
    const { peer, world } = this.process
    if (this.stranded) return
    if (this.#stalled !== undefined) {
      this.#stalled.push(packet)
    } else if (world.network.separates(peer, this.other.process.peer)) {
      this.#stalled = [packet]
      world.network.onceHealed(() => this.#retransmit())
    } else if (this.process.paused) {
      this.process.whenAwake(() => this.#accept(packet))
    } else {
      this.#accept(packet)
    }
  }

  #retransmit() {
    const packets = this.#stalled
    this.#stalled = undefined
    for (const packet of packets) this.#arrive(packet)
  }

  #accept(packet) {
    if (!this.open || !this.process.alive) {
      // A machine that is on answers a stream that it does not know with a reset.
      if (packet !== CLOSE && this.other.open && this.process.peer.powered) this.transmit(CLOSE)
    } else if (packet === OPEN) this.process.attach(this, undefined)
    else if (packet === CLOSE) this.drop()
    else if (typeof packet === 'function') packet()
    else this.read(packet)
  }
}

/** An end that goes through the real send queue, frames and codec, with bandwidth, a send window and congestion. */
export class EncodedEnd extends DirectEnd {
  #sendQueue = new SendQueue()
  #deframer = new Deframer()
  #unreadBytes = 0
  #busyUntilMs = 0
  #congested = false
  #congestedBy = String(undefined)

  send(message) {
    this.#sendQueue.push(message)
  }

  flush(closing = false) {
    const { windowBytes } = this.process.world.network
    while (closing || this.#unreadBytes < windowBytes) {
      const frame = this.#sendQueue.take()
      if (frame === undefined) break
      this.#write(frame)
    }
    if (closing) return
    if (this.#sendQueue.overflowing) this.abort()
    else this.#reportCongestion()
  }

  read(chunk) {
    const frames = this.#deframer.push(chunk)
    super.read(frames.flatMap((frame) => this.process.codec.decode(frame)))
    this.other.#widenWindow(chunk.length)
  }

  #write(frame) {
    const { clock, network } = this.process.world
    const bytesPerMs = network.bytesPerMs(this.process.peer, this.other.process.peer, this.relay)
    const chunkBytes = Math.ceil(bytesPerMs * 200)
    this.#unreadBytes += frame.length
    for (let offset = 0; offset < frame.length; offset += chunkBytes) {
      const chunk = frame.length <= chunkBytes ? frame : frame.subarray(offset, offset + chunkBytes)
      this.#busyUntilMs = Math.max(this.#busyUntilMs, clock.nowMs) + chunk.length / bytesPerMs
      this.transmit(chunk, this.#busyUntilMs)
    }
  }

  #widenWindow(bytes) {
    this.#unreadBytes -= bytes
    if (this.#sendQueue.queuedBytes > 0) this.process.whenAwake(() => this.open && this.flush())
  }

  #reportCongestion() {
    const { congestionBytes } = this.process.world.network
    const congested =
      this.#sendQueue.congested || this.#sendQueue.queuedBytes > (this.#congested ? 0.5 : 1) * congestionBytes
    const by = this.#sendQueue.congested ? this.#sendQueue.congestedBy : undefined
    if (congested === this.#congested && String(by) === this.#congestedBy) return
    this.#congested = congested
    this.#congestedBy = String(by)
    this.process.input({ type: 'congestion', link: this.link, congested, by })
  }
}
