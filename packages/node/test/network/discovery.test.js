import '@ungap/with-resolvers'
import { setTimeout as sleep } from 'node:timers/promises'
import { identify } from '@libp2p/identify'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { Discovery } from '../../dist/network/discovery.js'
import { createHost } from '../../dist/network/host.js'

describe('discovery', () => {
  const nodes = []
  afterEach(() => Promise.all(nodes.splice(0).map((node) => node.stop())))

  async function startNode(onFound = () => undefined) {
    const services = { identify: identify(), discovery: (components) => new Discovery(components, onFound) }
    const node = await createHost({ listen: [multiaddr('/ip4/127.0.0.1/tcp/0')] }, services)
    nodes.push(node)
    await node.start()
    return node
  }

  it('finds the loopback address of a peer that only a third one knows', async () => {
    const found = Promise.withResolvers()
    const [seeker, middle, sought] = [await startNode(found.resolve), await startNode(), await startNode()]
    await Promise.all([seeker, sought].map((node) => node.dial(middle.getMultiaddrs())))
    const tableSizes = () => [seeker, middle].map((node) => node.services.discovery.dht.routingTable.size)
    while (nodes.length > 0 && (tableSizes()[0] < 1 || tableSizes()[1] < 2)) await sleep(5)
    seeker.services.discovery.search(sought.peerId.toString())
    const { id, multiaddrs } = await found.promise
    expect(multiaddrs.map((address) => `${address}/p2p/${id}`)).to.eql(sought.getMultiaddrs().map(String))
  })
})
