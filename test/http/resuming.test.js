import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { bookmarkIn, idOf } from '../../packages/node/dist/http/gateway/event-ids.js'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { Position } from '../../packages/multicast/dist/format/generated/siftcast.js'
import { range, until, useTestnet } from '../support/testnet.js'
import { ask, begin, openStream, readMessages, serve } from './client.js'

const KEPT = defineSchema({ name: 'd', history: { age: '1h' } })
const EVENT_SOURCE = { accept: 'text/event-stream' }
const numbersOf = (messages) => messages.map(({ data }) => data.n)
const from = (id) => ({ headers: { 'last-event-id': id } })
const typesOf = ({ messages }) => messages.map(({ event }) => event)

describe('a stream that reconnects', () => {
  const net = useTestnet()
  const eventsOf = async (peer) => `${await serve(net, peer)}/domains/d/events`

  it('goes on at another peer from any of its ids, with just what came after that', async () => {
    const peers = await net.grow(3)
    const domains = await Promise.all(peers.map((peer) => peer.domain(KEPT)))
    const [here, there] = await Promise.all(peers.slice(0, 2).map(eventsOf))
    const publish = (numbers) => Promise.all(numbers.map((n) => domains[n % 3].publish({ n })))
    await publish([-3])
    const first = await openStream(`${here}?filter=n+!%3D+5`)
    for (const start of [0, 10, 20]) await publish(range(10, start))
    await first.of('message', 29)
    first.incoming.destroy()
    await publish(range(10, 30))

    const marked = first.messages.flatMap(({ id }, at) => (id === undefined ? [] : at))
    expect(marked).to.include.members([0, 29])
    for (const at of marked) {
      const had = first.messages.slice(1, at + 1).map(({ data }) => JSON.parse(data).data.n)
      const owed = range(40).filter((n) => n !== 5 && !had.includes(n))
      const second = await openStream(`${there}?filter=n+!%3D+5`, from(first.messages[at].id))
      await second.of('message', owed.length)
      await until(() => peers[1].status().subscriptions.every(({ lag, queuedBytes }) => lag + queuedBytes === 0))
      expect(numbersOf(await second.of('message'))).to.have.members(owed)
      expect(typesOf(second)).not.to.include('gap')
      second.incoming.destroy()
    }
  })

  it('does not replay `since` or `latest` again, and goes on with a replay that was cut short', async () => {
    const peer = await net.full()
    const domain = await peer.domain(defineSchema({ name: 'd', history: { age: '1h', latestBy: ['n'] } }))
    const events = await eventsOf(peer)
    for (const n of range(3)) await domain.publish({ n })
    for (const [round, query] of ['since=all', 'latest'].entries()) {
      const stored = range(3 + round)
      const first = await openStream(`${events}?${query}`)
      await first.of('message', stored.length)
      const [atStart, atEnd] = [first.messages[0].id, first.lastId()]
      await domain.publish({ n: stored.length })
      const resumed = await openStream(`${events}?${query}`, from(atEnd))
      expect(numbersOf(await resumed.of('message'))).to.eql([stored.length])
      const again = await openStream(`${events}?${query}`, from(atStart))
      expect(numbersOf(await again.of('message', stored.length + 1))).to.eql(range(stored.length + 1))
    }
  })

  it('has a gap, and goes on live, if its id cannot be read', async () => {
    const peer = await net.full()
    const domain = await peer.domain(KEPT)
    await peer.domain(defineSchema({ name: 'other', history: { age: '1h' } }))
    const events = await eventsOf(peer)
    await domain.publish({ n: -1 })
    const good = (await openStream(events)).lastId()
    const ofOther = (await openStream(events.replace('/d/', '/other/'))).lastId()
    const badFloor = Position.encode({ startedAtMs: 1, cells: [{ number: 0, cursors: [], floor: 'x' }], seen: [] })
    const ids = [String(Date.now()), 'é', good.slice(0, -1), good.replace('1.', '1.AA'), ofOther, idOf('d', badFloor)]
    const streams = await Promise.all(ids.map((id) => openStream(events, from(id))))
    await domain.publish({ n: 0 })
    for (const stream of streams) {
      expect(numbersOf(await stream.of('message'))).to.eql([0])
      expect(typesOf(stream)).to.eql(['subscribed', 'gap', 'message'])
      expect(stream.messages[0].id, 'an id before the gap would hide it from the next connection').to.be.undefined
      expect(stream.messages[1].data).to.include('Last-Event-ID')
    }
  })
})

describe('the id of a domain with all the shards that it can have', () => {
  it('is read back', () => {
    const cursors = range(4).map((at) => ({ epoch: `${at + 1}`.padStart(24, '0'), length: 1e6, open: false }))
    const cells = range(8 * 33).map((number) => ({ number, cursors }))
    const bookmark = Position.encode({ startedAtMs: 1, cells, seen: [] })
    expect(bookmarkIn('d', idOf('d', bookmark))).to.eql(Buffer.from(bookmark))
  })
})

describe('a request that accepts text/event-stream', () => {
  const net = useTestnet()
  const streamsAt = async (url) => /^siftcast_http_streams (\d+)/m.exec((await ask(`${url}/metrics`)).body)[1]

  it('waits while the peer is joining, and while it is offline for longer than a call may take', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    cut()
    const light = await net.launch({ bootstrap: full.addresses(), limits: { acknowledgeTimeoutMs: 500 } })
    const url = await serve(net, light)
    expect((await ask(`${url}/domains/d/events`)).status, 'any other request').to.equal(503)
    const joining = openStream(`${url}/domains/d/events`, { headers: EVENT_SOURCE })
    await until(async () => (await streamsAt(url)) === '1')
    heal()
    await joining

    cut()
    await until(() => !light.status().online)
    const offline = openStream(`${url}/domains/d/events?filter=n+%3D+1`, { headers: EVENT_SOURCE })
    await until(async () => (await streamsAt(url)) === '2')
    expect((await ask(`${url}/domains/d/events?filter=n+%3D+2`)).status, 'any other request').to.equal(504)
    heal()
    const streams = await Promise.all([joining, offline])
    await (await full.domain('d')).publish({ n: 1 })
    for (const stream of streams) expect(numbersOf(await stream.of('message'))).to.eql([1])
  })

  it('is refused at once for a mistake, and told of a stop in a way that makes it reconnect', async () => {
    const server = await serveHttp(await net.launch({ bootstrap: [await net.closedAddress()] }), { address: '0' })
    expect((await ask(`${server.url}/domains/d/events?filter=%3E`, { headers: EVENT_SOURCE })).status).to.equal(400)
    const { outgoing, response } = begin(`${server.url}/domains/d/view`, { headers: EVENT_SOURCE })
    outgoing.end()
    await until(async () => (await streamsAt(server.url)) === '1')
    await server.close()
    expect((await response).statusCode).to.equal(200)
    expect((await readMessages(await response).of('failure'))[0].code).to.equal('ERR_STOPPED')
  })
})
