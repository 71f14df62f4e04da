import { expect } from 'chai'
import { range, until, useTestnet } from '../support/testnet.js'
import { ask, serve } from './client.js'

describe("the dashboard's spools", () => {
  const net = useTestnet()
  const post = (url) => ask(url, { method: 'POST' })

  it('hold back a stream that is not collected, and lose nothing of it', async () => {
    const peer = await net.full()
    const domain = await peer.domain({ name: 'd', history: '1h' })
    const url = `${await serve(net, peer)}/dashboard`
    const { id } = (await post(`${url}/domains/d/events?since=all`)).body
    await Promise.all(range(200).map((n) => domain.publish({ n, text: 'é'.repeat(20_000) })))

    const texts = []
    await until(async () => {
      texts.push((await post(`${url}/spools/${id}`)).body.text)
      return /"n":199,.*\n(id: .*\n)?\n/.test(texts.slice(-2).join(''))
    })
    const numbers = [...texts.join('').matchAll(/"n":(\d+),"text":"é{20000}"/g)].map(([, n]) => Number(n))
    expect(numbers).to.eql(range(200))
    expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).to.be.below(3 * 1024 * 1024)
  })

  it("count among the gateway's streams until they are closed", async () => {
    const peer = await net.full()
    const url = await serve(net, peer)
    const ids = []
    for (const n of range(128)) ids.push((await post(`${url}/dashboard/domains/d/events?filter=n=${n}`)).body.id)
    expect((await post(`${url}/dashboard/domains/d/events`)).status).to.equal(429)
    expect((await ask(`${url}/domains/d/events`)).status).to.equal(429)
    await until(() => peer.status().subscriptions.length === 128)

    await ask(`${url}/dashboard/spools/${ids[0]}`, { method: 'DELETE' })
    await until(() => peer.status().subscriptions.length === 127)
    expect((await post(`${url}/dashboard/spools/${ids[0]}`)).status).to.equal(404)
    expect((await post(`${url}/dashboard/domains/d/events`)).status).to.equal(200)
  })

  it('expire once their page stops coming, and last while it comes', async () => {
    const peer = await net.full()
    const url = `${await serve(net, peer)}/dashboard`
    const open = async (filter) => (await post(`${url}/domains/d/events?filter=${filter}`)).body.id
    // The older would expire first if collecting did not renew it.
    const [kept, abandoned] = [await open('n=1'), await open('n=2')]
    const filters = () => peer.status().subscriptions.map(({ filter }) => filter)
    await until(() => filters().length === 2)

    const collectKept = async () => expect((await post(`${url}/spools/${kept}`)).status).to.equal(200)
    await until(() => collectKept().then(() => filters().length < 2), 'a spool to expire', { pollMs: 250 })
    expect(filters()).to.eql(['n = 1'])
    expect((await post(`${url}/spools/${abandoned}`)).status).to.equal(404)
  })

  it('need the token, their own origin and their own host', async () => {
    const url = await serve(net, await net.full(), { token: 'secret' })
    const headers = { authorization: 'Bearer secret', origin: 'http://other.example' }
    const misdirected = { method: 'POST', headers: { authorization: 'Bearer secret', host: 'other.example' } }
    for (const route of ['domains/d/events', 'spools/any']) {
      expect((await post(`${url}/dashboard/${route}`)).status).to.equal(401)
      expect((await ask(`${url}/dashboard/${route}`, { method: 'POST', headers })).status).to.equal(403)
      expect((await ask(`${url}/dashboard/${route}`, misdirected)).body.error.code).to.equal('ERR_HOST')
    }
  })
})
