import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { begin, openStream, readMessages, serve } from '../http/client.js'
import { range, useTestnet } from '../support/testnet.js'

describe('streams with nothing to send', () => {
  const net = useTestnet()

  // One test, since each half waits for the same 15 s.
  it('begin their answer for a proxy while the peer joins, and move their id past events that do not match', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const domain = await full.domain(defineSchema({ name: 'd', history: { age: '1h' } }))
    const events = `${await serve(net, full)}/domains/d/events`
    const quiet = await openStream(`${events}?filter=n+%3C+0`)
    for (const n of range(3)) await domain.publish({ n })

    cut()
    const joining = await serve(net, await net.launch({ bootstrap: full.addresses() }))
    const { outgoing, response } = begin(`${joining}/domains/d/events`, { headers: { accept: 'text/event-stream' } })
    outgoing.end()
    expect((await response).statusCode).to.equal(200)
    const waiting = readMessages(await response)
    heal()
    await Promise.all([waiting.of('subscribed'), quiet.of('position')])

    const resumed = await openStream(events, { headers: { 'last-event-id': quiet.lastId() } })
    await domain.publish({ n: 3 })
    for (const stream of [waiting, resumed]) expect((await stream.of('message'))[0].data).to.eql({ n: 3 })
  })
})
