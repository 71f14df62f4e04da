import { isPeerId, type PeerId, type PeerStore, type PeerUpdate } from '@libp2p/interface'
import type { ConnectionManager } from '@libp2p/interface-internal'
import type { Multiaddr } from '@multiformats/multiaddr'
import { createCache } from '@siftcast/schema'
import type { SiftcastComponents } from './components.js'
import { overriding } from './patches.js'

/** The DHT's table holds up to 1,280, and the cache is sure to keep half of this. */
const REMEMBERED_PEERS = 4096

/**
 * libp2p forgets an address an hour after it first heard it, however often it hears it again, and an app's node is not
 * ours to configure. Through this `peerStore` and `connectionManager`, a peer that the DHT still asks for gets its last
 * addresses back.
 */
export class LastingAddresses {
  readonly peerStore: PeerStore
  readonly connectionManager: ConnectionManager
  private readonly last = createCache<Multiaddr[]>(REMEMBERED_PEERS)

  constructor(
    private readonly components: SiftcastComponents,
    private readonly protocol: string,
  ) {
    const { peerStore, connectionManager } = components
    this.peerStore = overriding(peerStore, {
      getInfo: async (peer, options) => {
        const info = await peerStore.getInfo(peer, options).catch(() => undefined)
        if (info !== undefined && info.multiaddrs.length > 0) return info
        await this.restore(peer)
        return peerStore.getInfo(peer, options)
      },
    })
    this.connectionManager = overriding(connectionManager, {
      openStream: async (peer, protocols, options) => {
        if (isPeerId(peer)) await this.peerStore.getInfo(peer).catch(() => undefined)
        return connectionManager.openStream(peer, protocols, options)
      },
    })
  }

  start(): void {
    this.components.events.addEventListener('peer:update', this.remember)
  }

  stop(): void {
    this.components.events.removeEventListener('peer:update', this.remember)
  }

  private readonly remember = ({ detail: { peer } }: CustomEvent<PeerUpdate>): void => {
    if (peer.addresses.length === 0 || !peer.protocols.includes(this.protocol)) return
    this.last.set(
      peer.id.toString(),
      peer.addresses.map(({ multiaddr }) => multiaddr),
    )
  }

  private async restore(peer: PeerId): Promise<void> {
    const multiaddrs = this.last.get(peer.toString())
    if (multiaddrs === undefined) return
    // An address that is still on record would keep its age.
    await this.components.peerStore.patch(peer, { multiaddrs: [] })
    await this.components.peerStore.merge(peer, { multiaddrs })
  }
}
