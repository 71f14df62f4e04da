import '@ungap/with-resolvers'
import { noise } from '@chainsafe/libp2p-noise'
import { yamux } from '@chainsafe/libp2p-yamux'
import { gossipsub } from '@libp2p/gossipsub'
import { identify } from '@libp2p/identify'
import { tcp } from '@libp2p/tcp'
import { multiaddr } from '@multiformats/multiaddr'
import { createLibp2p } from 'libp2p'
import { holdBackWindowUpdates, withWholeWrites } from '../../../packages/node/dist/network/patches.js'

const decoder = new TextDecoder()

/** On loopback gossipsub delivers little unless it is told not to mind shared addresses, and the monitor is off. */
export async function connect({ listens, others }, { topicPerOrigin, tuned }) {
  const node = await createLibp2p({
    addresses: { listen: listens ? ['/ip4/127.0.0.1/tcp/0'] : [] },
    transports: [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } })],
    connectionProtector: tuned ? () => withWholeWrites({ protect: (connection) => connection }) : undefined,
    connectionEncrypters: [noise()],
    streamMuxers: [yamux()],
    connectionManager: { inboundConnectionThreshold: 256, maxIncomingPendingConnections: 256 },
    connectionMonitor: { enabled: false },
    services: {
      identify: identify(),
      pubsub: gossipsub({
        scoreParams: { IPColocationFactorWeight: 0 },
        emitSelf: true,
        allowPublishToZeroTopicPeers: true,
      }),
    },
  })
  const { pubsub } = node.services
  let copies = 0
  const handleReceivedRpc = pubsub.handleReceivedRpc.bind(pubsub)
  pubsub.handleReceivedRpc = (from, rpc) => {
    copies += rpc.messages.length
    return handleReceivedRpc(from, rpc)
  }
  if (tuned) {
    pubsub.addEventListener('subscription-change', () => {
      for (const { streams } of node.getConnections()) for (const stream of streams) holdBackWindowUpdates(stream)
    })
  }
  for (const address of others) await node.dial(multiaddr(address))

  let topic
  const topicOf = ({ origin }) => (topicPerOrigin ? `${topic}/${origin}` : topic)
  return {
    address: node.getMultiaddrs()[0]?.toString(),
    open: (name) => void (topic = name),
    /** A peer forwards only the topics that it is in. */
    relay: (name) => pubsub.subscribe(name),
    subscribe(subscriptions) {
      for (const subscription of subscriptions) pubsub.subscribe(topicOf(subscription))
      pubsub.addEventListener('message', ({ detail }) => {
        const data = JSON.parse(decoder.decode(detail.data))
        for (const { matches, take } of subscriptions) if (matches(data)) take(data)
      })
    },
    publish: (data) => pubsub.publish(topicOf(data), Buffer.from(JSON.stringify(data))),
    copies: () => copies,
  }
}
