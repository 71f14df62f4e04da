import { createApp } from './app.js'
import { circuitRelayServer, circuitRelayTransport } from '@libp2p/circuit-relay-v2'
import { identify } from '@libp2p/identify'
import { tcp } from '@libp2p/tcp'
import { expect } from 'chai'
import { collect, range, until } from '../support/testnet.js'

describe('the service, between apps that cannot dial each other', () => {
  const apps = []
  afterEach(async () => {
    for (const app of apps.splice(0).reverse()) await app.stop()
  })

  async function startApp(init, options) {
    apps.push(await createApp(init, options))
    return apps.at(-1)
  }

  it("delivers over the apps' own relay, and past its limit of 128 KiB", async () => {
    const relay = await startApp(undefined, { services: { identify: identify(), relay: circuitRelayServer() } })
    const transports = [tcp(), circuitRelayTransport()]
    const hidden = await startApp(
      {},
      { transports, addresses: { listen: [`${relay.getMultiaddrs()[0]}/p2p-circuit`] } },
    )
    const caller = await startApp({ bootstrap: hidden.services.siftcast.addresses() }, { transports, addresses: {} })
    const limited = []
    hidden.addEventListener('connection:close', ({ detail }) => detail.limits && limited.push(detail))

    const seen = collect(await (await hidden.services.siftcast.domain('d')).subscribe())
    const domain = await caller.services.siftcast.domain('d')
    const numbers = range(20)
    for (const n of numbers) await domain.publish({ n }, { payload: new Uint8Array(10_000) })
    expect(await seen.numbers(numbers.length)).to.eql(numbers)
    expect(limited).not.to.be.empty
  })

  it('relays for them as a third app, with no relay service in any', async () => {
    const hub = await startApp({})
    const bootstrap = hub.services.siftcast.addresses()
    const spokeIds = new Set()
    const denyDirect = (peer, { remoteAddr }) =>
      spokeIds.has(String(peer)) && !String(remoteAddr).includes('p2p-circuit')
    const connectionGater = { denyInboundEncryptedConnection: denyDirect, denyOutboundEncryptedConnection: denyDirect }
    const spokes = [0, 1].map(() => startApp({ bootstrap }, { connectionGater, start: false }))
    for (const spoke of await Promise.all(spokes)) spokeIds.add(spoke.peerId.toString())
    for (const spoke of await Promise.all(spokes)) await spoke.start()
    const services = apps.map(({ services }) => services.siftcast)
    await until(() =>
      services.slice(1).every((each) => each.status().links.some(({ relay }) => relay === services[0].id)),
    )

    const domains = await Promise.all(services.map((service) => service.domain('d')))
    const readers = await Promise.all(domains.map(async (domain) => collect(await domain.subscribe())))
    await Promise.all(domains.map((domain, n) => domain.publish({ n })))
    for (const reader of readers) expect(await reader.numbers(3)).to.have.members([0, 1, 2])
    expect(services[0].status().nodeCounters.bytesRelayed).to.be.above(0)
  })
})
