import { useBareNetworks } from './bare-network.js'
import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { circuitRelayServer, circuitRelayTransport } from '@libp2p/circuit-relay-v2'
import { tcp } from '@libp2p/tcp'
import { expect } from 'chai'
import { createApp } from '../../../../test/host/app.js'
import { until, useTestnet } from '../../../../test/support/testnet.js'
import { MAX_CIRCUITS_PER_PEER } from '../../dist/network/circuits.js'
import { HOP_PROTOCOL, STOP_PROTOCOL } from '../../dist/network/relay.js'

const MiB = 1024 * 1024
const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex')
const streamsOf = ({ node }, protocol) =>
  node.getConnections().flatMap(({ streams }) => streams.filter((stream) => stream.protocol === protocol))

describe('relays', () => {
  const start = useBareNetworks()
  const net = useTestnet()

  /** Two peers that are linked to a third. */
  async function triangle(options, relayOptions) {
    const [a, b, relay] = await Promise.all([start(options), start(options), start({ ...options, ...relayOptions })])
    await Promise.all([a.linkTo(relay), b.linkTo(relay)])
    return { a, b, relay }
  }

  /** Sends bytes over the one connection between two peers. `arrived` gives their digest. */
  async function transfer(from, to, bytes) {
    const arrived = Promise.withResolvers()
    const read = async (stream) => {
      const hash = createHash('sha256')
      for await (const chunk of stream) hash.update(chunk.subarray())
      await stream.close()
      return hash.digest('hex')
    }
    await to.node.handle('/bulk', (stream) => arrived.resolve(read(stream)), { force: true })
    const stream = await from.node.getConnections(to.node.peerId)[0].newStream('/bulk')
    stream.send(bytes)
    stream.close().catch(() => undefined)
    arrived.promise.catch(() => undefined)
    return { arrived: arrived.promise }
  }

  it('give a link that names its relay at both ends, and carry megabytes each way under a network key', async () => {
    const { a, b, relay } = await triangle({ networkKey: (await net.key('network')).path })
    expect(await a.dial(b, { relay: relay.id })).to.include({ type: 'linkUp', peer: b.id, relay: relay.id })
    expect(await b.input('linkUp', { peer: a.id })).to.include({ relay: relay.id })
    const bytes = randomBytes(2 * MiB)
    for (const { arrived } of [await transfer(a, b, bytes), await transfer(b, a, bytes)]) {
      expect(await arrived).to.equal(digestOf(bytes))
    }
    expect(relay.counters.bytesRelayed).to.be.within(4 * MiB, 4.1 * MiB)
    expect(b.node.getMultiaddrs().join()).not.to.include('p2p-circuit')
    // The library's own copying would keep all of it, in a listener of its own.
    expect(streamsOf(relay, HOP_PROTOCOL).map((stream) => stream.listenerCount('message'))).to.eql([1])
  })

  it('keep relayed and direct links apart', async () => {
    const { a, b, relay } = await triangle()
    const relayed = await a.dial(b, { relay: relay.id })
    const nowhere = { id: b.id, addresses: [await net.closedAddress()] }
    expect(await a.dial(nowhere, { directOnly: true })).to.include({ type: 'dialFailed' })
    expect(await a.probe(nowhere)).to.be.false
    expect(await a.dial(b, { directOnly: true })).to.include({ type: 'linkUp', relay: undefined })
    expect(await a.dial(b, { relay: relay.id })).to.include({ type: 'linkUp', relay: relay.id })
    expect(a.inputs).not.to.deep.include({ type: 'linkDown', link: relayed.link })
  })

  it('serve only peers that have a direct link to the relay', async () => {
    const { a, b, relay } = await triangle()
    const [stranger, far] = await Promise.all([start(), start()])
    await stranger.node.dial(relay.node.getMultiaddrs())
    await far.linkTo(b)
    expect(await far.dial(relay, { relay: b.id })).to.include({ type: 'linkUp' })
    for (const [from, to] of [
      [a, stranger],
      [a, far],
      [far, a],
      [stranger, a],
    ]) {
      expect(await from.dial(to, { relay: relay.id })).to.include({ type: 'dialFailed', cause: 'unreachable' })
    }
    // A caller that does not check its own links first.
    stranger.network.links.directConnections = () =>
      new Map([[relay.id, stranger.node.getConnections(relay.node.peerId)[0]]])
    expect(await stranger.dial(a, { relay: relay.id })).to.include({ type: 'dialFailed' })
    expect(relay.counters.bytesRelayed).to.equal(0)
  })

  it('fail as unreachable toward a peer that takes no circuits', async () => {
    const { a, relay } = await triangle()
    const light = await start({ listen: [] })
    await light.linkTo(relay)
    expect(await a.dial(light, { relay: relay.id })).to.include({ type: 'dialFailed', cause: 'unreachable' })
    expect(await light.dial(a, { relay: relay.id })).to.include({ type: 'linkUp' })
    await until(() => streamsOf(relay, HOP_PROTOCOL).length === 1)
  })

  it('slow a peer to its budget, and drop nothing', async () => {
    const budget = 4 * MiB
    const { a, b, relay } = await triangle({}, { maxRelayBytesPerSecond: budget })
    const c = await start()
    await c.linkTo(relay)
    for (const to of [b, c]) await a.dial(to, { relay: relay.id })
    const bytes = randomBytes(2 * MiB)
    const startedMs = performance.now()
    for (const { arrived } of [await transfer(a, b, bytes), await transfer(a, c, bytes)]) {
      expect(await arrived).to.equal(digestOf(bytes))
    }
    // A slow machine only helps this.
    expect(performance.now() - startedMs).to.be.above(800)
  })

  it('hold up the sender while the receiver does not read', async () => {
    const { a, b, relay } = await triangle()
    await a.dial(b, { relay: relay.id })
    const [[sent], [taken], [received]] = [
      [a, HOP_PROTOCOL],
      [relay, HOP_PROTOCOL],
      [b, STOP_PROTOCOL],
    ].map((each) => streamsOf(...each))
    const accepted = Promise.withResolvers()
    await b.node.handle('/bulk', accepted.resolve)
    const stream = await a.node.getConnections(b.node.peerId)[0].newStream('/bulk')
    let arrived = 0
    const inbound = await accepted.promise
    inbound.addEventListener('message', ({ data }) => (arrived += data.byteLength))
    // A window so wide that only the relay can hold the sender up.
    inbound.recvWindow = inbound.maxStreamWindowSize = 32 * MiB
    inbound.sendWindowUpdate()
    received.maxReadBufferLength = Infinity
    received.pause()
    stream.send(new Uint8Array(24 * MiB))
    await until(() => taken.readStatus === 'paused' && sent.sendWindowCapacity < 16)
    const [circuit] = relay.network.relay.circuits.open
    expect(circuit.flows[0].backlog).to.be.below(5 * MiB)
    received.resume()
    await until(() => arrived === 24 * MiB)
  })

  it('bound the circuits of a peer, and free them when they close', async () => {
    const { a, b, relay } = await triangle()
    const c = await start()
    await c.linkTo(relay)
    const connections = []
    while (connections.length < MAX_CIRCUITS_PER_PEER) {
      connections.push(await a.network.relay.connect(relay.id, b.id, new AbortController().signal))
    }
    expect(await c.dial(b, { relay: relay.id })).to.include({ type: 'dialFailed', cause: 'unreachable' })
    await connections[0].close()
    await until(() => relay.network.relay.circuits.hasRoomFor(b.id))
    expect(await c.dial(b, { relay: relay.id })).to.include({ type: 'linkUp' })
  })

  it('keep a circuit through sweeps after the links to the relay have closed, and end it with the relay', async () => {
    const { a, b, relay } = await triangle()
    const { link } = await a.dial(b, { relay: relay.id })
    for (const each of relay.inputs.filter(({ type }) => type === 'linkUp'))
      relay.network.perform({ type: 'close', link: each.link })
    await until(() => relay.network.links.directConnections().size === 0)
    for (let round = 0; round < 30; round++) for (const { network } of [a, b, relay]) await network.sweep.sweep()
    expect(await (await transfer(a, b, Uint8Array.of(1))).arrived).to.equal(digestOf(Uint8Array.of(1)))
    await relay.node.stop()
    await a.input('linkDown', { link })
  })

  describe("in an app's node", () => {
    const app = (listen, more) => ({
      makeNode: (services) =>
        createApp(undefined, {
          addresses: { listen },
          transports: [tcp(), circuitRelayTransport()],
          services: { ...services, ...more },
        }),
    })
    const LOOPBACK = ['/ip4/127.0.0.1/tcp/0']

    it('work beside a relay service and transport of its own', async () => {
      const { a, b, relay } = await triangle(app(LOOPBACK, { relay: circuitRelayServer() }))
      expect(await a.dial(b, { relay: relay.id })).to.include({ type: 'linkUp', relay: relay.id })
      const bytes = randomBytes(MiB)
      expect(await (await transfer(a, b, bytes)).arrived).to.equal(digestOf(bytes))
      expect(relay.node.services.relay.reservations.size).to.equal(0)
    })

    it("link over the app's limited relays, but never take them for direct", async () => {
      const relay = await start(app(LOOPBACK, { relay: circuitRelayServer() }))
      const hidden = await start(app([`${relay.node.getMultiaddrs()[0]}/p2p-circuit`]))
      const caller = await start(app([]))
      const circuit = { id: hidden.id, addresses: hidden.node.getMultiaddrs().map(String) }
      expect(circuit.addresses).to.have.length(1)
      expect(hidden.addresses).to.eql([`${relay.node.getMultiaddrs()[0]}/p2p-circuit`])
      expect(await caller.probe(circuit)).to.be.false
      expect(await caller.dial(circuit, { directOnly: true })).to.include({ type: 'dialFailed' })

      expect(await caller.dial(circuit)).to.include({ type: 'linkUp', relay: relay.id })
      expect(await hidden.input('linkUp')).to.include({ peer: caller.id, relay: relay.id })
      const [connection] = caller.node.getConnections(hidden.node.peerId)
      expect(connection.limits).not.to.be.undefined
      expect(await hidden.dial(caller)).to.include({ type: 'linkUp', relay: relay.id })

      // The relay's limit ends the connection, and the core knows no address to dial again.
      await caller.input('discovered')
      await Promise.all([once(connection, 'close'), connection.abort(new Error('the limit is reached'))])
      expect(await caller.dial({ id: hidden.id, addresses: [] })).to.include({ type: 'linkUp', relay: relay.id })
    })
  })
})
