import { platform } from '#platform'
import {
  FaultTolerance,
  type ConnectionProtector,
  type Libp2p,
  type PrivateKey,
  type ServiceMap,
} from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import type { ServiceFactoryMap } from 'libp2p'
import type { KeySource } from '../api/domain.js'
import { AddressError } from '../api/errors.js'
import type { TlsCredentials } from '../api/internal.js'
import { needsTls } from '../base/addresses.js'
import { loadSecret } from '../keys/key-source.js'
import type { TransportFactory } from '../platform/platform.js'
import { MAX_CIRCUITS_PER_PEER } from './circuits.js'
import { dnsaddrResolver } from './dnsaddr.js'
import { guardHandshake } from './handshake-guard.js'
import { ListenCheck } from './listen-check.js'
import { withTidySockets, withWholeWrites } from './patches.js'

export interface HostOptions {
  privateKey?: PrivateKey | undefined
  listen?: readonly Multiaddr[]
  announce?: readonly Multiaddr[]
  networkKey: KeySource | undefined
  tls?: TlsCredentials | undefined
}

async function networkProtector(networkKey: KeySource | undefined): Promise<ConnectionProtector | undefined> {
  if (networkKey === undefined) return undefined
  const secret = await loadSecret('network', networkKey)
  return (await import('./network-key.js')).networkKeyProtector(secret)
}

async function loadTransports({ listen = [], tls }: HostOptions): Promise<TransportFactory[]> {
  // The transport would listen there all the same, and fail every handshake.
  const unserved = tls === undefined ? listen.find(needsTls) : undefined
  if (unserved !== undefined) {
    throw new AddressError(
      `cannot listen on ${unserved.toString()} with no certificate; give the command line --tls-cert and --tls-key, ` +
        'or listen on /ws behind a reverse proxy, and announce the address of the proxy',
    )
  }
  const [transports, { webSockets }] = await Promise.all([platform.transports(), import('@libp2p/websockets')])
  return [...transports, (components) => withTidySockets(webSockets({ https: tls })(components))]
}

/** A libp2p node for siftcast alone, not started yet. libp2p is slow to load, so only this loads it. */
export async function createHost<Services extends ServiceMap>(
  options: HostOptions,
  services: ServiceFactoryMap<Services>,
): Promise<Libp2p<Services>> {
  const [protector, { createLibp2p }, { noise }, { yamux }, transports, crypto] = await Promise.all([
    networkProtector(options.networkKey),
    import('libp2p'),
    import('@chainsafe/libp2p-noise'),
    import('@chainsafe/libp2p-yamux'),
    loadTransports(options),
    platform.noiseCrypto(),
  ])
  const listenCheck = new ListenCheck(options.listen ?? [])
  return createLibp2p<Services>({
    start: false,
    privateKey: options.privateKey,
    addresses: { listen: options.listen?.map(String), announce: options.announce?.map(String) },
    transports: transports.map(
      (make): TransportFactory =>
        (components) =>
          listenCheck.watch(make(components)),
    ),
    transportManager: { faultTolerance: FaultTolerance.NO_FATAL },
    connectionProtector: () => withWholeWrites(guardHandshake(protector)),
    connectionEncrypters: [noise({ crypto })],
    // Enough for all our protocols at their limits. Each stream can make us buffer a window.
    streamMuxers: [yamux({ maxInboundStreams: 64 + MAX_CIRCUITS_PER_PEER })],
    // By default a browser would refuse private addresses and plain WebSockets.
    connectionGater: { denyDialMultiaddr: () => false },
    // Many peers may share one host or one NAT, and they join in bursts.
    connectionManager: {
      maxConnections: 1024,
      inboundConnectionThreshold: 256,
      maxIncomingPendingConnections: 256,
      resolvers: { dnsaddr: dnsaddrResolver },
    },
    // Links have their own heartbeat, which does not mistake a busy peer for a dead one.
    connectionMonitor: { enabled: false },
    services: { listenCheck: () => listenCheck, ...services },
  })
}
