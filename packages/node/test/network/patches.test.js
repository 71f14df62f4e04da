import { once } from 'node:events'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import '../../dist/platform/with-resolvers.js'
import { holdBackWindowUpdates } from '../../dist/network/patches.js'
import { createHost } from '../../dist/network/host.js'

describe('a stream that holds back its window updates', () => {
  let nodes = []
  afterEach(() => Promise.all(nodes.map((node) => node.stop())))

  it('sends few of them, and still takes more than a window of short messages', async () => {
    const [messages, bytes] = [400, 1024]
    nodes = await Promise.all([[multiaddr('/ip4/127.0.0.1/tcp/0')], []].map((listen) => createHost({ listen }, {})))
    const [listener, caller] = nodes
    await Promise.all(nodes.map((node) => node.start()))
    const accepted = Promise.withResolvers()
    await listener.handle('/test', accepted.resolve)
    const outbound = await caller.dialProtocol(listener.getMultiaddrs(), '/test')
    const inbound = await accepted.promise

    let updates = 0
    const handleWindowUpdate = outbound.handleWindowUpdate.bind(outbound)
    outbound.handleWindowUpdate = (frame) => (updates++, handleWindowUpdate(frame))
    holdBackWindowUpdates(inbound)
    for (let count = 0; count < messages; count++) {
      const arrived = once(inbound, 'message')
      outbound.send(new Uint8Array(bytes))
      await arrived
    }
    expect(updates).to.be.within(1, messages / 10)
  })
})
