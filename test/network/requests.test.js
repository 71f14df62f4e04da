import { expect } from 'chai'
import { defineSchema } from 'siftcast'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'

const codeOf = async (call) => (await failureOf(call)).code

describe('requests on real peers', () => {
  const net = useTestnet()

  async function start(name = 'prices', options = undefined) {
    const [first] = await net.grow(2)
    const light = await net.light()
    return { first, light, front: await light.domain(name, options), back: await first.domain(name, options) }
  }

  it('spreads over the servers that match, and is signed both ways, and neither stored nor delivered', async () => {
    const { first, light, front, back } = await start(
      defineSchema({ name: 'prices', attributes: { currency: 'string' }, history: { age: '1h' } }),
    )
    const heard = collect(await back.subscribe())
    for (const [by, currency] of ['EUR', 'EUR', 'USD'].entries())
      await back.serve(`currency = '${currency}'`, ({ publisher, data }) => ({ by, to: publisher, n: data.n }))
    const replies = await Promise.all(range(20).map((n) => front.request({ currency: 'EUR', n })))
    await front.publish({ n: 'published' })

    expect(replies.map(({ data, publisher }) => [data.n, data.to, publisher])).to.eql(
      range(20).map((n) => [n, light.id, first.id]),
    )
    expect(new Set(replies.map(({ data }) => data.by))).to.eql(new Set([0, 1]))
    expect([await heard.numbers(1), (await back.info()).events]).to.eql([['published'], 1])
    expect(await codeOf(front.request({ currency: 5 }))).to.equal('ERR_EVENT')
  })

  it('tells no responder, a handler that throws and a late reply apart', async () => {
    const { front, back } = await start()
    const signals = []
    await back.serve('throws = true', () => Promise.reject(new Error('no rates\u001b today')))
    await back.serve('hangs = true', (_, { signal }) => new Promise(() => signals.push(signal)))

    expect(await codeOf(front.request({}, { timeoutMs: 3_600_000 }))).to.equal('ERR_NO_RESPONDER')
    expect(await failureOf(front.request({ throws: true })))
      .to.include({ code: 'ERR_REMOTE' })
      .with.property('message')
      .that.matches(/no rates[ -~]* today/)
    expect(await codeOf(front.request({ hangs: true }, { timeoutMs: 500 }))).to.equal('ERR_TIMEOUT')
    await until(() => signals.every(({ aborted }) => aborted))
  })

  it('outlives a handler that throws what cannot be put into words', async () => {
    const { front, back } = await start()
    await back.serve('', ({ data }) => Promise.reject(data))

    expect(await codeOf(front.request({ toString: 1 }, { timeoutMs: 5000 }))).to.equal('ERR_REMOTE')
  })

  it('answers what it has in hand before it closes, and takes no more', async () => {
    const { front, back } = await start()
    const answers = []
    const server = await back.serve('', () => new Promise((resolve) => answers.push(resolve)))
    const pending = front.request({})
    await until(() => answers.length === 1)
    const closing = server.close()
    expect(await codeOf(front.request({}))).to.equal('ERR_NO_RESPONDER')
    answers[0]({ rate: 1.08 })

    expect([(await pending).data, await closing]).to.eql([{ rate: 1.08 }, undefined])
  })

  it('encrypts the payloads of both', async () => {
    const { light, front, back } = await start('prices', { payloadKey: (await net.key('payload')).path })
    await back.serve('', ({ payload }, reply) => void (reply.payload = payload?.toReversed() ?? Uint8Array.of(9)))
    const keyless = await light.domain('prices')

    expect((await front.request({}, { payload: Uint8Array.of(1, 2) })).payload).to.eql(Uint8Array.of(2, 1))
    expect((await keyless.request({})).payload).to.have.length(41)
    expect((await failureOf(keyless.request({}, { payload: Uint8Array.of(1) }))).message).to.include(
      'payload key does not open',
    )
  })

  it('lets only the owner and its publishers ask or serve', async () => {
    const [owner, listed] = [await net.full(), await net.light()]
    const name = `prices@${owner.id}`
    await (await owner.domain(defineSchema({ name, publishers: [listed.id] }))).serve('', () => ({ rate: 1 }))
    const strange = await (await net.light()).domain(name)

    expect((await (await listed.domain(name)).request({})).data).to.eql({ rate: 1 })
    expect(await Promise.all([strange.request({}), strange.serve('', () => ({}))].map(codeOf))).to.eql([
      'ERR_REFUSED',
      'ERR_REFUSED',
    ])
  })
})
