import type { Connection, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import type { Multiaddr } from '@multiformats/multiaddr'
import type { Effect } from '@siftcast/multicast'
import { isRelayed, peerOf, readableAddresses, relayOf } from '../base/addresses.js'
import type { SiftcastComponents } from './components.js'
import { connect, faultOfError, type Connected, type DialFault } from './connect.js'
import { withDeadline } from '../base/waiting.js'

export const LINK_PROTOCOL = '/siftcast/link/1.0.0'
const DIAL_TIMEOUT_MS = 5000
/** Short, because an existing connection may lead to a peer that has since restarted or frozen. */
const REUSE_TIMEOUT_MS = 2000

/** A link is replaced now and then, so a few streams may overlap while the old ones close. */
const MAX_LINK_STREAMS = 8
export const LINK_STREAM_OPTIONS = {
  maxInboundStreams: MAX_LINK_STREAMS,
  maxOutboundStreams: MAX_LINK_STREAMS,
  runOnLimitedConnection: true,
}

export type Dialled = { connection: Connection; stream: Stream } | { faults: DialFault[] }

type Destination = Omit<Extract<Effect, { type: 'dial' }>, 'type' | 'dial'>

export interface OpenerContext {
  ownsNode: boolean
  connectThrough: (relay: string, peer: string, signal: AbortSignal) => Promise<Connection>
}

/** Opens the streams of links, and the connections under them. */
export class StreamOpener {
  private readonly opened = new WeakSet<Connection>()
  private readonly stopping = new AbortController()

  constructor(
    private readonly components: SiftcastComponents,
    private readonly context: OpenerContext,
  ) {}

  /** Whether the connection is ours to close, even in another app's node. */
  hasOpened(connection: Connection): boolean {
    return this.opened.has(connection)
  }

  async dial({ peer: wanted, addresses: texts, relay, directOnly }: Destination): Promise<Dialled> {
    const addresses = readableAddresses(texts)
    const peer = wanted ?? addresses.map(peerOf)[0]
    const reused = await this.reuse(this.newestConnection(peer, (address) => relayOf(address) === relay))
    if (reused !== undefined) return reused
    if (peer !== undefined && relay !== undefined) {
      return this.openNew(async (signal) => ({ connection: await this.context.connectThrough(relay, peer, signal) }))
    }
    // An app's node may have relays of its own. They come last, because most limit what they carry.
    const hostMayRelay = !this.context.ownsNode && directOnly !== true
    const hostRelayed = hostMayRelay ? this.newestConnection(peer, isRelayed) : undefined
    const routes = addresses.filter((address) => !isRelayed(address))
    if (directOnly !== true && hostRelayed === undefined) {
      routes.push(...addresses.filter(isRelayed), ...(hostMayRelay ? await this.knownCircuits(peer) : []))
    }
    const dialled = await this.openNew((signal) => connect(this.components, routes, peer, signal))
    return 'stream' in dialled ? dialled : ((await this.reuse(hostRelayed)) ?? dialled)
  }

  /** Whether `peer` takes a new, direct connection at one of these addresses. */
  probe(peer: string, texts: readonly string[]): Promise<boolean> {
    return withDeadline(DIAL_TIMEOUT_MS, this.stopping.signal, async (signal) => {
      const direct = readableAddresses(texts).filter((address) => !isRelayed(address))
      const connected = await connect(this.components, direct, peer, signal)
      if ('faults' in connected) return false
      // The peer may be opening a link on it already, so it is left for the sweep of idle connections.
      this.opened.add(connected.connection)
      return true
    })
  }

  stop(): void {
    this.stopping.abort()
  }

  private newestConnection(peer: string | undefined, fits: (address: Multiaddr) => boolean): Connection | undefined {
    const connections =
      peer === undefined ? [] : this.components.connectionManager.getConnections(peerIdFromString(peer))
    return connections.findLast(({ status, remoteAddr }) => status === 'open' && fits(remoteAddr))
  }

  private async knownCircuits(peer: string | undefined): Promise<Multiaddr[]> {
    if (peer === undefined) return []
    const known = await this.components.peerStore.getInfo(peerIdFromString(peer)).catch(() => undefined)
    return known?.multiaddrs.filter(isRelayed) ?? []
  }

  /** Gives undefined unless the connection settles the dial. */
  private async reuse(connection: Connection | undefined): Promise<Dialled | undefined> {
    if (connection === undefined) return undefined
    const reused = await withDeadline(REUSE_TIMEOUT_MS, this.stopping.signal, (signal) =>
      this.openStream(connection, signal),
    )
    return 'stream' in reused || reused.faults.includes('otherProtocol') ? reused : undefined
  }

  private openNew(open: (signal: AbortSignal) => Promise<Connected>): Promise<Dialled> {
    return withDeadline(DIAL_TIMEOUT_MS, this.stopping.signal, async (signal) => {
      const connected = await open(signal)
      if ('faults' in connected) return connected
      this.opened.add(connected.connection)
      const dialled = await this.openStream(connected.connection, signal)
      if ('faults' in dialled) connected.connection.abort(new Error('no siftcast link could be opened'))
      return dialled
    })
  }

  private async openStream(connection: Connection, signal: AbortSignal): Promise<Dialled> {
    try {
      const stream = await connection.newStream(LINK_PROTOCOL, { signal, ...LINK_STREAM_OPTIONS })
      return { connection, stream }
    } catch (error) {
      return { faults: [faultOfError(error) === 'otherProtocol' ? 'otherProtocol' : 'silent'] }
    }
  }
}
