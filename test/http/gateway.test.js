import { expect } from 'chai'
import { once } from 'node:events'
import { connect } from 'node:net'
import { HTTP_LIMITS } from '../../packages/node/dist/http/limits.js'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { defineSchema } from '../../index.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'
import { answerOf, ask, begin, openStream, serve } from './client.js'

const NDJSON = { 'content-type': 'application/x-ndjson' }
const numbersOf = (messages) => messages.map(({ data }) => data.n)

describe('the HTTP gateway', () => {
  const net = useTestnet()

  async function gateway(options) {
    const peer = await net.full(options)
    const url = await serve(net, peer)
    return { peer, url, events: `${url}/domains/d/events` }
  }

  it('takes an object, an array or NDJSON, and streams the matching events as they were written', async () => {
    const { peer, events } = await gateway()
    const stream = await openStream(`${events}?filter=${encodeURIComponent('n>1')}`)
    expect(await stream.of('subscribed')).to.eql([{ domain: 'd', filter: 'n > 1', warnings: [] }])
    const posts = [
      [{ body: '{\n "n": 2,\n "big": 12345678901234567890,\n "text": "é\\n\\ndata: x"\n}' }, 1],
      [{ body: '[{"n":1},{"n":3}]', headers: { 'content-type': 'application/json; charset=utf-8' } }, 2],
      [{ body: '{"n":4}\r\n\r\n{"n":0}\n{"n":5}', headers: NDJSON }, 3],
      [{ body: '' }, 0],
    ]
    for (const [post, published] of posts) {
      expect(await ask(events, post)).to.deep.include({ status: 200, body: { published } })
    }
    await (await peer.domain('d')).publish({ n: 6 }, { payload: Uint8Array.of(0, 255) })

    const received = await stream.of('message', 5)
    expect(numbersOf(received)).to.eql([2, 3, 4, 5, 6])
    expect(stream.messages[1].data).to.include('{"n":2,"big":12345678901234567890,"text":"é\\n\\ndata: x"}')
    expect(received[0]).to.have.keys('id', 'publisher', 'time', 'data').and.include({ publisher: peer.id })
    expect(received[4].payload).to.equal('AP8=')
  })

  it('warns a stream of what the first events show, and a publisher of a name with a dot', async () => {
    const { events } = await gateway()
    const streamOf = (filter) => openStream(`${events}?filter=${encodeURIComponent(filter)}`)
    const early = await streamOf("tags = 'bike'")
    const { body } = await ask(events, { body: '{"tags":["bike"],"pos.lat":37}' })
    expect(body.warnings.join()).to.include('"pos.lat", in double quotes')
    expect((await early.of('warning'))[0].message).to.include("did you mean 'bike' IN tags?")
    const [{ warnings }] = await (await streamOf('pos.lat = 37')).of('subscribed')
    expect(warnings.join()).to.include('did you mean "pos.lat"?')
  })

  it('publishes the good rows, and names the line and cause of each bad one', async () => {
    const { peer, events } = await gateway()
    const domain = await peer.domain(defineSchema({ name: 'd', attributes: { n: { type: 'integer', max: 9 } } }))
    const seen = collect(await domain.subscribe())
    const tooLarge = JSON.stringify({ text: 'x'.repeat(1024 * 1024) })
    const lines = ['{"n":1}', '{"n":10}', '{"n":', tooLarge, '{"text":"\xe9"}', '{"n":2}', ...Array(200).fill('7')]
    const { status, body } = await ask(events, { body: Buffer.from(lines.join('\n'), 'latin1'), headers: NDJSON })

    expect(status).to.equal(422)
    expect(body).to.include({ published: 2, refused: 204 })
    expect(body.error.code).to.equal('ERR_EVENT')
    expect(body.rows).to.have.length(HTTP_LIMITS.reportedRows)
    for (const [at, cause] of [/"n".*9/, /not valid JSON/, /1 MiB/, /not UTF-8/].entries()) {
      expect(body.rows[at].line).to.equal(at + 2)
      expect(body.rows[at].message).to.match(cause)
    }
    expect(await seen.numbers(2)).to.eql([1, 2])
  })

  it('answers each mistake with a status, a code and a remedy', async () => {
    const { peer, url, events } = await gateway()
    const owned = `${url}/domains/d@${(await net.key('identity')).id}/events`
    const mistakes = [
      [`${events}?filter=n+%3E`, {}, 400, 'ERR_FILTER', /filter/],
      [`${events}?filtre=a`, {}, 400, 'ERR_USAGE', /did you mean filter/],
      [`${events}?filter=a&filter=b`, {}, 400, 'ERR_USAGE', /once/],
      [`${events}?since=soon`, {}, 400, 'ERR_USAGE', /10m/],
      [`${events}?latest=maybe`, {}, 400, 'ERR_USAGE', /true or false/],
      [`${events}?since=all`, {}, 409, 'ERR_NO_HISTORY', /history/],
      [`${events}?filter=${'a'.repeat(70_000)}`, {}, 400, 'ERR_FILTER', /64 KiB/],
      [`${events}?filter=${'a'.repeat(220_000)}`, {}, 431, 'ERR_LIMIT', /shorten/],
      [`${url}/domains/%ff/events`, {}, 400, 'ERR_USAGE', /%25/],
      [`${url}/domains/a@b/events`, {}, 400, 'ERR_SCHEMA', /peer id/],
      [`${url}/events`, {}, 404, 'ERR_NOT_FOUND', /\/domains\/NAME\/events/],
      [`${url}/dashboard/..%2fserver.js`, {}, 404, 'ERR_NOT_FOUND', /routes/],
      [events, { method: 'PUT', body: '{}' }, 405, 'ERR_METHOD', /GET or POST/],
      [events, { body: 'a\n1', headers: { 'content-type': 'text/csv' } }, 415, 'ERR_MEDIA_TYPE', /ndjson/],
      [events, { body: '{}', headers: { 'content-encoding': 'gzip' } }, 415, 'ERR_MEDIA_TYPE', /without/],
      [owned, { body: '{}' }, 403, 'ERR_REFUSED', /publish/],
    ]
    for (const [target, options, status, code, remedy] of mistakes) {
      const answer = await ask(target, options)
      expect([answer.status, answer.body.error.code], target.slice(0, 80)).to.eql([status, code])
      expect(answer.body.error.message).to.match(remedy)
    }
    expect((await ask(`${events}?filter=n+%3E+AND`)).body.error.caret).to.equal('n > AND\n    ^')
    expect(peer.status().subscriptions).to.be.empty
  })

  it('replays history, in a domain whose name needs encoding', async () => {
    const { peer, url } = await gateway()
    const name = 'plant/é 1?'
    const attributes = { id: { type: 'string' } }
    await peer.domain(defineSchema({ name, attributes, history: { age: '1h', latestBy: ['id'] } }))
    const events = `${url}/domains/${encodeURIComponent(name)}/events`
    await ask(events, { body: '[{"id":"a","n":1},{"id":"a","n":2}]' })
    const [all, latest] = await Promise.all([openStream(`${events}?since=all`), openStream(`${events}?latest`)])
    await ask(events, { body: '{"id":"b","n":3}' })
    expect(numbersOf(await all.of('message', 3))).to.eql([1, 2, 3])
    expect(numbersOf(await latest.of('message', 2))).to.eql([2, 3])
  })

  it('publishes the lines of an open request as they arrive', async () => {
    const { events } = await gateway()
    const stream = await openStream(events)
    const { outgoing, response } = begin(events, { method: 'POST', headers: NDJSON })
    for (const n of range(3)) {
      outgoing.write(`{"n":${n}}\n`)
      await stream.of('message', n + 1)
    }
    outgoing.end()
    expect((await answerOf(await response)).body).to.eql({ published: 3 })
  })

  it('slows a fast publisher, and lets a stalled reader fall behind and catch up', async () => {
    const limits = { maxQueuedBytes: 12 * 1024 * 1024, maxSubscriptionBytes: 256 * 1024 }
    const { peer, events } = await gateway({ limits })
    const stream = await openStream(events)
    stream.incoming.pause()
    const numbers = range(1500)
    const body = numbers.map((n) => JSON.stringify({ n, text: 'x'.repeat(16_000) })).join('\n')
    expect((await ask(events, { body, headers: NDJSON })).body).to.eql({ published: numbers.length })
    expect(peer.status().counters.delivered).to.be.below(numbers.length)

    stream.incoming.resume()
    expect(numbersOf(await stream.of('message', numbers.length))).to.eql(numbers)
  })

  it('stops reading a body while the network acknowledges nothing', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const light = await net.light({ bootstrap: full.addresses() })
    const events = `${await serve(net, light)}/domains/d/events`
    await ask(events, { body: '{}' })
    cut()
    // More than the 16 MiB that an offline peer would queue before it refused.
    const line = `${JSON.stringify({ text: 'x'.repeat(100_000) })}\n`
    const answer = ask(events, { body: line.repeat(200), headers: NDJSON })
    await until(() => light.status().queuedBytes >= 8 * 1024 * 1024)
    heal()
    expect((await answer).body).to.eql({ published: 200 })
  })

  it('tells a client that reconnects to a domain with no history of its gap', async () => {
    const { events } = await gateway()
    const first = await openStream(events)
    const second = await openStream(events, { headers: { 'last-event-id': first.messages[0].id } })
    expect((await second.of('gap'))[0].reason).to.match(/interrupted/)
    expect(first.messages.map(({ event }) => event)).to.eql(['subscribed'])
  })

  it('bounds its streams, and frees the subscription of a client that has gone', async () => {
    const { peer, events } = await gateway()
    const streams = await Promise.all(range(HTTP_LIMITS.streams).map(() => openStream(events)))
    const refusal = await ask(events)
    expect([refusal.status, refusal.body.error.code]).to.eql([429, 'ERR_LIMIT'])
    for (const { incoming } of streams) incoming.destroy()
    await until(() => peer.status().subscriptions.length === 0)
    await openStream(events)
  })

  it('frees the streams that a client had pipelined behind another', async () => {
    const { peer, url } = await gateway()
    const socket = connect(new URL(url).port, '127.0.0.1').resume()
    socket.write('GET /domains/d/events HTTP/1.1\r\nHost: localhost\r\n\r\n'.repeat(3))
    await until(() => peer.status().subscriptions.length === 3)
    socket.destroy()
    await until(() => peer.status().subscriptions.length === 0)
    expect((await ask(`${url}/metrics`)).body).to.include('siftcast_http_streams 0\n')
  })

  it('bounds the text of events that never end, and carries on', async () => {
    const { events } = await gateway()
    const posts = range(9).map(() => begin(events, { method: 'POST', headers: NDJSON }))
    for (const { outgoing } of posts) outgoing.write(Buffer.alloc(8 * 1024 * 1024, ' '))
    const refusal = await answerOf(await Promise.any(posts.map(({ response }) => response)))
    expect([refusal.status, refusal.body.error.code]).to.eql([429, 'ERR_LIMIT'])
    expect((await ask(events, { body: '{}' })).body).to.eql({ published: 1 })
    for (const { outgoing } of posts) outgoing.destroy()
  })

  it('answers a POST whose row is over eventBytes and does not end, with what came before it', async () => {
    const { events } = await gateway()
    const answers = [NDJSON, {}].map(async (headers) => {
      const { outgoing, response } = begin(events, { method: 'POST', headers })
      outgoing.write(`{"n":1}\n{"text":"${'x'.repeat(1024 * 1024)}`)
      const { status, body } = await answerOf(await response)
      outgoing.destroy()
      return [status, body.published, /^line 2: .*\(eventBytes\)/.test(body.error.message)]
    })

    expect(await Promise.all(answers)).to.eql(Array(2).fill([422, 1, true]))
  })

  it('tells its streams and open requests when it closes', async () => {
    const server = await serveHttp(await net.full(), { address: '0' })
    const events = `${server.url}/domains/d/events`
    const stream = await openStream(events)
    const { outgoing, response } = begin(events, { method: 'POST', headers: NDJSON })
    outgoing.write('{"n":1}\n')
    await stream.of('message')

    const [answer] = await Promise.all([response.then(answerOf), once(stream.incoming, 'end'), server.close()])
    expect((await stream.of('failure'))[0].code).to.equal('ERR_STOPPED')
    expect([answer.status, answer.body.error.code, answer.body.published]).to.eql([503, 'ERR_STOPPED', 1])
  })
})
