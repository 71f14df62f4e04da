import { platform } from '#platform'
import type { ConnectionProtector, Libp2p, PrivateKey, ServiceMap } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import type { ServiceFactoryMap } from 'libp2p'
import type { KeySource } from '../api/domain.js'
import { AddressError, ListenError } from '../api/errors.js'
import { encodeKey } from '../base/key-format.js'
import { loadSecret } from '../keys/key-source.js'
import { MAX_CIRCUITS_PER_PEER } from './circuits.js'
import { guardHandshake } from './handshake-guard.js'
import { withWholeWrites } from './patches.js'
import { LISTEN_FAULTS } from '../base/addresses.js'

export interface HostOptions {
  privateKey?: PrivateKey | undefined
  listen?: readonly Multiaddr[]
  announce?: readonly Multiaddr[]
  networkKey: KeySource | undefined
}

async function networkProtector(networkKey: KeySource | undefined): Promise<ConnectionProtector | undefined> {
  if (networkKey === undefined) return undefined
  const psk = encodeKey('network', await loadSecret('network', networkKey))
  return (await import('@libp2p/pnet')).preSharedKey({ psk })()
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
    platform.transports(),
    platform.noiseCrypto(),
  ])
  return createLibp2p({
    start: false,
    privateKey: options.privateKey,
    addresses: { listen: options.listen?.map(String), announce: options.announce?.map(String) },
    transports,
    connectionProtector: () => withWholeWrites(guardHandshake(protector)),
    connectionEncrypters: [noise({ crypto })],
    // Enough for all our protocols at their limits. Each stream can make us buffer a window.
    streamMuxers: [yamux({ maxInboundStreams: 64 + MAX_CIRCUITS_PER_PEER })],
    // By default a browser would refuse private addresses and plain WebSockets.
    connectionGater: { denyDialMultiaddr: () => false },
    // Many peers may share one host or one NAT, and they join in bursts.
    connectionManager: { maxConnections: 1024, inboundConnectionThreshold: 256, maxIncomingPendingConnections: 256 },
    // Links have their own heartbeat, which does not mistake a busy peer for a dead one.
    connectionMonitor: { enabled: false },
    services,
  })
}

/** libp2p reports all addresses that failed in one text, each with a stack trace. This picks out the first. */
export function explainStartFailure(error: unknown): unknown {
  if (!(error instanceof Error) || error.name !== 'UnsupportedListenAddressesError') return error
  const [, address = 'an address', fault = ''] = /^ {2}(\/\S+): (.*)$/m.exec(error.message) ?? []
  const failure = (cause: string): string => `cannot listen on ${address}: ${cause}`
  if (fault.includes('UnsupportedListenAddress')) {
    return new AddressError(failure('only TCP and /ws addresses can be used, and none in a browser'))
  }

  return new ListenError(failure([...LISTEN_FAULTS].find(([code]) => fault.includes(code))?.[1] ?? fault), {
    cause: error,
  })
}
