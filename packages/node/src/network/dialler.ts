import { setMaxListeners, type Connection, type Stream } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import { peerOf, readableAddresses } from './addresses.js'
import type { SiftcastComponents } from './components.js'
import { connect, faultOfError, type DialFault } from './connect.js'
import { LINK_PROTOCOL } from './protocols.js'

const DIAL_TIMEOUT_MS = 5000
/** A connection that is already there may lead to a peer that has since restarted or frozen. */
const REUSE_TIMEOUT_MS = 2000

/** A link is replaced now and then, so a few streams may overlap while the old ones close. */
export const MAX_LINK_STREAMS = 8

export type Dialled = { connection: Connection; stream: Stream } | { faults: DialFault[] }

/** Opens the streams of links, and the connections under them. */
export class Dialler {
  private readonly pending = new Set<AbortController>()
  private readonly opened = new WeakSet<Connection>()
  private stopped = false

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
      const reused = await this.within(REUSE_TIMEOUT_MS, (signal) => this.openStream(existing, signal))
      if ('stream' in reused || reused.faults.includes('otherProtocol')) return reused
    }
    return this.within(DIAL_TIMEOUT_MS, async (signal) => {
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
    return this.within(DIAL_TIMEOUT_MS, async (signal) => {
      const connected = await connect(this.components, readableAddresses(texts), peer, signal)
      if ('faults' in connected) return false
      // The peer may be opening a link on it already, so it is left for the sweep of idle connections.
      this.opened.add(connected.connection)
      return true
    })
  }

  stop(): void {
    this.stopped = true
    for (const controller of this.pending) controller.abort()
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

  private async within<Result>(timeoutMs: number, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const controller = new AbortController()
    setMaxListeners(Infinity, controller.signal)
    if (this.stopped) controller.abort()
    const timer = setTimeout(() => controller.abort(), timeoutMs)
    this.pending.add(controller)
    try {
      return await work(controller.signal)
    } finally {
      clearTimeout(timer)
      this.pending.delete(controller)
    }
  }
}
