import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { describeInChromium } from '../browser/chromium.js'
import { startNode } from '../cli/network/processes.js'
import { answerOf, ask, begin, openStream, urlOf } from '../http/client.js'
import { makeCertificate } from '../support/certificates.js'
import { runCli, stopAllClis } from '../support/cli.js'
import { hasNginx, startNginx } from '../support/nginx.js'
import { portOf, range, until, useTestnet } from '../support/testnet.js'

const NDJSON = { 'content-type': 'application/x-ndjson' }
const describeWithNginx = hasNginx ? describe : describe.skip

describeWithNginx('two peers behind nginx, as examples/service has it', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  async function start(...flags) {
    const tls = makeCertificate(await net.folder())
    const first = await startNode('--http', '0', '--listen', '/ip4/127.0.0.1/tcp/0/ws', ...flags)
    const backup = await startNode('--http', '0', '--bootstrap', first.address, ...flags)
    const http = await Promise.all([first, backup].map(async (node) => new URL(await urlOf(node)).host))
    const ws = `127.0.0.1:${portOf(await first.waitForLine('stdout', /\/ws\//))}`
    return { tls, first, backup, ...(await startNginx(net, { tls, http, ws })) }
  }

  it('stream both ways with no delay, want their token, and take a light peer over wss', async () => {
    const { tls, url, wss } = await start('--http-token', 'secret')
    const events = `${url}/domains/d/events`
    expect((await ask(events, { ca: tls.ca })).status).to.equal(401)
    const client = { ca: tls.ca, auth: ':secret' }
    const stream = await openStream(events, client)
    const { outgoing, response } = begin(events, { ...client, method: 'POST', headers: NDJSON })
    // Together they are over nginx's usual limit for a body.
    for (const n of range(3)) {
      outgoing.write(`{"n":${n},"text":"${'x'.repeat(500_000)}"}\n`)
      await stream.of('message', n + 1)
    }
    outgoing.end()
    expect((await answerOf(await response)).body).to.eql({ published: 3 })

    expect((await runCli(['pub', 'd', 'n=3', '--bootstrap', wss], { env: tls.env })).code).to.equal(0)
    expect((await stream.of('message', 4)).map(({ data }) => data.n)).to.eql(range(4))
  })

  describeInChromium('and an EventSource', (openPage) => {
    it('lose nothing, and repeat nothing, when the peer that serves it is killed', async () => {
      const { url, first, backup } = await start()
      const bootstrap = [backup.address]
      await net.full({ bootstrap })
      const domain = await (await net.light({ bootstrap })).domain(defineSchema({ name: 'd', history: { age: '1h' } }))
      const page = await openPage(`${url}/healthz`, { ignoreHTTPSErrors: true })
      await page.evaluate(`{
        const source = new EventSource('/domains/d/events')
        globalThis.seen = []
        source.onmessage = ({ data }) => seen.push(JSON.parse(data).data.n)
        for (const type of ['subscribed', 'gap']) source.addEventListener(type, () => seen.push(type))
      }`)
      const seen = (last) => until(async () => (await page.evaluate('seen')).includes(last), `the page to see ${last}`)
      await seen('subscribed')
      for (const n of range(5)) await domain.publish({ n })
      await seen(4)

      await first.stop()
      for (const n of range(5, 5)) await domain.publish({ n })
      await seen(9)
      expect(await page.evaluate('seen')).to.eql(['subscribed', ...range(5), 'subscribed', ...range(5, 5)])
    })
  })
})
