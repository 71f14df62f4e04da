import type { Connection, Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { peerOf, readableAddresses } from '../base/addresses.js'
import type { SiftcastComponents } from './components.js'
import { connect, faultOfError, type DialFault } from './connect.js'
import { withDeadline } from '../base/waiting.js'

export const LINK_PROTOCOL = '/siftcast/link/1.0.0'
const DIAL_TIMEOUT_MS = 5000
/** Short, because an existing connection may lead to a peer that has since restarted or frozen. */
const REUSE_TIMEOUT_MS = 2000

/** A link is replaced now and then, so a few streams may overlap while the old ones close. */
export const MAX_LINK_STREAMS = 8

export type Dialled = { connection: Connection; stream: Stream } | { faults: DialFault[] }

/** Opens the streams of links, and the connections under them. */
export class StreamOpener {
  private readonly opened = new WeakSet<Connection>()
  private readonly stopping = new AbortController()

  constructor(private readonly components: SiftcastComponents) {}

  /** Whether the connection is ours to close, even in another app's node. */
  hasOpened(connection: Connection): boolean {
    return this.opened.has(connection)
  }

  async dial(wanted: string | undefined, texts: readonly string[]): Promise<Dialled> {
    const addresses = readableAddresses(texts)
    const peer = wanted ?? addresses.map(peerOf)[0]
    const existing = peer === undefined ? undefined : this.newestConnection(peer)
    if (existing !== undefined) {
      const reused = await withDeadline(REUSE_TIMEOUT_MS, this.stopping.signal, (signal) =>
        this.openStream(existing, signal),
      )
      if ('stream' in reused || reused.faults.includes('otherProtocol')) return reused
    }
    return withDeadline(DIAL_TIMEOUT_MS, this.stopping.signal, async (signal) => {
      const connected = await connect(this.components, addresses, peer, signal)
      if ('faults' in connected) return connected
      this.opened.add(connected.connection)
      const dialled = await this.openStream(connected.connection, signal)
      if ('faults' in dialled) connected.connection.abort(new Error('no siftcast link could be opened'))
      return dialled
    })
  }

  /** Whether `peer` takes a new connection at one of these addresses. */
  probe(peer: string, texts: readonly string[]): Promise<boolean> {
    return withDeadline(DIAL_TIMEOUT_MS, this.stopping.signal, async (signal) => {
      const connected = await connect(this.components, readableAddresses(texts), peer, signal)
      if ('faults' in connected) return false
      // The peer may be opening a link on it already, so it is left for the sweep of idle connections.
      this.opened.add(connected.connection)
      return true
    })
  }

  stop(): void {
    this.stopping.abort()
  }

  private newestConnection(peer: string): Connection | undefined {
    const connections = this.components.connectionManager.getConnections(peerIdFromString(peer))
    return connections.findLast((connection) => connection.status === 'open' && connection.limits === undefined)
  }

  private async openStream(connection: Connection, signal: AbortSignal): Promise<Dialled> {
    try {
      const stream = await connection.newStream(LINK_PROTOCOL, { signal, maxOutboundStreams: MAX_LINK_STREAMS })
      return { connection, stream }
    } catch (error) {
      return { faults: [faultOfError(error) === 'otherProtocol' ? 'otherProtocol' : 'silent'] }
    }
  }
}
