import { expect } from 'chai'
import { runCli } from '../support/cli.js'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'
import { ALL, Archive, ascending, DOMAIN, LATEST, MINUTE_MS, schemaWith } from './archive.js'
import { fetchAll } from './commands.js'

describe('history: since and latest', () => {
  const net = useTestnet()

  it('goes from stored events to live ones with no hole and no repeat, under running publishers', async () => {
    const peers = await net.grow(3)
    const domains = await Promise.all(peers.map((peer) => peer.domain({ name: 'feed', history: { age: '1h' } })))
    const reader = await (await net.light()).domain('feed')
    let published = 0
    let isRunning = true
    const publishing = domains.map((domain) =>
      until(async () => {
        await Promise.all(range(50).map(() => domain.publish({ n: published++ })))
        return !isRunning
      }),
    )

    const replays = []
    for (let count = 0; count < 3; count++) {
      const target = published + 1000
      await until(() => published >= target)
      replays.push(collect(await reader.subscribe('', { since: 'all' })))
    }
    const storedAtStart = published
    await replays.at(-1).numbers(storedAtStart + 1000)
    isRunning = false
    await Promise.all(publishing)

    for (const replay of replays) {
      expect(ascending(await replay.numbers(published))).to.eql(range(published))
      for (const { id } of peers) {
        const own = replay.events.filter(({ publisher }) => publisher === id).map(({ data }) => data.n)
        expect(own).to.eql(ascending(own))
      }
    }
  })

  it('has no hole and no repeat whenever it starts, also when the root is lost in the middle', () => {
    const archive = new Archive({ age: '24h' })
    const reader = archive.client()
    const replays = []
    for (let step = 0; step < 120; step++) {
      archive.send([{ level: step % 2 }])
      if (step % 7 === 0) replays.push(reader.subscribe(DOMAIN, 'level = 1', { replay: ALL }))
      if (step === 57) archive.holdersOf()[0].crash()
      archive.run(20)
    }
    archive.run(10_000)

    for (const { ids, gaps } of replays) expect([ids, gaps]).to.eql([range(120).filter((id) => id % 2 === 1), []])
  })

  it("starts at a time by the publishers' clocks", () => {
    const archive = new Archive({ age: '24h' }, { peers: 2 })
    const ahead = archive.client({ skewMs: 5 * MINUTE_MS })
    archive.publish()
    archive.publish([{}], ahead)
    archive.run(1000)
    const sinceMs = archive.publisher.process.wallMs
    archive.publish()

    expect(ascending(archive.fetch('', { type: 'since', sinceMs }).ids)).to.eql([1, 2])
  })

  it('picks the latest first and filters second, also when the newer event lies in another cell', () => {
    const archive = new Archive({ age: '3m', latestBy: 'quake' })
    const [one, other] = [0, 1].map((cell) => archive.publisherIn(cell))
    archive.publish(
      [
        { quake: 'a', mag: 4.2 },
        { quake: 'b', mag: 4.2 },
        { quake: 'c', mag: 3 },
        { quake: 'd', mag: 5 },
      ],
      one,
    )
    archive.publish([{ quake: 'a', mag: 3.8 }], one)
    archive.publish([{ quake: 'b', mag: 3.8 }, { quake: 'c', mag: 4.4 }, { mag: 9 }], other)

    for (const waitMs of [0, 4 * MINUTE_MS]) {
      archive.run(waitMs)
      expect(archive.fetch('mag >= 4', LATEST).ids).to.eql([3, 6])
      expect(archive.fetch("quake = 'b'", LATEST).ids).to.eql([5])
    }
    const subscription = archive.wait(archive.client().subscribe(DOMAIN, 'mag >= 4', { replay: LATEST }))
    archive.publish(
      [
        { quake: 'e', mag: 4.1 },
        { quake: 'f', mag: 1 },
      ],
      one,
    )
    archive.run(2000)
    expect([subscription.ids, subscription.gaps]).to.eql([[3, 6, 8], []])
  })

  it('loses no value that is superseded while the latest are being read', () => {
    const archive = new Archive({ latestBy: 'sensor' }, { peers: 2 })
    archive.publish(range(200).map((sensor) => ({ sensor })))
    archive.run(3 * MINUTE_MS)
    const reader = archive.client({ latencyMs: 100 })
    const fetch = reader.subscribe(DOMAIN, '', { fetch: true, replay: LATEST })
    for (let sensor = 0; sensor < 200 && fetch.open; sensor++) {
      archive.send([{ sensor }])
      archive.run(10)
    }

    const { events, gaps } = archive.finish(fetch)
    expect([ascending(events.map(({ data }) => data.sensor)), gaps]).to.eql([range(200), []])
  })

  it('moves only what is wanted from the holder', () => {
    const archive = new Archive({ age: '24h', latestBy: 'sensor' }, { peers: 1 })
    for (let round = 0; round < 10; round++) archive.publish(range(100).map((sensor) => ({ sensor, round })))
    const eventsMovedBy = (filter, replay) => {
      const moved = () => archive.full[0].status().counters.copiesPulled
      const before = moved()
      archive.fetch(filter, replay)
      return moved() - before
    }

    expect(eventsMovedBy('round = 3 AND sensor < 7', ALL)).to.equal(7)
    expect(eventsMovedBy('sensor < 7', LATEST)).to.equal(7)
    expect(eventsMovedBy('round = 3 OR id < 907', LATEST)).to.equal(7)
  })

  it('keeps history through schema upgrades, and takes up their indices, limits and latestBy', () => {
    const archive = new Archive({ age: '24h' })
    const upgrade = (rest) => archive.wait(archive.publisher.open(DOMAIN, schemaWith(rest)))
    archive.publish([{ sensor: 'a' }, { sensor: 'b' }])
    const attributes = { sensor: { type: 'string' } }
    upgrade({ version: 2, attributes, indices: [['sensor']], replicas: 3, history: { age: '24h', latestBy: 'sensor' } })
    archive.publish([{ sensor: 'a' }])
    archive.run(3 * MINUTE_MS)
    expect(archive.holdersOf()).to.have.length(3)
    for (const peer of archive.full) peer.crash().start([])

    expect(archive.fetch("sensor = 'a'").ids).to.eql([0, 2])
    expect(archive.fetch('', LATEST).ids).to.eql([1, 2])
    upgrade({ version: 3, history: { age: '2m' } })
    archive.publish()
    expect(archive.fetch().ids).to.eql([3])
  })

  it('keeps a latest value for each of two ids that round to the same double', async () => {
    const orders = await (await net.full()).domain({ name: 'orders', history: { latestBy: ['id'] } })
    const events = ['{"id":1.0}', '{"id":1234567890123456789}', '{"id":1234567890123456788}', '{"id":1e0}']
    for (const json of events) await orders.publish(json)

    const latest = await fetchAll(await (await net.light()).domain('orders'), '', { latest: true })
    expect(latest.map(({ json }) => json)).to.eql(events.slice(1))
  })

  it('warns a publisher once whose events lack a latestBy attribute, and suggests the name', async () => {
    const peer = await net.full()
    const { warnings } = watch(peer)
    const cases = [
      [{ latestBy: ['Id'] }, /by "Id".*did you mean "id"/],
      [{ latestBy: ['id', 'Bus.lien'] }, /by "Bus.lien".*did you mean "bus.line"/],
      [{ latestBy: ['colour'] }, /by "colour", and an event without it is never one; to change/],
      [{ latestBy: ['colour'], attributes: { colour: { type: 'string' } } }],
      [{ latestBy: ['id', 'bus.line'] }],
    ]
    for (const [at, [{ latestBy, attributes }, expected]] of cases.entries()) {
      const domain = await peer.domain({ name: `fleet${at}`, attributes, history: { latestBy } })
      for (const id of [1, 2]) await domain.publish({ id, bus: { line: 7 } })
      const given = warnings.splice(0).filter(({ kind }) => kind === 'latestBy')
      expect(given).to.have.length(expected ? 1 : 0)
      if (expected) expect(given[0].message).to.match(expected)
    }

    const flags = ['--history', '1h', '--latest-by', 'Id', '--bootstrap', peer.addresses()[0]]
    const { code, stderr } = await runCli(['pub', 'buses', 'id=1', ...flags])
    expect(stderr).to.match(/^warning: .*did you mean "id".*\n$/)
    expect(code).to.equal(0)
  })

  it('refuses replays on a domain with no history, with the remedy', async () => {
    const peer = await net.full({ dataDir: await net.folder() })
    const plain = await peer.domain('plain')
    const aged = await peer.domain({ name: 'aged', history: { age: '1h' } })
    const bare = await peer.domain({ name: 'bare' })
    const refusals = [
      [() => fetchAll(plain), 'no schema is announced for it; check the name'],
      [() => fetchAll(bare), 'add "history" to its schema'],
      [() => fetchAll(plain), '--history'],
      [() => plain.subscribe('', { since: '1h' }), '--history'],
      [() => plain.subscribe('', { latest: true }), '--history'],
      [() => plain.subscribe('', { durable: 'worker' }), '--history'],
      [() => fetchAll(aged, '', { latest: true }), '--latest-by'],
    ]
    for (const [call, remedy] of refusals) {
      const { code, message } = await failureOf(call())
      expect(code).to.equal('ERR_NO_HISTORY')
      expect(message).to.include(remedy)
    }

    const { code, stdout, stderr } = await runCli(['fetch', 'plain', '--bootstrap', peer.addresses()[0]])
    expect([code, stdout]).to.eql([2, ''])
    expect(stderr).to.match(/^[^\n]*plain keeps no history[^\n]*\n$/)
  })
})
