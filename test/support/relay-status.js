const linkTo = (peer, relay) => ({ peer, relay, addresses: [], full: true, neighbour: true, bucket: 0 })

/** The peer with a made-up status, for what displays it: one link of two is relayed, and one peer is out of reach. */
export function withRelays(peer) {
  const status = () => ({
    ...peer.status(),
    links: [linkTo('peer-middle'), linkTo('peer-behind', 'peer-middle')],
    unreachable: ['peer-astray'],
    nodeCounters: { ...peer.status().nodeCounters, bytesRelayed: 2_500_000 },
  })
  return { ...peer, status }
}
