import type { DialFlags } from './network-options.js'

/** The addresses of a full peer on the local network: the one through which a light peer gets to join. */
export async function discoverPeer({ networkKey, connectTimeout }: DialFlags, signal: AbortSignal): Promise<string[]> {
  const { launchPeer } = await import('../../peer/create-peer.js')
  const peer = await launchPeer({ discover: true, networkKey, connectTimeoutMs: connectTimeout, signal })
  try {
    await peer.ready({ signal })
    const gateway = peer.status().links.find(({ neighbour }) => neighbour)
    return gateway?.addresses.map((address) => `${address}/p2p/${gateway.peer}`) ?? []
  } finally {
    await peer.stop()
  }
}
