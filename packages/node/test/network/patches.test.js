import '@ungap/with-resolvers'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { noise } from '@chainsafe/libp2p-noise'
import { yamux } from '@chainsafe/libp2p-yamux'
import { tcp } from '@libp2p/tcp'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { createLibp2p } from 'libp2p'
import { createHost } from '../../dist/network/host.js'
import { boundReceiveWindow, holdBackWindowUpdates, sendInPieces } from '../../dist/network/patches.js'

const [MESSAGES, BYTES] = [400, 1024]
const BULK_BYTES = 4_000_000

const plainHost = ({ listen }) =>
  createLibp2p({
    start: false,
    addresses: { listen: listen.map(String) },
    transports: [tcp({ dialOpts: { noDelay: true }, listenOpts: { noDelay: true } })],
    connectionEncrypters: [noise()],
    streamMuxers: [yamux()],
  })

describe('the patches of libraries', () => {
  const { write } = Socket.prototype
  const nodes = []
  afterEach(() => {
    Socket.prototype.write = write
    delete performance.now
    return Promise.all(nodes.splice(0).map((node) => node.stop()))
  })

  async function connect(makeHost) {
    const pair = await Promise.all([[multiaddr('/ip4/127.0.0.1/tcp/0')], []].map((listen) => makeHost({ listen }, {})))
    nodes.push(...pair)
    const [listener, caller] = pair
    await Promise.all(pair.map((node) => node.start()))
    const accepted = Promise.withResolvers()
    await listener.handle('/test', accepted.resolve)
    const outbound = await caller.dialProtocol(listener.getMultiaddrs(), '/test')
    const inbound = await accepted.promise
    const port = Number(listener.getMultiaddrs()[0].getComponents()[1].value)
    return { outbound, inbound, port }
  }

  /** Sends more than a window of short messages, and counts the updates that come back and the sender's writes. */
  async function exchange(makeHost, patchInbound) {
    const { outbound, inbound, port } = await connect(makeHost)
    const counts = { updates: 0, writes: 0 }
    const handleWindowUpdate = outbound.handleWindowUpdate.bind(outbound)
    outbound.handleWindowUpdate = (frame) => (counts.updates++, handleWindowUpdate(frame))
    Socket.prototype.write = function (...args) {
      if (this.remotePort === port) counts.writes++
      return write.apply(this, args)
    }
    patchInbound?.(inbound)
    for (let count = 0; count < MESSAGES; count++) {
      const arrived = once(inbound, 'message')
      outbound.send(new Uint8Array(BYTES))
      await arrived
    }
    return counts
  }

  it('make for few window updates, and one write for each message', async () => {
    const { updates, writes } = await exchange(createHost, holdBackWindowUpdates)
    expect(updates).to.be.within(1, MESSAGES / 10)
    expect(writes).to.be.within(MESSAGES, 1.1 * MESSAGES)
  })

  /** Sends a bulk over a link whose round trip seems long, while the clock says that 1 MB arrives a second. */
  async function sendBulk(patch) {
    const { outbound, inbound } = await connect(createHost)
    const seen = { bytes: 0, largestWindow: 0, largestPiece: 0 }
    // Once for the patch, which keeps the shortest, and then so long that yamux always wants to double.
    const roundTripsMs = [100]
    inbound.getRTT = () => roundTripsMs.pop() ?? 1e9
    performance.now = () => seen.bytes / 1000
    patch?.(outbound, inbound)
    outbound.send(new Uint8Array(BULK_BYTES))
    return new Promise((resolve) => {
      inbound.addEventListener('message', ({ data: { byteLength } }) => {
        seen.largestWindow = Math.max(seen.largestWindow, inbound.recvWindow)
        seen.largestPiece = Math.max(seen.largestPiece, byteLength)
        if ((seen.bytes += byteLength) === BULK_BYTES) resolve(seen)
      })
    })
  }

  it('keep the window of a narrow link small, and in several pieces', async () => {
    const { largestWindow, largestPiece } = await sendBulk((outbound, inbound) => {
      sendInPieces(outbound)
      boundReceiveWindow(inbound)
    })
    expect(largestWindow).to.be.below(1_000_000)
    expect(largestPiece).to.be.below(200_000)
    expect((await sendBulk()).largestWindow, 'unpatched').to.be.above(2_000_000)
  })

  it('are still needed', async () => {
    const { updates, writes } = await exchange(plainHost)
    expect(updates).to.be.above(MESSAGES / 2)
    expect(writes).to.be.at.least(2 * MESSAGES)
  })

  it('meet only the versions that they were tested with', () => {
    const read = (folder) => JSON.parse(readFileSync(new URL(`../../../../${folder}/package.json`, import.meta.url)))
    for (const name of [
      '@chainsafe/libp2p-yamux',
      '@chainsafe/libp2p-noise',
      '@libp2p/tcp',
      '@libp2p/websockets',
      '@libp2p/circuit-relay-v2',
    ]) {
      expect(read('.').dependencies[name], name).to.equal(read(`node_modules/${name}`).version)
    }
  })
})
