// Circuit relay v2, under protocol names of our own, so that it stays apart from any relay that an app's node runs.
// The library is loaded at the first circuit, and gets a narrowed view of the node.
import { platform } from '#platform'
import type { CircuitRelayTransportComponents } from '@libp2p/circuit-relay-v2'
import {
  start,
  TypedEventEmitter,
  type Connection,
  type Stream,
  type StreamHandler,
  type Transport,
} from '@libp2p/interface'
import type { ConnectionManager, Registrar } from '@libp2p/interface-internal'
import { multiaddr } from '@multiformats/multiaddr'
import type { NodeCounters } from '../api/internal.js'
import { Circuits, MAX_CIRCUITS_PER_PEER, type CircuitEnd } from './circuits.js'
import type { SiftcastComponents } from './components.js'
import { forHandshakeOnly, overriding } from './patches.js'

export const HOP_PROTOCOL = '/siftcast/relay/1.0.0/hop'
export const STOP_PROTOCOL = '/siftcast/relay/1.0.0/stop'
const HOP_TIMEOUT_MS = 5000
const STREAM_LIMITS = { maxInboundStreams: MAX_CIRCUITS_PER_PEER, maxOutboundStreams: MAX_CIRCUITS_PER_PEER }

/** Every libp2p node has these too. */
type RelayComponents = SiftcastComponents & Pick<CircuitRelayTransportComponents, 'upgrader' | 'randomWalk'>

export interface RelayContext {
  counters: NodeCounters
  maxRelayBytesPerSecond: number
  /** The connection under each peer's newest direct link. */
  linked: () => Map<string, Connection>
}

/** Starts a part of the library, and gives the handler that it meant to register with the node. */
async function startApart<Part>(
  registrar: Registrar,
  make: (registrar: Registrar) => Part,
): Promise<{ part: Part; handler: StreamHandler }> {
  const registered = Promise.withResolvers<StreamHandler>()
  const part = make(
    overriding(registrar, {
      handle: (_, handler) => Promise.resolve(registered.resolve(handler)),
      register: () => Promise.resolve(''),
    }),
  )
  await start(part)
  return { part, handler: await registered.promise }
}

/** Makes connections through linked peers and, in a peer that listens, takes and carries them. */
export class Relay {
  private readonly components: RelayComponents
  private readonly circuits: Circuits
  private transport: Promise<{ part: Transport; handler: StreamHandler }> | undefined
  private isStopped = false

  constructor(
    components: SiftcastComponents,
    private readonly context: RelayContext,
  ) {
    this.components = components as RelayComponents
    this.circuits = new Circuits(context.maxRelayBytesPerSecond, context.counters)
  }

  async serve(): Promise<void> {
    const { registrar } = this.components
    await registrar.handle(HOP_PROTOCOL, this.forLinked(this.carry), STREAM_LIMITS)
    await registrar.handle(STOP_PROTOCOL, this.forLinked(this.answer), STREAM_LIMITS)
  }

  async stop(): Promise<void> {
    this.isStopped = true
    this.circuits.stop()
    await Promise.all([HOP_PROTOCOL, STOP_PROTOCOL].map((protocol) => this.components.registrar.unhandle(protocol)))
  }

  async connect(relay: string, peer: string, signal: AbortSignal): Promise<Connection> {
    const { part: transport } = await this.startTransport()
    const address = multiaddr(`/p2p/${relay}/p2p-circuit/p2p/${peer}`)
    return transport.dial(address, { signal, upgrader: this.components.upgrader })
  }

  /** libp2p resets the stream of a handler that throws. */
  private forLinked(handler: StreamHandler): StreamHandler {
    return (stream, connection) => {
      if (!this.context.linked().has(connection.remotePeer.toString())) throw new Error('the peer has no direct link')
      return handler(stream, connection)
    }
  }

  private readonly answer: StreamHandler = async (stream, connection) => {
    const { handler } = await this.startTransport()
    await handler(stream, connection)
  }

  /** Each request has a server of its own, which is dropped once it has introduced the two ends. */
  private readonly carry: StreamHandler = async (stream, connection) => {
    const { circuitRelayServer } = await platform.circuitRelay()
    const { peerId, privateKey, peerStore, addressManager, connectionGater, logger } = this.components
    const caller = forHandshakeOnly(stream)
    const callees: CircuitEnd[] = []
    const { part: server, handler } = await startApart(this.components.registrar, (registrar) =>
      circuitRelayServer({ hopTimeout: HOP_TIMEOUT_MS })({
        ...{ peerId, privateKey, peerStore, addressManager, logger, registrar },
        connectionManager: this.overLinks(STOP_PROTOCOL, (callee) => {
          callees.push(callee)
          return forHandshakeOnly(callee.stream).stream
        }),
        connectionGater: {
          denyInboundRelayReservation: () => true,
          denyOutboundRelayedConnection: async (from, to) =>
            !this.circuits.hasRoomFor(from.toString(), to.toString()) ||
            (await connectionGater.denyOutboundRelayedConnection?.(from, to)) === true,
        },
      }),
    )
    // A link stands for a reservation, so nobody has to make or renew one.
    const signal = Object.assign(new AbortController().signal, { reset: () => undefined, clear: () => undefined })
    for (const { remotePeer, remoteAddr } of this.context.linked().values()) {
      server.reservations.set(remotePeer, { addr: remoteAddr, expiry: new Date(), signal })
    }
    await Promise.allSettled([handler(caller.stream, connection)])
    const [callee] = callees
    if (callee !== undefined && caller.isHandedOver() && !this.isStopped) {
      return this.circuits.join({ peer: connection.remotePeer.toString(), stream }, callee)
    }
    for (const each of [stream, callee?.stream]) each?.abort(new Error('no circuit was made'))
  }

  private startTransport(): Promise<{ part: Transport; handler: StreamHandler }> {
    return (this.transport ??= platform.circuitRelay().then(({ circuitRelayTransport }) => {
      const { peerId, upgrader, randomWalk, addressManager, connectionGater, logger } = this.components
      return startApart(this.components.registrar, (registrar) =>
        circuitRelayTransport()({
          ...{ peerId, upgrader, randomWalk, addressManager, connectionGater, logger, registrar },
          connectionManager: this.overLinks(HOP_PROTOCOL, ({ stream }) => stream),
          // It would listen at each relay that calls, and clear away the reservations of the app's own transport.
          transportManager: overriding(this.components.transportManager, { listen: () => Promise.resolve() }),
          peerStore: overriding(this.components.peerStore, { all: () => Promise.resolve([]) }),
          events: new TypedEventEmitter(),
        }),
      )
    }))
  }

  /** The library takes a peer's oldest connection, which may be dead or relayed. This offers only that of its link. */
  private overLinks(protocol: string, onOpened: (end: CircuitEnd) => Stream): ConnectionManager {
    return overriding(this.components.connectionManager, {
      getConnections: (id) => {
        const peer = String(id)
        const connection = this.context.linked().get(peer)
        if (connection === undefined) throw new Error(`there is no direct link to ${peer}`)
        const newStream: Connection['newStream'] = async (_, options) =>
          onOpened({ peer, stream: await connection.newStream(protocol, { ...options, ...STREAM_LIMITS }) })
        return [overriding(connection, { newStream })]
      },
    })
  }
}
