import { expect } from 'chai'
import { runCli } from '../support/cli.js'
import { collect, failureOf, until, useTestnet } from '../support/testnet.js'
import { fetchAll } from './commands.js'

describe('history: remove and ttlMs', () => {
  const net = useTestnet()
  const FLEET = { name: 'fleet', history: { age: '1h', latestBy: ['id'] } }
  const HOUR_MS = 3_600_000
  const numbersOf = (events) => events.map(({ data }) => data.n)
  const latestOf = async (domain, filter) => numbersOf(await fetchAll(domain, filter, { latest: true }))

  it('removes a key until it is written again, and shows the removal to no reader', async () => {
    await net.grow(2)
    const attributes = { n: { type: 'integer', required: true } }
    const fleet = await (await net.light()).domain({ ...FLEET, attributes })
    const other = await (await net.light()).domain('fleet')
    const live = collect(await other.subscribe())
    await Promise.all([fleet.publish({ id: 'a', n: 0 }), fleet.publish({ id: 'b', n: 1 })])
    await other.remove({ id: 'a' })
    await other.remove({ id: 'never written' })
    expect([await latestOf(fleet), await latestOf(fleet, "id = 'a'")]).to.eql([[1], []])

    await Promise.all([fleet.publish({ id: 'a', n: 2 }), fleet.remove({ id: 'b', n: 'ignored' })])
    await Promise.all([fleet.remove({ id: 'c' }), fleet.publish({ id: 'c', n: 3 })])
    expect(await latestOf(other)).to.eql([2, 3])
    expect([await live.numbers(4), numbersOf(await fetchAll(other))]).to.eql(Array(2).fill([0, 1, 2, 3]))
  })

  it('reads the key to remove as it reads that of an event', async () => {
    const schema = { name: 'fleet', attributes: { at: 'timestamp' }, history: { latestBy: ['bus.id', 'at'] } }
    const fleet = await (await net.full()).domain(schema)
    await fleet.publish('{"bus":{"id":1234567890123456789},"at":"2024-05-01T12:00Z","n":0}')
    await fleet.publish('{"bus":{"id":1234567890123456788},"at":"2024-05-01T12:00Z","n":1}')
    await fleet.remove('{ "at": "2024-05-01T14:00+02:00", "bus": { "id": 1234567890123456789.0 } }')
    expect(await latestOf(fleet)).to.eql([1])
  })

  it('says what is wrong with a key, a domain or a time', async () => {
    const peer = await net.full()
    const fleet = await peer.domain(FLEET)
    const refusals = [
      [fleet.remove({ Id: 'a' }), 'ERR_EVENT', 'by "id", which the key to remove lacks'],
      [fleet.remove({ id: null }), 'ERR_EVENT', 'by "id"'],
      [fleet.remove('bus7'), 'ERR_EVENT', 'must be an object with id, not "bus7"'],
      [fleet.remove(7), 'ERR_EVENT', 'must be an object with id, not 7'],
      [fleet.publish('-{"id":"a"}'), 'ERR_EVENT', 'not valid JSON'],
      [peer.domain('fleeet').then((domain) => domain.remove({ id: 1 })), 'ERR_NO_HISTORY', 'no schema is announced'],
      [peer.domain({ name: 'bare' }).then((domain) => domain.remove({ id: 1 })), 'ERR_NO_HISTORY', 'add "latestBy"'],
      ...[0, -1, NaN, Infinity, '30s', null].map((ttlMs) => [fleet.publish({}, { ttlMs }), 'ERR_USAGE', 'ttlMs must']),
    ].map(([call, ...expected]) => [failureOf(call), ...expected])
    for (const [failure, code, words] of refusals) {
      expect(await failure).to.include({ code })
      expect((await failure).message).to.include(words)
    }
  })

  it('lets events expire, also those that wait for a slow loop, and puts no older value in their place', async () => {
    await net.full()
    const fleet = await (await net.light({ dataDir: await net.folder() })).domain(FLEET)
    const slow = (await fleet.subscribe('', { durable: 'slow' }))[Symbol.asyncIterator]()
    const unread = await fleet.subscribe()
    const write = (id, n, ttlMs) => fleet.publish({ id, n }, { ttlMs, payload: new Uint8Array(1) })
    await Promise.all([write('a', 0), write('a', 1, 300), write('b', 2, HOUR_MS), write('c', 3, 300), write('d', 4)])
    expect((await slow.next()).value.data.n).to.equal(0)

    await until(async () => (await latestOf(fleet)).length === 2)
    expect([await latestOf(fleet), numbersOf(await fetchAll(fleet))]).to.eql([
      [2, 4],
      [0, 2, 4],
    ])
    expect(await collect(unread).numbers(3)).to.eql([0, 2, 4])
    expect(numbersOf([(await slow.next()).value, (await slow.next()).value])).to.eql([2, 4])
    await slow.return()
    expect(await collect(await fleet.subscribe('', { durable: 'slow' })).numbers(1)).to.eql([4])
  })

  it('keeps both in their order through the outbox, with no schema at hand', async () => {
    const dataDir = await net.folder()
    const offline = await net.launch({ dataDir, bootstrap: [await net.closedAddress()], waitForNetwork: false })
    const queued = await offline.domain('fleet')
    const outbox = true
    await Promise.all([
      queued.publish({ id: 'a', n: 0 }, { outbox }),
      queued.remove({ id: 'a' }, { outbox }),
      queued.remove({ name: 'no key' }, { outbox }),
      queued.publish({ id: 'b', n: 1 }, { outbox, ttlMs: HOUR_MS }),
      queued.publish({ id: 'c', n: 2 }, { outbox, ttlMs: 1 }),
    ])
    await offline.stop()

    const fleet = await (await net.full()).domain(FLEET)
    const sender = await net.light({ dataDir })
    expect(await sender.outbox().flush({ patienceMs: 45_000 })).to.include({ left: 0 })
    expect(await sender.outbox().refused()).to.include({ events: 1 })
    await until(async () => (await latestOf(fleet)).join() === '1')
  })

  it('has both on the command line', async () => {
    const peer = await net.full()
    const attributes = { id: 'string', n: { type: 'integer', required: true } }
    const fleet = await peer.domain({ ...FLEET, attributes })
    const run = (...args) => runCli([...args, '--bootstrap', peer.addresses()[0]])
    await Promise.all(['007', '8', '9'].map((id, n) => fleet.publish({ id, n })))

    const results = await Promise.all([
      run('remove', 'fleet', 'id=8'),
      run('pub', 'fleet', 'id=9', 'n=3', '--ttl', '1ms'),
      run('remove', 'fleet', 'bus=8'),
      run('remove', 'fleeet', 'id=8'),
      run('pub', 'fleet', 'n=4', '--ttl', '9999d'),
    ])
    expect(results.map(({ code }) => code)).to.eql([0, 0, 1, 2, 2])
    expect(results.slice(0, 2).map(({ stdout, stderr }) => stdout + stderr)).to.eql(['', ''])
    await until(async () => (await latestOf(fleet)).join() === '0')
  })

  it('tells on the command line when the key had no value, as for a number in place of text', async () => {
    const peer = await net.full()
    const history = { latestBy: ['bus id', 'on'] }
    const fleet = await peer.domain({ name: 'fleet', attributes: { n: 'integer' }, history })
    const remove = (...key) => runCli(['remove', 'fleet', ...key, '--bootstrap', peer.addresses()[0]])
    await Promise.all(['8', "it's"].map((id, n) => fleet.publish({ 'bus id': id, on: true, n })))

    const results = await Promise.all([remove('bus id=8', 'on=true'), remove("bus id=it's", 'on=true'), remove('8')])
    expect(results.map(({ code, stderr }) => [code, stderr.trim()])).to.eql([
      [0, 'note: fleet had no latest value for {"bus id":8,"on":true}; check its spelling and type'],
      [0, ''],
      [2, 'error: "8" is not NAME=VALUE; give pairs such as id=bus7, or one quoted JSON object'],
    ])
    expect(await latestOf(fleet)).to.eql([0])
  })
})
