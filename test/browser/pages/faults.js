import { expect } from 'chai'
import { serveHttp } from '../../../packages/node/dist/http/server.js'
import { serve, urlOf } from '../../http/client.js'
import { startCli, stopAllClis } from '../../support/cli.js'
import { ANY_PORT, range, until, useTestnet } from '../../support/testnet.js'
import { countdown, FIRST_COLUMN, publishNumbers } from './watching.js'

export function faults(open) {
  const net = useTestnet()
  afterEach(stopAllClis)

  async function serveAt(address, peer, token) {
    const server = await serveHttp(peer, { address, token })
    net.afterStop(() => server.close())
    return server
  }

  it('reconnects after a restart, catches up from history or else shows a gap, and clears the error', async () => {
    const full = await net.full()
    const domains = [await full.domain({ name: 'kept', history: '1h' }), await full.domain({ name: 'fleeting' })]
    const publish = (from) => Promise.all(domains.map((domain) => publishNumbers(domain, 2, from)))
    const [address, first] = [await net.closedAddress(), await net.light()]
    const server = await serveAt(address, first)
    const tabs = []
    for (const { name } of domains) {
      await first.domain(name)
      tabs.push(await open(`${server.url}/#domain=${name}`))
      await tabs.at(-1).shows('#watch-state', 'live · 0 events')
    }
    const [kept, fleeting] = tabs
    await publish(0)
    for (const tab of tabs) await tab.shows(FIRST_COLUMN, countdown(1, 0))

    await server.close()
    await first.stop()
    for (const tab of tabs) await tab.shows('#state, #watch-state', ['Not reachable', 'reconnecting · 2 events'])
    await kept.shows('#notices .error', /^Reconnecting/)
    await publish(2)
    await serveAt(address, await net.light())
    await fleeting.shows('#watch-state', 'live · 2 events')
    await publish(4)

    await kept.shows(FIRST_COLUMN, countdown(5, 0))
    await kept.shows('#state, #cause, #notices', ['Online', '', ''])
    await fleeting.shows(FIRST_COLUMN, /^5\n4\nGap: the stream was interrupted.*\n1\n0$/)
    await fleeting.shows('#notices > *', /^1 gap. Events may be missing: .*history$/)
  })

  it('tells a frozen peer from one whose neighbours have stopped', async () => {
    const neighbour = await net.full()
    const cli = startCli(['node', '--listen', ANY_PORT, '--bootstrap', neighbour.addresses()[0], '--http', '0'])
    const domain = await neighbour.domain({ name: 'd' })
    const tab = await open(await urlOf(cli))
    await tab.shows('#state', 'Online')
    await tab.fill({ '#domain': 'd' })
    await tab.click('#start')
    await tab.shows('#watch-state', 'live · 0 events')

    cli.child.kill('SIGSTOP')
    await tab.shows('#state, #watch-state', ['Not answering', 'waiting for the peer · 0 events'])
    await tab.shows('#cause', /frozen.*from its last answer/)
    cli.child.kill('SIGCONT')
    await domain.publish({ n: 1 })
    await tab.shows('#state, #watch-state', ['Online', 'live · 1 event'])

    await neighbour.stop()
    await tab.shows('#state', 'Alone')
  })

  it('says so when a light peer has lost the network, and when its token is refused', async () => {
    const full = await net.full()
    const [address, light] = [await net.closedAddress(), await net.light()]
    await light.domain({ name: 'd' })
    const server = await serveAt(address, light, 'first')
    const tab = await open(`http://any:first@${address}/#domain=d`)
    await tab.shows('#state, #watch-state', ['Online', 'live · 0 events'])

    await full.stop()
    await tab.shows('#state, #watch-state', ['Offline', 'waiting for the network · 0 events'])
    await server.close()
    await serveAt(address, light, 'second')
    await tab.shows('#state', 'Token refused')
  })

  it('follows a link once the peer answers, if its first answer failed', async () => {
    const peer = await net.full()
    await peer.domain({ name: 'd' })
    const failing = { ...peer }
    const url = await serve(net, failing)
    failing.status = () => {
      throw new Error('not now')
    }
    const tab = await open(`${url}/#domain=d`)
    await tab.shows('#state', 'Refused')
    failing.status = () => peer.status()
    await tab.shows('#watch-state, #notices', ['live · 0 events', ''])
  })

  it('works in ten tabs, each with its own filter, and lets go of a stream when its tab leaves', async () => {
    const [peer] = await net.grow(2)
    const domain = await peer.domain({ name: 'd' })
    const url = await serve(net, peer)
    const tabs = []
    for (const n of range(10)) tabs.push(await open(`${url}/#domain=d&filter=n=${n}`))
    for (const tab of tabs) await tab.shows('#watch-state', 'live · 0 events')
    await publishNumbers(domain, 10)
    for (const [n, tab] of tabs.entries()) await tab.shows(`#state, ${FIRST_COLUMN}`, ['Online', String(n)])

    await tabs[9].page.goto(`${url}/healthz`)
    await until(() => peer.status().subscriptions.length < 10)
    expect(peer.status().subscriptions.map(({ filter }) => filter)).to.have.members(range(9).map((n) => `n = ${n}`))
  })
}
