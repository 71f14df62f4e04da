import { multiaddr } from '@multiformats/multiaddr'
import 'siftcast'
import { Codec } from '@siftcast/multicast'
import { expect } from 'chai'
import { ConnectionSweep } from '../../packages/node/dist/network/connection-sweep.js'
import { LinkStreams } from '../../packages/node/dist/network/link-streams.js'
import { Turns } from '../../packages/node/dist/network/turns.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'
import { cellAt, MiB, publishOf } from './mocks/author.js'
import { MockPeer } from './mocks/mock-peer.js'

function spin(durationMs) {
  const endMs = performance.now() + durationMs
  while (performance.now() < endMs);
}

/** A stream that has brought nearly all of the largest frame. */
class StalledStream extends EventTarget {
  status = 'open'
  readBufferLength = 0
  writeBufferLength = 0

  stall(body) {
    for (const data of [Uint8Array.of(0, 0x40, 0, 0), body])
      this.dispatchEvent(Object.assign(new Event('message'), { data }))
  }

  abort() {
    this.status = 'aborted'
  }
}

describe('links', () => {
  const net = useTestnet()

  it('make a peer whose input was costly wait, while another is served', async () => {
    const turns = new Turns()
    const order = []
    const read = (peer, costMs) => {
      const work = () => void (order.push(peer), spin(costMs))
      turns.take(peer, work, () => read(peer, costMs))
    }
    read('costly', 30)
    read('costly', 0)
    read('other', 0)
    await until(() => order.length === 3)
    expect(order).to.eql(['costly', 'other', 'costly'])
  })

  it('pause a peer that sends faster than they can read, and lose none of it', async () => {
    const peer = await net.full()
    const reader = collect(await (await peer.domain('fast')).subscribe())
    const mock = await MockPeer.dial(net, peer.addresses()[0])
    const batches = range(1000).map((n) => mock.author.batch('fast', [{ n, s: 'x'.repeat(8000) }]))
    mock.send(
      ...batches.map((batch) => ({ type: 'request', cell: cellAt('fast', 'home', 0), question: publishOf(batch) })),
    )
    expect(await reader.numbers(1000)).to.eql(range(1000))
    expect(await mock.isServed()).to.equal(true)
  })

  it('leave records of no more than 1,024 peers that have gone', async () => {
    const deleted = []
    const components = {
      events: new EventTarget(),
      logger: { forComponent: () => () => undefined },
      connectionManager: { getConnections: (peer) => (peer === 'peer1' ? ['it is back'] : []) },
      peerStore: { delete: async (peer) => deleted.push(peer) },
    }
    const sweep = new ConnectionSweep(components, { ownsNode: true })
    for (const at of range(1027))
      components.events.dispatchEvent(new CustomEvent('peer:disconnect', { detail: `peer${at}` }))
    await sweep.stop()
    expect(deleted).to.eql(['peer0', 'peer2'])
  })

  it('hold over 256 MiB in all only for a moment, and then reset those that hold the most', async () => {
    const links = new LinkStreams(undefined, { codec: new Codec(), counters: {}, input: () => undefined })
    const body = new Uint8Array(4 * MiB - 1024)
    const streams = range(67).map(() => new StalledStream())
    streams.forEach((stream, at) =>
      links.accept(stream, { remoteAddr: multiaddr('/ip4/127.0.0.1/tcp/1'), remotePeer: `peer${at}` }),
    )
    for (const stream of streams.slice(1)) stream.stall(body)
    const reset = () => streams.filter(({ status }) => status !== 'open')
    const beat = () => links.send(1, { type: 'heartbeat', needed: true })
    await until(() => (beat(), links.backlog > 256 * MiB))
    expect(reset()).to.eql([])
    links.withinBoundMs -= 10_000
    await until(() => (beat(), reset().length > 0))
    expect(reset()).to.have.length(2).and.not.include(streams[0])
  })
})
