import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'chai'
import { defineSchema, DurableInUseError, GapError } from 'siftcast'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'

const schema = defineSchema({ name: 'kept', attributes: { key: 'string' }, history: { age: '1h' } })

async function numbersOf(events) {
  const numbers = []
  for await (const { data } of events) numbers.push(data.n)
  return numbers
}

describe('history on real peers', () => {
  const net = useTestnet()
  const publishAll = (domain, numbers) => Promise.all(numbers.map((n) => domain.publish({ n })))

  it('fetches stored events, and replays them before the live ones', async () => {
    const [first, second] = await net.grow(2)
    const out = await first.domain(schema)
    await publishAll(out, range(3000))
    const into = await second.domain('kept')
    expect(await numbersOf(into.fetch('n >= 1000'))).to.eql(range(2000, 1000))
    expect(await numbersOf(into.fetch('n < 5', { since: '10m' }))).to.eql(range(5))
    expect(await numbersOf(into.fetch('', { since: new Date(Date.now() + 60_000) }))).to.eql([])
    const [subscription] = await Promise.all([into.subscribe('', { since: 'all' }), publishAll(out, range(1000, 3000))])
    expect(await collect(subscription).numbers(4000)).to.eql(range(4000))
  })

  it('picks the latest event first and filters second', async () => {
    const domain = await (
      await net.full()
    ).domain(defineSchema({ name: 'latest', attributes: { key: 'string' }, history: { age: '1h', latestBy: ['key'] } }))
    for (const [key, n] of [
      ['a', 42],
      ['b', 30],
      ['a', 38],
      ['b', 45],
    ])
      await domain.publish({ key, n })
    expect(await numbersOf(domain.fetch('n >= 40', { latest: true }))).to.eql([45])
  })

  it('refuses what cannot be served, with the remedy', async () => {
    const peer = await net.full()
    const [plain, kept] = [await peer.domain('plain'), await peer.domain(schema)]
    expect((await failureOf(plain.subscribe('', { since: 'all' }))).code).to.equal('ERR_NO_HISTORY')
    expect((await failureOf(numbersOf(plain.fetch()))).code).to.equal('ERR_NO_HISTORY')
    expect((await failureOf(kept.subscribe('', { durable: 'a' }))).message).to.include('dataDir')
    for (const options of [{ since: 'soon' }, { since: NaN }, { since: 0, latest: true }, { durable: '' }]) {
      expect((await failureOf(kept.subscribe('', options))).code).to.equal('ERR_USAGE')
    }
  })

  it('does not let a fetch that was cut short look complete', async () => {
    const domain = await (await net.full()).domain(schema)
    await publishAll(domain, range(10))
    const controller = new AbortController()
    const [aborted, stopped] = [controller.signal, undefined].map((signal) =>
      domain.fetch('', { signal })[Symbol.asyncIterator](),
    )
    await Promise.all([aborted.next(), stopped.next()])
    controller.abort()
    expect((await failureOf(aborted.next())).name).to.equal('AbortError')
    await net.peers[0].stop()
    expect((await failureOf(stopped.next())).code).to.equal('ERR_STOPPED')
  })

  it('keeps its identity, schemas and history in the data directory, which one peer uses at a time', async () => {
    const options = { dataDir: join(await net.folder(), 'new', 'folder'), bootstrap: [] }
    const before = await net.full(options)
    await publishAll(await before.domain(schema), range(2000))
    expect((await failureOf(net.full(options))).message).to.include('in use by another peer')
    await before.stop()
    const after = await net.full(options)
    expect(after.id).to.equal(before.id)
    expect(await numbersOf((await after.domain('kept')).fetch())).to.eql(range(2000))
  })

  it('resumes a durable subscription after the last event that its loop finished', async () => {
    const out = await (await net.full()).domain(schema)
    const dataDir = await net.folder()
    async function visit(read) {
      const peer = await net.light({ dataDir })
      const result = await read(await (await peer.domain('kept')).subscribe('', { durable: 'audit' }))
      await peer.stop()
      return result
    }
    await visit(() => undefined)
    await publishAll(out, range(10))
    await visit(async (subscription) => {
      for await (const { data } of subscription) if (data.n === 4) break
    })
    expect(await visit((subscription) => collect(subscription).numbers(6))).to.eql(range(6, 4))
    await publishAll(out, [10, 11])
    expect(await visit((subscription) => collect(subscription).numbers(2))).to.eql([10, 11])
  })

  it('runs several durable names at once in one directory, and refuses a name in use', async () => {
    const out = await (await net.full()).domain(schema)
    const parent = await net.folder()
    const subscribe = async (durable) =>
      (await (await net.light({ dataDir: join(parent, 'data') })).domain('kept')).subscribe('', { durable })
    const readers = (await Promise.all(['a', 'A', '../../a'].map(subscribe))).map(collect)
    expect(await failureOf(subscribe('a'))).to.be.instanceOf(DurableInUseError)
    await out.publish({ n: 1 })
    for (const reader of readers) expect(await reader.numbers(1)).to.eql([1])
    await readers[0].subscription.close()
    await subscribe('a')
    expect(await readdir(parent)).to.eql(['data'])
  })

  it('tells a durable subscriber of what left the history while it was away', async () => {
    const peer = await net.full({ dataDir: await net.folder(), limits: { maxHistoryBytes: 1_000_000 } })
    const domain = await peer.domain(schema)
    for (const durable of ['thrown', 'told']) await (await domain.subscribe('', { durable })).close()
    for (const n of range(50)) await domain.publish({ n }, { payload: new Uint8Array(100_000) })

    expect(await collect(await domain.subscribe('', { durable: 'thrown' })).ended).to.be.instanceOf(GapError)
    const gaps = []
    const reader = collect(await domain.subscribe('', { durable: 'told', onGap: (gap) => gaps.push(gap) }))
    await until(() => reader.events.at(-1)?.data.n === 49)
    expect(gaps).to.have.length(1)
    expect(await reader.numbers(1)).to.eql(range(reader.events.length, 50 - reader.events.length))
  })
})
