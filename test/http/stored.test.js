import { expect } from 'chai'
import { text } from 'node:stream/consumers'
import { defineSchema } from '../../index.js'
import { HTTP_LIMITS } from '../../packages/node/dist/http/limits.js'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { failureOf, range, until, useTestnet } from '../support/testnet.js'
import { ask, begin, openStream, serve } from './client.js'

const NDJSON = { 'content-type': 'application/x-ndjson' }
const keyed = (name) => defineSchema({ name, history: { age: '1h', latestBy: ['id'] } })
const linesOf = (body) =>
  body
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

describe('stored events over HTTP', () => {
  const net = useTestnet()

  async function gateway(options) {
    const peer = await net.full(options)
    return { peer, domain: await peer.domain(keyed('d')), url: `${await serve(net, peer)}/domains` }
  }

  it('are fetched with the options of fetch, as NDJSON', async () => {
    const { domain, url } = await gateway()
    for (const n of range(6)) await domain.publish({ id: n % 2, n })
    const fetch = async (query) => linesOf((await ask(`${url}/d/history?${new URLSearchParams(query)}`)).body)
    const numbers = async (query) => (await fetch(query)).map(({ data }) => data.n)

    const all = await fetch({})
    expect(all[0]).to.have.keys('id', 'publisher', 'time', 'cursor', 'data', 'payload')
    expect(all.map(({ data }) => data.n)).to.eql(range(6))
    expect(await numbers({ filter: 'id = 1', last: 2 })).to.eql([3, 5])
    expect(await numbers({ last: 2, before: all[4].cursor })).to.eql([2, 3])
    expect(await numbers({ after: all[3].cursor, since: '1h' })).to.eql([4, 5])
    expect(await numbers({ latest: true })).to.eql([4, 5])
    const none = await ask(`${url}/d/history?until=2001-01-01`)
    expect([none.status, none.headers['content-type'], none.body]).to.eql([200, 'application/x-ndjson', ''])
  })

  it('go from one domain to another with meta=true, digits and payloads included', async () => {
    const { peer, domain, url } = await gateway()
    await peer.domain(keyed('copy'))
    await domain.publish('{"id":12345678901234567890}', { payload: Uint8Array.of(0, 255) })
    await domain.publish({ id: 2 }, { payload: new Uint8Array() })
    await domain.publish({ id: 3 })
    const body = `${(await ask(`${url}/d/history`)).body}{"id":4}\n{"data":{"id":5},"payload":"?"}\n`
    const answer = (await ask(`${url}/copy/events?meta=true`, { body, headers: NDJSON })).body
    expect(answer).to.include({ published: 3, refused: 2 })
    expect(answer.rows[0].message).to.include('no object named "data"; meta=true takes')
    expect(answer.rows[1].message).to.include('base64')
    expect((await ask(`${url}/copy/history`)).body.match(/"data".*/g)).to.eql([
      '"data":{"id":12345678901234567890},"payload":"AP8="}',
      '"data":{"id":2},"payload":""}',
      '"data":{"id":3},"payload":null}',
    ])
  })

  it('are viewed: the values first, and then each change', async () => {
    const { peer, domain, url } = await gateway()
    await Promise.all([domain.publish({ id: 'a', speed: 90 }), domain.publish({ id: 'b', speed: 10 })])
    const view = await openStream(`${url}/d/view?filter=speed+%3E+80`)
    expect(await view.of('subscribed')).to.eql([{ domain: 'd', filter: 'speed > 80', warnings: [], values: 1 }])
    const writes = [
      () => domain.publish({ id: 'b', speed: 81 }),
      () => domain.publish({ id: 'b', speed: 82 }),
      () => domain.publish({ id: 'a', speed: 0 }),
      () => domain.remove({ id: 'b' }),
    ]
    for (const [at, write] of writes.entries()) await write().then(() => view.of('message', at + 2))
    const changes = await view.of('message')
    expect(changes[0]).to.have.keys('type', 'id', 'publisher', 'time', 'data')
    const told = changes.map(({ type, data }) => `${type} ${data.id} ${data.speed}`)
    expect(told).to.eql(['enter a 90', 'enter b 81', 'update b 82', 'leave a 90', 'leave b 82'])
    view.incoming.destroy()
    await until(() => peer.status().subscriptions.length === 0)
  })

  it('have one maxViewBytes for all views together', async () => {
    const { peer, domain, url } = await gateway({ limits: { maxViewBytes: 500_000 } })
    await domain.publish({ id: 'a', text: 'x'.repeat(100_000) })
    const [first] = [await openStream(`${url}/d/view`), await openStream(`${url}/d/view`)]
    const { status, body } = await ask(`${url}/d/view`)
    expect([status, body.error.code]).to.eql([429, 'ERR_VIEW_FULL'])
    expect(body.error.message).to.include("the gateway's 2 others").and.include('maxViewBytes')
    first.incoming.destroy()
    await until(() => peer.status().subscriptions.length === 1)
    await openStream(`${url}/d/view`)
  })

  it('give each mistake a status, a code and a remedy', async () => {
    const { url } = await gateway()
    const mistakes = [
      ['d/history?last=0', {}, 400, 'ERR_USAGE', /whole number above 0/],
      ['d/history?lats=5', {}, 400, 'ERR_USAGE', /did you mean last/],
      ['d/history?before=abc', {}, 400, 'ERR_USAGE', /not a cursor of d/],
      ['d/history?latest&last=1', {}, 400, 'ERR_USAGE', /cannot be combined/],
      ['d/history', { body: '{}' }, 405, 'ERR_METHOD', /use GET/],
      ['d/view?since=all', {}, 400, 'ERR_USAGE', /takes filter/],
      ['d/events?meta=yes', { body: '{}' }, 400, 'ERR_USAGE', /true or false/],
      ['plain/history', {}, 409, 'ERR_NO_HISTORY', /no schema/],
      ['plain/view', {}, 409, 'ERR_NO_HISTORY', /no schema/],
    ]
    for (const [route, options, status, code, remedy] of mistakes) {
      const answer = await ask(`${url}/${route}`, options)
      expect([answer.status, answer.body.error.code], route).to.eql([status, code])
      expect(answer.body.error.message).to.match(remedy)
    }
  })

  it('are fetched by a bounded number of clients, and an answer that is cut short does not look whole', async () => {
    const peer = await net.full()
    const domain = await peer.domain(defineSchema({ name: 'd', history: { age: '1h' } }))
    await Promise.all(range(160).map((n) => domain.publish({ n, text: 'x'.repeat(100_000) })))
    const server = await serveHttp(peer, { address: '0' })
    const requests = range(HTTP_LIMITS.fetches).map(() => begin(`${server.url}/domains/d/history`))
    for (const { outgoing } of requests) outgoing.end()
    const [stalled, ...others] = await Promise.all(requests.map(({ response }) => response))
    const refusal = await ask(`${server.url}/domains/d/history`)
    expect([refusal.status, refusal.body.error.code]).to.eql([429, 'ERR_LIMIT'])

    for (const other of others) other.on('error', () => undefined).destroy()
    const closed = server.close()
    let body = ''
    expect((await failureOf(text(stalled.on('data', (chunk) => (body += chunk))))).code).to.equal('ECONNRESET')
    expect(linesOf(body).at(-1).error.code).to.equal('ERR_STOPPED')
    await closed
  })
})
