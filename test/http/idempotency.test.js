import { expect } from 'chai'
import { IdempotencyKeys } from '../../packages/node/dist/http/gateway/idempotency.js'
import { HTTP_LIMITS } from '../../packages/node/dist/http/limits.js'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { answerOf, ask, begin, serve } from './client.js'

const under = (key) => ({ 'content-type': 'application/x-ndjson', 'idempotency-key': key })
const rows = (...numbers) => numbers.map((n) => `{"n":${n}}\n`).join('')

describe('an Idempotency-Key', () => {
  const net = useTestnet()

  async function gateway(peer) {
    const seen = collect(await (await peer.domain('d')).subscribe())
    const events = `${await serve(net, peer)}/domains/d/events`
    const post = async (key, body, url = events) => {
      const answer = await ask(url, { body, headers: under(key) })
      return [answer.status, answer.body]
    }
    /** All that was published, as one more event follows it. */
    async function published() {
      await ask(events, { body: rows(-1) })
      await until(() => seen.events.at(-1)?.data.n === -1)
      return (await seen.numbers(1)).slice(0, -1)
    }
    return { events, seen, post, published }
  }

  it('publishes a body once, and gives the same answer to each request, at once or later', async () => {
    const { events, post, published } = await gateway(await net.full())
    const answers = [...(await Promise.all(range(5).map(() => post('a', rows(1, 2))))), await post('a', rows(1, 2))]
    expect(answers).to.eql(Array(6).fill([200, { published: 2 }]))
    const mixed = await post('b', `${rows(3)}7\n`)
    expect(mixed[1]).to.include({ published: 1, refused: 1 })
    expect(await post('b', `${rows(3)}7\n`)).to.eql(mixed)
    expect(await post('a', rows(9), events.replace('/d/', '/other/'))).to.eql([200, { published: 1 }])
    expect(await published()).to.eql([1, 2, 3])
  })

  it('is refused with another body, or if it is empty or long', async () => {
    const { post, published } = await gateway(await net.full())
    await post('a', rows(1, 2))
    for (const body of [rows(1, 3), rows(1), rows(1, 2, 3), '']) {
      const [status, answer] = await post('a', body)
      expect([status, Object.keys(answer), answer.error.code]).to.eql([422, ['error'], 'ERR_IDEMPOTENCY_KEY'])
    }
    for (const key of ['', 'k'.repeat(256)]) expect((await post(key, rows(4)))[1].error.message).to.include('1 to 255')
    expect(await post('a', rows(1, 2))).to.eql([200, { published: 2 }])
    expect(await published()).to.eql([1, 2])
  })

  it('goes on where a broken upload stopped', async () => {
    const { events, seen, post, published } = await gateway(await net.full())
    const { outgoing, response } = begin(events, { method: 'POST', headers: under('a') })
    outgoing.write(`${rows(1, 2)}{"n":`)
    await seen.numbers(2)
    outgoing.destroy()
    await failureOf(response)
    expect(await post('a', rows(1, 2, 3, 4))).to.eql([200, { published: 4 }])
    expect(await published()).to.eql([1, 2, 3, 4])
  })

  it('sends again only what the network did not take', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const { seen, published } = await gateway(full)
    const light = await net.light({ bootstrap: full.addresses(), limits: { maxOfflineBytes: 1 } })
    const domain = await light.domain('d')
    const events = `${await serve(net, light)}/domains/d/events`
    const { outgoing, response } = begin(events, { method: 'POST', headers: under('a') })
    outgoing.write(rows(1))
    await seen.numbers(1)
    await until(() => light.status().queuedBytes === 0)
    cut()
    await until(() => !light.status().online)
    const filling = domain.publish({ n: 0 })
    outgoing.write(rows(2, 3))
    const { status, body } = await answerOf(await response)
    expect([status, body.error.code, body.published]).to.eql([503, 'ERR_QUEUE_FULL', 1])
    heal()
    await filling
    expect((await ask(events, { body: rows(1, 2, 3, 4), headers: under('a') })).body).to.eql({ published: 4 })
    await seen.numbers(5)
    expect(await published()).to.eql([1, 0, 2, 3, 4])
  })

  it('holds for ten minutes, and at the limit new keys are refused rather than old ones forgotten', async () => {
    let nowMs = 0
    const keys = new IdempotencyKeys(() => nowMs)
    const { signal } = new AbortController()
    async function isKnown(key, badRows = 0) {
      let wasKnown
      await keys.use({ scope: 'd', key, signal }, async (progress) => {
        wasKnown = progress.taken > 0
        progress.taken = 1
        progress.account.rows.length ||= badRows
      })
      return wasKnown
    }
    for (const at of range(HTTP_LIMITS.idempotencyKeys / 100)) await isKnown(`key ${at}`, 99)
    nowMs = 10 * 60_000 - 1
    expect((await failureOf(isKnown('new'))).code).to.equal('ERR_LIMIT')
    expect(await isKnown('key 0')).to.be.true
    nowMs++
    expect([await isKnown('key 1'), await isKnown('new')]).to.eql([false, false])
  })
})
