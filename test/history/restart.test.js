import { HOME_CELLS } from '@siftcast/schema'
import { expect } from 'chai'
import { runCli, stopAllClis } from '../support/cli.js'
import { flightsSchema, loadFlights } from '../support/flights.js'
import { ANY_PORT, portOf, range, until, useTestnet } from '../support/testnet.js'
import { ALL, Archive, ascending, DOMAIN, MINUTE_MS } from './archive.js'
import { fetchAll, numbersIn, startNode } from './commands.js'

describe('history: restarts', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('has 20,000 events, and all that were acknowledged in mid-stream, after kill -9 of five peers', async () => {
    const folders = await Promise.all(range(5).map(() => net.folder()))
    const first = await startNode(folders[0])
    const nodes = [first, ...(await Promise.all(folders.slice(1).map((folder) => startNode(folder, first.address))))]
    const publishers = await Promise.all(nodes.map(({ address }) => net.light({ bootstrap: [address] })))
    const openAll = (schema) => Promise.all(publishers.map((peer) => peer.domain(schema)))

    const rows = loadFlights()
    const flights = await openAll({ ...flightsSchema(rows), indices: [], history: { age: '1h' } })
    await Promise.all(rows.map((row, n) => flights[n % 5].publish({ n, ...row })))

    const acknowledged = []
    let sent = 0
    for (const stream of await openAll({ name: 'stream', history: { age: '1h' } })) {
      const keepPublishing = async () => {
        for (let n = sent++; n < 1_000_000; n = sent++) await stream.publish({ n }).then(() => acknowledged.push(n))
      }
      for (let lane = 0; lane < 20; lane++) keepPublishing().catch(() => undefined)
    }
    await until(() => acknowledged.length >= 1000)
    await stopAllClis()
    // With the publishers gone too, no resend can make up for a loss.
    await Promise.allSettled(publishers.map((peer) => peer.stop({ signal: AbortSignal.abort() })))
    expect(sent).to.be.above(acknowledged.length)

    const restarted = await Promise.all(folders.map((folder) => startNode(folder)))
    const filter = "origin = 'SFO' OR delay > 60"
    const fetched = await runCli(['fetch', 'flights', filter, '--bootstrap', restarted[3].address])
    const reader = await net.light({ bootstrap: [restarted[1].address] })
    const streamed = new Set((await fetchAll(await reader.domain('stream'))).map(({ data }) => data.n))
    const all = await fetchAll(await reader.domain('flights'))

    expect(fetched).to.include({ code: 0, stderr: '' })
    expect(ascending(numbersIn(fetched.stdout))).to.eql(
      range(rows.length).filter((n) => rows[n].origin === 'SFO' || rows[n].delay > 60),
    )
    expect(all.map(({ data }) => data).sort((a, b) => a.n - b.n)).to.eql(rows.map((row, n) => ({ n, ...row })))
    expect(acknowledged.filter((n) => !streamed.has(n))).to.eql([])
  }).timeout(3 * MINUTE_MS)

  it('takes its last port for port 0, or a free one if that is taken', async () => {
    const options = { listen: [ANY_PORT, '/ip4/127.0.0.1/tcp/0/ws'], bootstrap: [], dataDir: await net.folder() }
    const addressesOfARun = async () => {
      const peer = await net.full(options)
      const addresses = peer.addresses()
      await peer.stop()
      return addresses
    }
    const addresses = await addressesOfARun()
    expect(await addressesOfARun()).to.have.members(addresses)

    const plain = addresses.find((address) => !address.includes('/ws'))
    await net.full({ listen: [`127.0.0.1:${portOf(plain)}`], bootstrap: [] })
    expect((await addressesOfARun()).filter((address) => !addresses.includes(address))).to.have.length(1)
  })

  describe('with some peers still down', () => {
    function archiveWithEventsIn(cells) {
      const archive = new Archive({ age: '24h' })
      const publishers = range(cells).map((cell) => archive.publisherIn(cell))
      for (const publisher of publishers) archive.publish([{}], publisher)
      const holders = archive.holdersOf(publishers[0])
      for (const peer of [archive.publisher, ...publishers]) archive.wait(peer.stop())
      return { archive, holders, others: archive.full.filter((peer) => !holders.includes(peer)) }
    }

    function restart(archive, peers) {
      for (const peer of peers) peer.start([])
      archive.until(() => peers.every((peer) => peer.process.ready))
    }

    it('lets a fetch wait for holders that are starting', () => {
      const { archive, holders, others } = archiveWithEventsIn(HOME_CELLS)
      for (const peer of archive.full) peer.crash()
      restart(archive, others)
      const fetch = archive.client().subscribe(DOMAIN, '', { fetch: true, replay: ALL })
      archive.run(8000)
      restart(archive, holders)

      expect(ascending(archive.finish(fetch).ids)).to.eql(range(HOME_CELLS))
      expect(fetch.gaps).to.eql([])
    })

    for (const how of ['crash', 'stop']) {
      it(`reports a gap if the holders stay away, after all peers ${how} at once`, () => {
        const { archive, others } = archiveWithEventsIn(HOME_CELLS)
        for (const peer of archive.full) peer[how]()
        archive.until(() => archive.livePeers.length === 0)
        restart(archive, others)

        const fetch = archive.fetch()
        expect(fetch.ids).not.to.include(0)
        expect(fetch.gaps[0]).to.include('have not come back')
      })
    }

    it('is whole at once with one holder of each cell', () => {
      const { archive, holders } = archiveWithEventsIn(HOME_CELLS)
      for (const peer of archive.full) peer.crash()
      restart(
        archive,
        archive.full.filter((peer) => peer !== holders[0]),
      )
      const startedMs = archive.nowMs

      const fetch = archive.fetch()
      expect([ascending(fetch.ids), fetch.gaps]).to.eql([range(HOME_CELLS), []])
      expect(archive.nowMs - startedMs).to.be.below(5000)
    })

    for (const [how, pauseMs] of [
      ['stop', 0],
      ['crash', 10_000],
    ]) {
      it(`reports no gap to the last of peers that ${how} one by one`, () => {
        const { archive, holders, others } = archiveWithEventsIn(2)
        for (const peer of [...holders, ...others]) {
          peer[how]()
          archive.until(() => !peer.alive)
          archive.run(pauseMs)
        }
        restart(archive, others.slice(-1))

        const fetch = archive.fetch()
        expect([ascending(fetch.ids), fetch.gaps]).to.eql([[0, 1], []])
      })
    }

    it('reports no gap when it rejoins a network that went on without it', () => {
      const { archive } = archiveWithEventsIn(2)
      const [returning, staying, ...leaving] = archive.full
      returning.crash()
      archive.run(MINUTE_MS)
      for (const peer of leaving) archive.wait(peer.stop())
      restart(archive, [returning])
      archive.until(() => staying.status().links.some(({ full }) => full))

      const fetch = archive.fetch()
      expect([ascending(fetch.ids), fetch.gaps]).to.eql([[0, 1], []])
    })
  })
})
