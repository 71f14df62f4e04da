import '@ungap/with-resolvers'
import { setTimeout as sleep } from 'node:timers/promises'
import { identify } from '@libp2p/identify'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { until } from '../../../../test/support/testnet.js'
import { Discovery } from '../../dist/network/discovery.js'
import { createHost } from '../../dist/network/host.js'

const HOUR_MS = 3_600_000

describe('discovery', () => {
  const { now } = Date
  afterEach(() => void (Date.now = now))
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

  it('goes on answering with peers, and dialling them, after libp2p has forgotten their addresses', async () => {
    const found = []
    const [seeker, middle, sought] = [await startNode((peer) => found.push(peer)), await startNode(), await startNode()]
    await Promise.all([seeker, sought].map((node) => node.dial(middle.getMultiaddrs())))
    await until(() => [seeker, middle].every((node, at) => node.services.discovery.dht.routingTable.size > at))
    await seeker.hangUp(middle.peerId)
    Date.now = () => now() + 7 * HOUR_MS
    expect(await seeker.peerStore.has(middle.peerId)).to.be.false
    seeker.services.discovery.search(sought.peerId.toString())
    const { id, multiaddrs } = await until(() => found[0])
    expect(multiaddrs.map((address) => `${address}/p2p/${id}`)).to.eql(sought.getMultiaddrs().map(String))
  })
})
