import { HOME_CELLS } from '@siftcast/schema'
import { expect } from 'chai'
import { range, useTestnet } from '../support/testnet.js'
import { Archive, ascending } from './archive.js'
import { fetchAll } from './commands.js'

describe('history: peers come and go', () => {
  const net = useTestnet()

  it('is whole after five real peers are replaced one at a time', async () => {
    const join = async (through) => net.full({ bootstrap: through?.addresses(), dataDir: await net.folder() })
    const peers = []
    while (peers.length < 5) peers.push(await join(peers[0]))
    const domains = await Promise.all(peers.map((peer) => peer.domain({ name: 'kept', history: { age: '1h' } })))
    await Promise.all(range(5000).map((n) => domains[n % 5].publish({ n })))

    for (const old of [...peers]) {
      peers.push(await join(peers.at(-1)))
      await old.stop()
    }

    const events = await fetchAll(await peers.at(-1).domain('kept'))
    expect(ascending(events.map(({ data }) => data.n))).to.eql(range(5000))
  })

  for (const [how, repairMs] of [
    ['stop', 0],
    ['crash', 3000],
  ]) {
    it(`is whole, also on disk, when each of five peers gives way to a new one by a ${how}, under traffic`, () => {
      const archive = new Archive({ age: '24h' })
      const publishers = range(HOME_CELLS).map((cell) => archive.publisherIn(cell))
      const sendFromAll = () =>
        publishers.map((publisher) =>
          archive.send(
            range(20).map(() => ({})),
            publisher,
          ),
        )
      for (const call of sendFromAll()) archive.wait(call)

      const successors = archive.full.map((old) => {
        const calls = sendFromAll()
        const successor = archive.join({ disk: true })
        calls.push(...sendFromAll())
        old[how]()
        archive.until(() => !old.alive)
        archive.run(repairMs)
        for (const call of calls) archive.wait(call)
        return successor
      })
      expect(ascending(archive.fetch().ids)).to.eql(range(archive.published))

      for (const peer of archive.livePeers) peer.crash()
      for (const peer of successors) peer.start([])
      const fetch = archive.fetch()
      expect([ascending(fetch.ids), fetch.gaps]).to.eql([range(archive.published), []])
    })
  }

  it('leaves no copies behind on peers that no longer hold a cell', () => {
    const archive = new Archive({ age: '24h' }, { peers: 2 })
    for (const cell of range(HOME_CELLS)) archive.publish([{}], archive.publisherIn(cell))
    const peers = [...archive.full, ...archive.grow(6, { disk: true })]
    archive.run(10_000)

    const keys = peers.flatMap((peer) => peer.disk.records()).map(({ key }) => key)
    expect(peers.flatMap((peer) => peer.disk.listing())).to.have.length(2 * HOME_CELLS)
    expect(keys.filter((key) => /^core\/(file|log)/.test(key))).to.have.length(4 * HOME_CELLS)
  })
})
