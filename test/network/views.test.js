import { expect } from 'chai'
import { defineSchema, FilterError, NoHistoryError, StoppedError, ViewFullError } from 'siftcast'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'

const fleet = defineSchema({ name: 'fleet', attributes: { id: 'string' }, history: { age: '1h', latestBy: ['id'] } })

const lineOf = ({ data }) => `${data.id}@${data.x}`
const held = (view) => view.values().map(lineOf).sort()
const holds = (view, ...lines) =>
  until(
    () => held(view).join() === lines.sort().join(),
    () => `${lines}, not ${held(view)}`,
  )

/** Reads so many changes, and leaves the loop open. */
async function take(loop, count) {
  const lines = []
  while (lines.length < count) {
    const { type, event } = (await loop.next()).value
    lines.push(`${type} ${lineOf(event)}`)
  }
  return lines.sort()
}

describe('views and setFilter on real peers', () => {
  const net = useTestnet()

  async function start(options) {
    const [first] = await net.grow(2)
    const out = await first.domain(fleet)
    const move = (places) => Promise.all(Object.entries(places).map(([id, x]) => out.publish({ id, x })))
    const peer = await net.light(options)
    return { out, move, peer, into: await peer.domain('fleet') }
  }

  it('tells of keys that enter, change, leave, are removed and expire', async () => {
    const { out, move, into } = await start()
    await move({ a: 1, b: 2, c: 50 })
    await move({ b: 60 })
    const view = await into.view('x < 10')
    expect(held(view)).to.eql(['a@1'])
    const loop = view[Symbol.asyncIterator]()
    expect(await take(loop, 1)).to.eql(['enter a@1'])
    await move({ a: 3, b: 70, c: 4 })
    expect(await take(loop, 2)).to.eql(['enter c@4', 'update a@3'])
    await Promise.all([move({ c: 80 }), out.remove({ id: 'a' })])
    expect(await take(loop, 2)).to.eql(['leave a@3', 'leave c@4'])
    const [changes] = await Promise.all([take(loop, 2), out.publish({ id: 'd', x: 5 }, { ttlMs: 1000 })])
    expect(changes).to.eql(['enter d@5', 'leave d@5'])
    const last = loop.next()
    await view.close()
    expect((await last).done).to.equal(true)
    expect(await failureOf(view.setFilter(''))).to.be.instanceOf(StoppedError)
  })

  it('gives a slow reader only the net changes, and a new filter only the difference', async () => {
    const { move, into } = await start()
    await move(Object.fromEntries(range(100).map((n) => [`far${n}`, 1000])))
    await move({ a: 1, b: 2, c: 3, e: 15, unknown: null })
    const view = await into.view('x < 10')
    const loop = view[Symbol.asyncIterator]()
    await take(loop, 3)
    await move({ a: 4, b: 5, c: 90, d: 6 })
    await holds(view, 'a@4', 'b@5', 'd@6')
    await move({ a: 7, b: 90, c: 8, d: 90 })
    await holds(view, 'a@7', 'c@8')
    expect(await take(loop, 3)).to.eql(['leave b@5', 'update a@7', 'update c@8'])

    expect(await failureOf(view.setFilter('x <'))).to.be.instanceOf(FilterError)
    await Promise.all(['x > 500', 'x < 0', 'x BETWEEN 8 AND 20 OR x IS NULL'].map((next) => view.setFilter(next)))
    expect(held(view)).to.eql(['c@8', 'e@15', 'unknown@null'])
    expect(await take(loop, 3)).to.eql(['enter e@15', 'enter unknown@null', 'leave a@7'])
    await move({ e: 21 })
    expect(await take(loop, 1)).to.eql(['leave e@15'])
  })

  it('follows keys that no filter can name', async () => {
    const [peer] = await net.grow(1)
    const domain = await peer.domain(defineSchema({ name: 'odd', history: { age: '1h', latestBy: ['id', 'a b'] } }))
    const view = await (await (await net.light()).domain('odd')).view('x = 1')
    const ids = ['{"a":[1]}', '"it\'s"', '"\\ud800"', '1e999', '9007199254740993', 'true', `"${'y'.repeat(70_000)}"`]
    for (const id of ids) {
      for (const x of [1, 0]) {
        await domain.publish(`{"id":${id},"a b":-0,"x":${x}}`)
        await until(() => view.values().length === x, id.slice(0, 20))
      }
    }
  })

  it('decrypts, and holds no value for a key whose latest the validator rejects', async () => {
    const [first] = await net.grow(1)
    const payloadKey = (await net.key('payload')).path
    const out = await first.domain(fleet, { payloadKey })
    await out.publish({ id: 'a', x: 1 }, { payload: Uint8Array.of(7) })
    const into = await (await net.light()).domain('fleet', { payloadKey, validator: async ({ data }) => data.x !== 2 })
    const view = await into.view()
    expect(view.values().map(({ payload }) => [...payload])).to.eql([[7]])
    await out.publish({ id: 'a', x: 2 })
    await holds(view)
    await out.publish({ id: 'a', x: 3 })
    await holds(view, 'a@3')
  })

  it('needs latestBy, and ends at its bound', async () => {
    const { move, peer, into } = await start({ limits: { maxViewBytes: 4096 } })
    const plain = await peer.domain(defineSchema({ name: 'plain', history: { age: '1h' } }))
    expect(await failureOf(plain.view())).to.be.instanceOf(NoHistoryError)
    const view = await into.view('x = 1')
    const { ended } = collect(view)
    await move(Object.fromEntries(range(20).map((n) => [`bus${n}`, 1])))
    expect((await ended).message).to.include('(maxViewBytes); narrow its filter')
    expect(() => view.values()).to.throw(ViewFullError)
    expect(await failureOf(into.view())).to.be.instanceOf(ViewFullError)
  })

  for (const options of [{}, { since: 'all' }, { latest: true }, { durable: 'mine' }]) {
    it(`changes the filter of a subscription with ${JSON.stringify(options)}, with no hole and no repeat`, async () => {
      const { out, into } = await start({ dataDir: await net.folder() })
      const subscription = await into.subscribe('both OR side = 0', options)
      const { numbers, events } = collect(subscription)
      for (const round of range(10)) {
        const side = (round + 1) % 2
        const during = range(20, 21 * round).map((n) => out.publish({ id: `${n}`, n, both: true }))
        await subscription.setFilter(`both OR side = ${side}`)
        await Promise.all([...during, out.publish({ id: 'old', n: -1, side: 1 - side })])
        await out.publish({ id: 'new', n: 21 * round + 20, side })
        await until(() => events.length >= 21 * (round + 1))
      }
      expect(await numbers(210)).to.eql(range(210))
      await subscription.close()
      expect(await failureOf(subscription.setFilter(''))).to.be.instanceOf(StoppedError)
    })
  }
})
