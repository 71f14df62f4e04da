import { expect } from 'chai'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { siftcast } from '../../index.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { createApp } from './app.js'

const SHORT_RUN = fileURLToPath(new URL('short-run.js', import.meta.url))

describe('siftcast as a service of a host app', () => {
  const net = useTestnet()
  const apps = []
  afterEach(() => Promise.all(apps.splice(0).map((app) => app.stop())).then(stopAllClis))

  async function startApp(init, options) {
    apps.push(await createApp(init, options))
    return apps.at(-1)
  }

  it('exchanges events with the command line, beside a DHT, gossipsub and a peer without siftcast', async () => {
    const sub = startCli(['sub', 'd', 'n >= 10', '--listen', ANY_PORT])
    const bootstrap = [/--bootstrap (\S+)/.exec(await sub.waitForLine('stderr', /^ready/))[1]]
    await sub.waitForLine('stderr', /^subscribed/)
    const stranger = await startApp()
    const hosts = [await startApp({ bootstrap }), await startApp({ bootstrap })]
    for (const host of hosts) await host.dial(stranger.getMultiaddrs())
    for (const app of apps) app.services.pubsub.subscribe('chat')

    const domains = await Promise.all(hosts.map((host) => host.services.siftcast.domain('d')))
    const low = collect(await domains[0].subscribe('n < 10'))
    const odd = collect(await domains[1].subscribe('n IN (1, 11)'))
    const pub = await runCli(['pub', 'd', '--bootstrap', bootstrap[0]], { input: '{"n":1}\n{"n":2}\n' })
    expect(pub.code, pub.stderr).to.equal(0)
    await domains[0].publish({ n: 11 })
    await domains[1].publish({ n: 3 })
    await domains[1].publish({ n: 12 })
    expect(await low.numbers(3)).to.have.members([1, 2, 3])
    expect(await odd.numbers(2)).to.have.members([1, 11])
    expect(odd.events.find(({ data }) => data.n === 11).publisher).to.equal(hosts[0].peerId.toString())
    await sub.waitUntil(() => sub.lines('stdout').length >= 2)
    expect(sub.lines('stdout')).to.have.members(['{"n":11}', '{"n":12}'])

    // The app's DHT holds its own peers and no others, and answers queries.
    const others = [hosts[1], stranger].map(({ peerId }) => peerId.toString())
    await until(async () => {
      const found = []
      for await (const { id } of hosts[0].peerRouting.getClosestPeers(Uint8Array.of(1))) found.push(id.toString())
      expect(others).to.include.members(found)
      return found.length === others.length
    })
    const chat = hosts[0].services.pubsub
    await until(() => chat.getSubscribers('chat').length === 2)
    const heard = [hosts[1], stranger].map((app) => once(app.services.pubsub, 'message'))
    await chat.publish('chat', Uint8Array.of(42))
    for (const [{ detail }] of await Promise.all(heard)) expect([...detail.data]).to.eql([42])
  })

  it('keeps the stream of a subscriber that reads nothing for a long while', async () => {
    const full = await net.full()
    const limits = { maxSubscriptionBytes: 1024 * 1024 }
    const host = await startApp({ bootstrap: full.addresses(), limits }, { addresses: {} })
    const subscription = await (await host.services.siftcast.domain('d')).subscribe()
    const linksOf = (peer) => peer.status().links.map(({ link }) => link)
    const links = linksOf(full)

    // Three times the 4 MiB at which libp2p resets a stream that is not read.
    const domain = await full.domain('d')
    const numbers = range(768)
    await Promise.all(numbers.map((n) => domain.publish({ n }, { payload: new Uint8Array(16 * 1024) })))
    expect(await collect(subscription).numbers(numbers.length)).to.eql(numbers)
    expect(linksOf(full)).to.eql(links).and.have.length(1)
  })

  it('drains and leaves nothing running when the host stops', async () => {
    const full = await net.full()
    const seen = collect(await (await full.domain('d')).subscribe())
    const run = await promisify(execFile)(process.execPath, [SHORT_RUN, full.addresses()[0]], { timeout: 45_000 })
    expect(run).to.eql({ stdout: 'stopped\n', stderr: '' })
    expect(await seen.numbers(1)).to.eql([7])
  })

  it('starts again with its host', async () => {
    const host = await startApp({})
    const service = host.services.siftcast
    await service.domain('d')
    await host.stop()
    expect((await failureOf(service.domain('d'))).code).to.equal('ERR_STOPPED')
    expect(host.getProtocols().filter((protocol) => protocol.includes('siftcast'))).to.be.empty

    await host.start()
    const domain = await service.domain('d')
    const seen = collect(await domain.subscribe())
    await domain.publish({ n: 1 })
    expect(await seen.numbers(1)).to.eql([1])
  })

  it('names the service that it depends on', async () => {
    const error = await failureOf(createApp({}, { services: { siftcast: siftcast() } }))
    expect(error.message).to.match(/siftcast.*@libp2p\/identify/)
  })
})
