import { expect } from 'chai'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { firstReleaseFolder } from '../support/first-release.js'
import { ANY_PORT, collect, range, useTestnet } from '../support/testnet.js'

const BUILD_TIMEOUT_MS = 600_000
/** As a caller, the first release loses a WebSocket's first message if it comes at once, even from its own release. */
const LISTEN = { first: [ANY_PORT, '/ip4/127.0.0.1/tcp/0/ws'], current: [ANY_PORT] }

describe('a network key shared with the first release', () => {
  const net = useTestnet()
  let first
  before(async function () {
    this.timeout(BUILD_TIMEOUT_MS)
    first = await import(pathToFileURL(join(firstReleaseFolder(), 'index.js')))
  })

  async function startFirst(options) {
    const peer = await first.createPeer(options)
    net.afterStop(() => peer.stop({ signal: AbortSignal.abort() }))
    return peer
  }

  for (const [listener, listen] of Object.entries(LISTEN)) {
    it(`carries events both ways when the ${listener} release listens`, async () => {
      const networkKey = (await net.key('network')).path
      const starts = [startFirst, (options) => net.light(options)]
      const [startListener, startCaller] = listener === 'first' ? starts : starts.reverse()
      const full = await startListener({ listen, networkKey })
      for (const [at, address] of full.addresses().entries()) {
        const peers = [full, await startCaller({ bootstrap: [address], networkKey })]
        const domains = await Promise.all(peers.map((peer) => peer.domain(`d${at}`)))
        const readers = await Promise.all(domains.map(async (domain) => collect(await domain.subscribe())))
        for (const n of range(4)) await domains[n % 2].publish({ n }, { payload: new Uint8Array(1 + 33_333 * n) })
        for (const reader of readers) expect(await reader.numbers(4)).to.have.members(range(4))
      }
    })
  }
})
