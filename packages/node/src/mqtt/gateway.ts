import { raceSignal } from 'race-signal'
import type { BulkSubscription, LaunchedPeer, TlsCredentials } from '../api/internal.js'
import { NoNetworkError, StoppedError } from '../api/errors.js'
import { resolveServerAddress } from '../base/server-address.js'
import { markHandled, resolvesWithin } from '../base/waiting.js'
import { Backlog } from './backlog.js'
import { CatchUp } from './catch-up.js'
import { Clients } from './clients.js'
import { Connection } from './connection.js'
import { checkGatewayDomain, openDomains } from './domains.js'
import { FanOut } from './fan-out.js'
import { UnfinishedPackets } from './framer.js'
import { Guard } from './guard.js'
import { MQTT_LIMITS } from './limits.js'
import { Listener } from './listener.js'
import { RetainedReads } from './retained-reads.js'
import type { SessionParts } from './session.js'

/** How long wills and sessions get to reach the network when the gateway closes. */
const CLOSE_TIMEOUT_MS = 10_000
const WARNINGS = { most: 100, perMs: 10_000 }

export interface MqttOptions {
  /** `[HOST:]PORT`, on loopback unless it names a host. */
  address: string
  domain: string
  password?: string | undefined
  tls?: TlsCredentials | undefined
  warn: (message: string) => void
}

/** Clients that fail in a loop must not flood the log. */
function rationed(warn: (message: string) => void): (message: string) => void {
  let period = { startMs: -Infinity, count: 0 }
  return (message) => {
    if (performance.now() - period.startMs > WARNINGS.perMs) period = { startMs: performance.now(), count: 0 }
    if (++period.count <= WARNINGS.most) warn(message)
    if (period.count === WARNINGS.most) warn('further warnings about MQTT clients are left out for a few seconds')
  }
}

/** A peer's MQTT broker. It listens first, so that a bad address fails at once, and its clients wait until it is open. */
export class MqttGateway {
  static async listen(options: MqttOptions): Promise<MqttGateway> {
    checkGatewayDomain(options.domain)
    const address = await resolveServerAddress('--mqtt', options.address, 1883)
    const gateway = new MqttGateway(options, new Guard(address.ip, options.password))
    const port = await gateway.listener.listen(address)
    gateway.url = `${options.tls === undefined ? 'mqtt' : 'mqtts'}://${address.urlHost}:${port}`
    return gateway
  }

  url = ''
  private readonly listener: Listener
  private readonly connections = new Set<Connection>()
  private readonly parts = Promise.withResolvers<SessionParts>()
  private readonly failure = Promise.withResolvers<never>()
  private readonly warn: (message: string) => void
  private fanOut: FanOut | undefined
  private claims: BulkSubscription | undefined
  private isOpen = false
  private closing: Promise<void> | undefined

  private constructor(
    private readonly options: MqttOptions,
    guard: Guard,
  ) {
    const warn = (this.warn = rationed(options.warn))
    const unfinished = new UnfinishedPackets()
    const init = {
      whenOpen: () => this.whenOpen(),
      unfinished,
      acceptsPassword: (password: Buffer | undefined) => guard.acceptsPassword(password),
      warn,
    }
    this.listener = new Listener({
      guard,
      unfinished,
      tls: options.tls,
      warn,
      onClient: (stream, address) => {
        const connection = new Connection(init, stream, address)
        this.connections.add(connection)
        void connection.finished.then(() => this.connections.delete(connection))
      },
    })
    markHandled(this.parts.promise)
    markHandled(this.failure.promise)
  }

  /** Rejects if the gateway can no longer read its domains. */
  get failed(): Promise<never> {
    return this.failure.promise
  }

  /** On a peer that has joined. */
  async open(peer: LaunchedPeer, signal: AbortSignal): Promise<void> {
    const { warn } = this
    const onFailure = this.failure.reject
    const domains = await openDomains(peer, this.options.domain, signal)
    const backlog = new Backlog()
    const clients = new Clients(domains.sessions, warn)
    const fanOut = (this.fanOut = new FanOut({ domain: domains.messages, backlog, warn, onFailure }))
    this.claims = await clients.watch(onFailure, signal)
    await raceSignal(fanOut.ready(), signal)
    this.isOpen = true
    this.parts.resolve({
      domains,
      warn,
      backlog,
      clients,
      fanOut,
      catchUp: new CatchUp({ domain: domains.messages, fanOut, backlog }),
      retainedReads: new RetainedReads(domains.retained),
      intake: { bytes: 0 },
      filters: { bytes: 0, shares: 0 },
    })
  }

  /** Disconnects the clients, publishes their wills and saves their sessions. The peer runs on. */
  close(): Promise<void> {
    return (this.closing ??= this.shutDown())
  }

  private async whenOpen(): Promise<SessionParts> {
    if (this.isOpen || (await resolvesWithin(this.parts.promise, MQTT_LIMITS.connectTimeoutMs)))
      return this.parts.promise
    throw new NoNetworkError('this peer has yet to join its network')
  }

  private async shutDown(): Promise<void> {
    const connections = [...this.connections]
    this.listener.stopAccepting()
    this.parts.reject(new StoppedError('the peer is stopping'))
    for (const connection of connections) connection.close()
    await resolvesWithin(Promise.all(connections.map(({ finished }) => finished)), CLOSE_TIMEOUT_MS)
    this.listener.destroySockets()
    this.fanOut?.close()
    await this.claims?.close()
  }
}
