import 'siftcast'
import { noise } from '@chainsafe/libp2p-noise'
import { yamux } from '@chainsafe/libp2p-yamux'
import { gossipsub } from '@libp2p/gossipsub'
import { identify } from '@libp2p/identify'
import { kadDHT, passthroughMapper } from '@libp2p/kad-dht'
import { ping } from '@libp2p/ping'
import { tcp } from '@libp2p/tcp'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { createLibp2p } from 'libp2p'
import { siftcast } from 'siftcast'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

const LINK_PROTOCOL = '/siftcast/link/1.0.0'

const linkStreams = (host) =>
  host.getConnections().flatMap(({ streams }) => streams.filter(({ protocol }) => protocol === LINK_PROTOCOL))

describe("the service in an app's own libp2p node", () => {
  const net = useTestnet()

  /** A node with libp2p's default limits. */
  async function startHost(services, listen = ['/ip4/127.0.0.1/tcp/0']) {
    const host = await createLibp2p({
      addresses: { listen },
      transports: [tcp()],
      connectionEncrypters: [noise()],
      streamMuxers: [yamux()],
      services: { identify: identify(), ...services },
    })
    net.afterStop(() => host.stop())
    return host
  }

  it("exchanges events beside the host's own DHT and gossipsub, and among strangers", async () => {
    const peer = await net.full()
    const own = () => ({
      ping: ping(),
      dht: kadDHT({ clientMode: false, peerInfoMapper: passthroughMapper }),
      pubsub: gossipsub(),
    })
    const one = await startHost({ ...own(), sift: siftcast({ bootstrap: peer.addresses() }) })
    await one.services.sift.domain('mixed')
    const two = await startHost({ ...own(), sift: siftcast({ bootstrap: peer.addresses() }) })
    const stranger = await startHost(own())
    await stranger.dial(two.getMultiaddrs())

    const domains = await Promise.all([peer, one.services.sift, two.services.sift].map((each) => each.domain('mixed')))
    const readers = await Promise.all(domains.map(async (domain) => collect(await domain.subscribe())))
    await Promise.all(domains.map((domain, n) => domain.publish({ n })))
    for (const reader of readers) expect(await reader.numbers(3)).to.have.members(range(3))

    const gossip = []
    two.services.pubsub.addEventListener('message', ({ detail }) => gossip.push(...detail.data))
    two.services.pubsub.subscribe('chat')
    await until(() => one.services.pubsub.getSubscribers('chat').length > 0)
    await one.services.pubsub.publish('chat', Uint8Array.of(7))
    await until(() => gossip.length > 0)
    expect(gossip).to.eql([7])
    await until(() => two.services.dht.routingTable.size === 2 && one.services.dht.routingTable.size > 0)
    expect((await one.peerRouting.findPeer(stranger.peerId)).id.equals(stranger.peerId)).to.equal(true)
    await Promise.all([one.stop(), two.stop()])
  })

  it('reopens a stream that is reset while its connection lives', async () => {
    const peer = await net.full()
    const host = await startHost({ sift: siftcast({ bootstrap: peer.addresses() }) })
    const [out, into] = await Promise.all([peer.domain('reset'), host.services.sift.domain('reset')])
    const reader = collect(await into.subscribe())
    const connection = host
      .getConnections()
      .find(({ streams }) => streams.some(({ protocol }) => protocol === LINK_PROTOCOL))
    for (const n of range(3)) {
      const streams = await until(() => linkStreams(host).length > 0 && linkStreams(host))
      for (const stream of streams) stream.abort(new Error('reset by the test'))
      await out.publish({ n })
      expect(await reader.numbers(n + 1)).to.eql(range(n + 1))
    }
    expect(connection.status).to.equal('open')
    await host.stop()
  })

  it('keeps the stream of a subscriber that does not read', async () => {
    const peer = await net.full()
    const host = await startHost({ sift: siftcast({ bootstrap: peer.addresses() }) }, [])
    const [out, into] = await Promise.all([peer.domain('unread'), host.services.sift.domain('unread')])
    const subscription = await into.subscribe()
    const [stream] = linkStreams(host)
    await Promise.all(range(200).map((n) => out.publish({ n }, { payload: new Uint8Array(100_000) })))
    expect(await collect(subscription).numbers(200)).to.eql(range(200))
    expect(stream.status).to.equal('open')
    await host.stop()
  })

  it('drains when the host stops, leaves no protocol behind, and starts again with it', async () => {
    const peer = await net.full()
    const reader = collect(await (await peer.domain('cycle')).subscribe())
    const host = await startHost({ sift: siftcast({ bootstrap: peer.addresses() }) })
    for (const n of range(2)) {
      await host.start()
      const domain = await host.services.sift.domain('cycle')
      void domain.publish({ n })
      await host.stop()
      expect(await reader.numbers(n + 1)).to.eql(range(n + 1))
      expect(host.getProtocols().filter((protocol) => protocol.includes('siftcast'))).to.eql([])
      expect((await failureOf(domain.publish({ n }))).code).to.equal('ERR_STOPPED')
    }
  })

  it('drops a peer that sends a bad frame, turns it away after that, and serves the others', async () => {
    const peer = await net.full()
    const { warnings } = watch(peer)
    const reader = collect(await (await peer.domain('calm')).subscribe())
    const mock = await startHost({}, [])
    const open = () => mock.dialProtocol(multiaddr(peer.addresses()[0]), LINK_PROTOCOL)
    const stream = await open()
    stream.send(Uint8Array.of(0, 0, 0, 2, 0xff, 0xff))
    await until(() => stream.status !== 'open' && mock.getConnections().length === 0)
    await open().catch(() => undefined)
    await until(() => linkStreams(mock).length === 0)
    expect(peer.status().links).to.eql([])
    expect(warnings.map(({ kind }) => kind)).to.eql(['violation'])
    await (await (await net.light()).domain('calm')).publish({ n: 1 })
    expect(await reader.numbers(1)).to.eql([1])
  })

  it('names the service that it depends on', async () => {
    const error = await failureOf(createLibp2p({ start: false, services: { sift: siftcast() } }))
    expect(error.message).to.include('@libp2p/identify')
  })
})
