import type { Duplex } from 'node:stream'
import { formatDuration } from '@siftcast/schema'
import { messageOf, quote } from '../base/input-errors.js'
import { Framer, type UnfinishedPackets } from './framer.js'
import { MQTT_LIMITS } from './limits.js'
import { Output } from './output.js'
import { ClientFault, connack, CONNACK, PINGRESP, readPacket, type ClientPacket, type Connect } from './packets.js'
import { Session, type Line, type SessionParts } from './session.js'

/** How long the last packets get to leave. */
const CLOSE_TIMEOUT_MS = 2000
const KEEP_ALIVE_GRACE = 1.5

export interface ConnectionInit {
  /** Resolves once the domains are open, and rejects if that takes long. */
  whenOpen: () => Promise<SessionParts>
  unfinished: UnfinishedPackets
  acceptsPassword: (password: Buffer | undefined) => boolean
  warn: (message: string) => void
}

/** One client's socket: it reads packets in their order, as far as there is room for them. */
export class Connection implements Line {
  readonly output: Output
  private readonly framer = new Framer()
  private readonly done = Promise.withResolvers<undefined>()
  private session: Session | undefined
  private clientId: string | undefined
  /** A packet that waits for the network. */
  private busy: Promise<void> | undefined
  private silence: NodeJS.Timeout | undefined
  private hasEnded = false
  private isClosing = false

  constructor(
    private readonly init: ConnectionInit,
    private readonly socket: Duplex,
    private readonly address: string,
  ) {
    this.output = new Output(socket, () => this.readOn())
    this.expectWithin(MQTT_LIMITS.connectTimeoutMs, 'no CONNECT came')
    socket.on('data', (chunk: Buffer) => {
      if (this.isClosing) return
      if (this.clientId !== undefined) this.silence?.refresh()
      this.framer.push(chunk)
      this.readOn()
    })
    // What it sent before it left still counts, a DISCONNECT above all.
    const onEnd = (): void => {
      this.hasEnded = true
      this.readOn()
    }
    socket.on('end', onEnd).on('close', onEnd).on('error', onEnd)
  }

  get finished(): Promise<void> {
    return this.done.promise
  }

  private get isHeldUp(): boolean {
    return this.busy !== undefined || this.session?.intake.isFull === true
  }

  private get mayRead(): boolean {
    return !this.isClosing && !this.isHeldUp && (this.hasEnded || !this.output.isClogged)
  }

  warn(message: string): void {
    this.init.warn(`MQTT client ${this.clientId ? `${quote(this.clientId)} ` : ''}at ${this.address}: ${message}`)
  }

  fail(cause: string): void {
    if (!this.isClosing) this.warn(`disconnected, as ${cause}`)
    this.close()
  }

  displace(): void {
    this.fail('another connection has its client id')
  }

  readOn(): void {
    if (this.isClosing) return
    try {
      const needsBytes = this.readPackets()
      if (needsBytes && this.hasEnded) return this.close()
      if (needsBytes) this.socket.resume()
      else if (this.framer.heldBytes > 0) this.socket.pause()
      this.init.unfinished.note(this, needsBytes ? this.framer.heldBytes : 0)
      this.session?.send()
    } catch (error) {
      this.fail(messageOf(error))
    }
  }

  close(): void {
    if (this.isClosing) return
    this.isClosing = true
    const { socket, session } = this
    clearTimeout(this.silence)
    this.framer.clear()
    this.init.unfinished.note(this, 0)
    session?.stop()
    this.output.flush()
    // It is read on, since unread bytes would turn the close into a reset, which can overtake a refusal.
    socket.resume().end()
    if (!socket.closed) {
      const timer = setTimeout(() => socket.destroy(), CLOSE_TIMEOUT_MS)
      socket.once('close', () => clearTimeout(timer))
    }
    void Promise.resolve(this.busy)
      .then(() => this.session?.finish())
      .finally(() => this.done.resolve(undefined))
  }

  /** Says whether it stopped for lack of bytes. */
  private readPackets(): boolean {
    for (let isFirst = true; this.mayRead; isFirst = false) {
      const frame = this.framer.next()
      if (frame === undefined) return true
      if (isFirst) this.init.unfinished.note(this, 0)
      const work = this.handle(readPacket(frame))
      if (work === undefined) continue
      this.busy = work
        .catch((error: unknown) => this.fail(messageOf(error)))
        .then(() => {
          this.busy = undefined
          this.silence?.refresh()
          this.readOn()
        })
    }
    return false
  }

  /** Further packets wait for the promise, if it gives one. */
  private handle(packet: ClientPacket): Promise<void> | undefined {
    const { session } = this
    if (packet.type === 'connect' || packet.type === 'otherVersion') {
      if (session !== undefined) throw new ClientFault('it sent a second CONNECT')
      if (packet.type === 'connect') return this.onConnect(packet)
      const version = { 3: 'MQTT 3.1', 5: 'MQTT 5' }[packet.level] ?? `protocol level ${packet.level}`
      this.refuse(CONNACK.badVersion, `it asks for ${version}; set it to MQTT 3.1.1`)
    } else if (session === undefined) {
      throw new ClientFault(`its first packet is a ${packet.type.toUpperCase()}, not CONNECT`)
    } else if (packet.type === 'pingreq') {
      this.output.answer(PINGRESP)
    } else if (packet.type === 'disconnect') {
      session.forgetWill()
      this.close()
    } else return session.handle(packet)
    return undefined
  }

  private async onConnect(connect: Connect): Promise<void> {
    const { clientId, isClean, password, keepAliveSeconds } = connect
    this.clientId = clientId
    if (!this.init.acceptsPassword(password))
      return this.refuse(CONNACK.notAuthorised, `its password is ${password === undefined ? 'missing' : 'wrong'}`)
    if (clientId === '' && !isClean) return this.refuse(CONNACK.badIdentifier, 'a persistent session needs a client id')
    if (Buffer.byteLength(clientId) > MQTT_LIMITS.clientIdBytes)
      return this.refuse(CONNACK.badIdentifier, `its client id is over the limit of ${MQTT_LIMITS.clientIdBytes} bytes`)
    this.framer.maxBytes = MQTT_LIMITS.packetBytes
    this.expectWithin(KEEP_ALIVE_GRACE * 1000 * keepAliveSeconds, 'its keep-alive ran out: nothing came')
    try {
      const parts = await this.init.whenOpen()
      if (this.isClosing) return
      this.session = new Session(parts, connect, this)
      await this.session.open()
    } catch (error) {
      this.refuse(CONNACK.unavailable, messageOf(error))
    }
  }

  private refuse(returnCode: number, cause: string): void {
    this.output.answer(connack(returnCode))
    this.fail(cause)
  }

  /** 0 stands for no limit. A client is not silent while it is this peer that does not read. */
  private expectWithin(limitMs: number, what: string): void {
    clearTimeout(this.silence)
    const onSilence = (): void =>
      this.isHeldUp ? void this.silence?.refresh() : this.fail(`${what} within ${formatDuration(limitMs)}`)
    this.silence = limitMs === 0 ? undefined : setTimeout(onSilence, limitMs)
  }
}
