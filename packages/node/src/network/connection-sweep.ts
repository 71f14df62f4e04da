import { KEEP_ALIVE, type Connection, type Logger, type PeerId } from '@libp2p/interface'
import type { SiftcastComponents } from './components.js'
import { LINK_PROTOCOL } from './stream-opener.js'

const SWEEP_MS = 5000
/** The side that dialled knows best whether a connection has a use, so the other side waits far longer. */
const IDLE_SWEEPS = { outbound: 2, inbound: 24 }
/** libp2p keeps a record of every peer that ever connected, and each light peer comes under a new id. */
const MAX_DEPARTED = 1024
const TAG = 'siftcast'
const TAG_VALUE = 50

export interface SweepContext {
  ownsNode: boolean
  /** The peers at the other end of links that the core needs. */
  neededPeers: () => PeerId[]
  mayClose: (connection: Connection) => boolean
}

/** Tags the peers that we need, so that libp2p prunes others first, and closes connections that nothing uses. */
export class ConnectionSweep {
  private readonly idleSweeps = new WeakMap<Connection, number>()
  private readonly timer = setInterval(() => void this.sweep(), SWEEP_MS)
  private readonly log: Logger
  /** Oldest first. */
  private readonly departed = new Map<string, PeerId>()
  private tagged = new Map<string, PeerId>()

  constructor(
    private readonly components: SiftcastComponents,
    private readonly context: SweepContext,
  ) {
    this.log = components.logger.forComponent('siftcast:connections')
    if (context.ownsNode) components.events.addEventListener('peer:disconnect', this.onDeparted)
  }

  async stop(): Promise<void> {
    clearInterval(this.timer)
    this.components.events.removeEventListener('peer:disconnect', this.onDeparted)
    await this.tagOnly([])
  }

  async sweep(): Promise<void> {
    const idle = this.components.connectionManager.getConnections().filter((connection) => this.isLongIdle(connection))
    await Promise.allSettled([
      this.tagOnly(this.context.neededPeers()),
      ...idle.map((each) => this.closeUnlessKept(each)),
    ])
  }

  private readonly onDeparted = ({ detail: peer }: CustomEvent<PeerId>): void => {
    const { connectionManager, peerStore } = this.components
    this.departed.delete(peer.toString())
    this.departed.set(peer.toString(), peer)
    for (const [name, oldest] of this.departed) {
      if (this.departed.size <= MAX_DEPARTED) return
      this.departed.delete(name)
      if (connectionManager.getConnections(oldest).length > 0) continue
      peerStore.delete(oldest).catch((error: unknown) => this.log('could not forget %p - %e', oldest, error))
    }
  }

  private isLongIdle(connection: Connection): boolean {
    if (!this.context.mayClose(connection)) return false
    const sweeps = connection.streams.length > 0 ? 0 : (this.idleSweeps.get(connection) ?? 0) + 1
    this.idleSweeps.set(connection, sweeps)
    return sweeps >= IDLE_SWEEPS[connection.direction]
  }

  private async closeUnlessKept(connection: Connection): Promise<void> {
    const { connectionManager, peerStore } = this.components
    const tags = (await peerStore.has(connection.remotePeer)) ? (await peerStore.get(connection.remotePeer)).tags : []
    const keptAlive = [...tags.keys()].some((tag) => String(tag).startsWith(KEEP_ALIVE))
    // libp2p would redial a keep-alive peer at once, unless another connection to it stays.
    const anotherStays = connectionManager
      .getConnections(connection.remotePeer)
      .some(({ streams }) => streams.some(({ protocol }) => protocol === LINK_PROTOCOL))
    if ((keptAlive && !anotherStays) || connection.streams.length > 0) return
    this.log('closing the idle connection to %p', connection.remotePeer)
    await connection.close()
  }

  private async tagOnly(peers: readonly PeerId[]): Promise<void> {
    const before = this.tagged
    this.tagged = new Map(peers.map((peer) => [peer.toString(), peer]))
    const tag = (peer: PeerId, value: { value: number } | undefined): Promise<unknown> =>
      this.components.peerStore.merge(peer, { tags: { [TAG]: value } })
    await Promise.allSettled([
      ...[...this.tagged].filter(([name]) => !before.has(name)).map(([, peer]) => tag(peer, { value: TAG_VALUE })),
      ...[...before].filter(([name]) => !this.tagged.has(name)).map(([, peer]) => tag(peer, undefined)),
    ])
  }
}
