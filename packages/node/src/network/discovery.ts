import {
  peerDiscoverySymbol,
  start,
  stop,
  type Logger,
  type PeerDiscoveryProvider,
  type PeerInfo,
} from '@libp2p/interface'
import { kadDHT, passthroughMapper, type KadDHT, type QueryEvent } from '@libp2p/kad-dht'
import { peerIdFromString } from '@libp2p/peer-id'
import { ping, type Ping } from '@libp2p/ping'
import { BlackHoleDatastore } from 'datastore-core/black-hole'
import type { SiftcastComponents } from './components.js'
import { LastingAddresses } from './lasting-addresses.js'
import { withDeadline } from '../base/waiting.js'

const DHT_PROTOCOL = '/siftcast/kad/1.0.0'
const PING_PROTOCOL_PREFIX = 'siftcast'
const FIRST_LOOKUP_MS = 5000
const LOOKUP_MS = 60_000
const QUERY_TIMEOUT_MS = 15_000
/** A query asks dozens of peers, so searches for lost peers are spaced out. */
const SEARCH_SPACING_MS = 10_000

const jittered = (ms: number): number => ms * (1 + Math.random())

/** siftcast's own Kademlia DHT, beside any that the host runs. It only suggests peers; the core decides on links. */
export class Discovery {
  private readonly addresses: LastingAddresses
  private readonly ping: Ping
  private readonly dht: KadDHT & Partial<PeerDiscoveryProvider>
  private readonly log: Logger
  private readonly stopping = new AbortController()
  private timer: ReturnType<typeof setTimeout> | undefined
  private nextSearchAtMs = 0

  constructor(
    private readonly components: SiftcastComponents,
    private readonly onFound: (peer: PeerInfo) => void,
  ) {
    // Components are passed by name, because libp2p's own object throws when it is spread.
    const { peerId, privateKey, registrar, addressManager, events, logger, metrics } = components
    this.addresses = new LastingAddresses(components, DHT_PROTOCOL)
    const { peerStore, connectionManager } = this.addresses
    this.log = logger.forComponent('siftcast:discovery')
    this.ping = ping({ protocolPrefix: PING_PROTOCOL_PREFIX })({ registrar, connectionManager })
    this.dht = kadDHT({
      protocol: DHT_PROTOCOL,
      clientMode: false,
      peerInfoMapper: passthroughMapper,
      // Otherwise a search would wait for the DHT's first query of its own, which is put off to keep joining quick.
      allowQueryWithZeroPeers: true,
      initialQuerySelfInterval: jittered(FIRST_LOOKUP_MS),
      logPrefix: 'siftcast:dht',
      metricsPrefix: 'siftcast_dht',
    })({
      ...{ peerId, privateKey, registrar, addressManager, peerStore, connectionManager, events, logger, metrics },
      ping: this.ping,
      // This DHT finds peers only. Records that strangers put there are dropped.
      datastore: new BlackHoleDatastore(),
    })
    // The DHT dials by peer id, and counts on its node to keep the addresses that it hears of.
    this.dht[peerDiscoverySymbol]?.addEventListener('peer', ({ detail: { id, multiaddrs } }) => {
      if (id.equals(peerId)) return
      peerStore.merge(id, { multiaddrs }).catch((error: unknown) => this.log('could not keep addresses - %e', error))
    })
  }

  async start(): Promise<void> {
    await start(this.addresses, this.ping, this.dht)
    this.lookUpAfter(2 * FIRST_LOOKUP_MS, this.components.peerId.toMultihash().bytes)
  }

  async stop(): Promise<void> {
    this.nextSearchAtMs = Infinity
    clearTimeout(this.timer)
    this.stopping.abort()
    await stop(this.dht, this.ping, this.addresses)
    // A stopped DHT would go on answering queries.
    await this.dht.setMode('client')
  }

  /** Looks for the present addresses of a peer that could not be dialled. */
  search(peer: string): void {
    if (performance.now() < this.nextSearchAtMs) return
    this.nextSearchAtMs = performance.now() + SEARCH_SPACING_MS
    this.query((signal) => this.dht.findPeer(peerIdFromString(peer), { signal }))
  }

  /** The first lookup finds the peers nearest to us. Later ones, of random keys, can meet the far side of a split. */
  private lookUpAfter(delayMs: number, key: Uint8Array): void {
    this.timer = setTimeout(() => {
      this.lookUpAfter(LOOKUP_MS, crypto.getRandomValues(new Uint8Array(32)))
      this.query((signal) => this.dht.getClosestPeers(key, { signal }))
    }, jittered(delayMs))
  }

  private query(run: (signal: AbortSignal) => AsyncIterable<QueryEvent>): void {
    withDeadline(QUERY_TIMEOUT_MS, this.stopping.signal, async (signal) => {
      for await (const event of run(signal)) if (event.name === 'FINAL_PEER') this.onFound(event.peer)
    }).catch((error: unknown) => this.log('a query failed - %e', error))
  }
}
