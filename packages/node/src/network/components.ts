import type {
  ComponentLogger,
  ConnectionGater,
  Libp2pEvents,
  Metrics,
  PeerId,
  PeerStore,
  PrivateKey,
  TypedEventTarget,
} from '@libp2p/interface'
import type { AddressManager, ConnectionManager, Registrar, TransportManager } from '@libp2p/interface-internal'

/** What the service takes from its libp2p node. */
export interface SiftcastComponents {
  peerId: PeerId
  privateKey: PrivateKey
  addressManager: AddressManager
  connectionGater: ConnectionGater
  connectionManager: ConnectionManager
  transportManager: TransportManager
  registrar: Registrar
  peerStore: PeerStore
  events: TypedEventTarget<Libp2pEvents>
  logger: ComponentLogger
  metrics?: Metrics
}
