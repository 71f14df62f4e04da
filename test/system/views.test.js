// Views from the command line, and beside the first release.
import { expect } from 'chai'
import { eventsOf } from '../cli/network/processes.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, keyFileOf, range, until, useTestnet } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const FLEET = { name: 'fleet', history: { age: '1h', latestBy: ['id'] } }

describe('siftcast view', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('prints each change in each format, and refuses a domain with no latest values', async () => {
    const peer = await net.full()
    const fleet = await peer.domain(FLEET)
    await fleet.publish({ id: 'a', x: 1 })
    const argsOf = (...args) => ['view', ...args, '--bootstrap', peer.addresses()[0]]
    const views = [[], ['--meta'], ['--output', 'csv']].map((flags) =>
      startCli(argsOf('fleet', 'x < :most', '--arg', 'most=5', '--count', '3', ...flags)),
    )
    const printed = (x) => Promise.all(views.map((view) => view.waitForLine('stdout', new RegExp(`[:,]${x}(}|$)`))))
    await printed(1)
    await fleet.publish({ id: 'a', x: 2 })
    await printed(2)
    await fleet.remove({ id: 'a' })

    const [plain, meta, csv] = await Promise.all(views.map(({ exited }) => exited))
    expect([plain, meta, csv].map(({ code }) => code)).to.eql([0, 0, 0])
    expect(views[0].lines('stderr')).to.eql(['viewing fleet where x < 5: 1 value'])
    expect(views[0].lines('stdout')).to.eql([
      '{"type":"enter","data":{"id":"a","x":1}}',
      '{"type":"update","data":{"id":"a","x":2}}',
      '{"type":"leave","data":{"id":"a","x":2}}',
    ])
    expect(eventsOf(`${views[1].lines('stdout')[0]}\n`)[0]).to.have.keys(
      'type',
      'id',
      'publisher',
      'time',
      'data',
      'payload',
    )
    expect(views[2].lines('stdout')).to.eql(['type,data.id,data.x', 'enter,a,1', 'update,a,2', 'leave,a,2'])
    const refused = await runCli(argsOf('nothing'))
    expect([refused.code, refused.stderr.includes('keeps no history')]).to.eql([2, true])
  })
})

describe('views beside the first release', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)

  it('stays right while an old peer comes, holds about half of the cells, and goes', async () => {
    const full = await net.full({ identity: keyFileOf(31) })
    const clients = await Promise.all(range(3, 101).map((seed) => net.light({ identity: keyFileOf(seed) })))
    const domains = await Promise.all(clients.map((client) => client.domain(FLEET)))
    const viewOn = async (peer) => (await peer.domain('fleet')).view('x < 2')
    const views = [await viewOn(clients[0])]
    const play = async (round, side = 'x < 2') => {
      const places = range(40).map((id) => ({ id, x: (id + round) % 4, round }))
      await Promise.all(places.map((data) => domains[round % 3].publish(data)))
      const wanted = JSON.stringify(places.filter(({ x }) => x < 2 === (side === 'x < 2')))
      const heldBy = (view) =>
        JSON.stringify(
          view
            .values()
            .map(({ data }) => data)
            .sort((a, b) => a.id - b.id),
        )
      for (const view of views)
        await until(
          () => heldBy(view) === wanted,
          () => `${wanted}, not ${heldBy(view)}`,
        )
    }
    await play(0)
    const old = await startOld({ bootstrap: full.addresses(), listen: [ANY_PORT], identity: keyFileOf(4) })
    await until(() => full.status().links.some((link) => link.peer === old.id && link.full))
    await play(1)
    views.push(await viewOn(full), await viewOn(await net.light({ bootstrap: [old.address] })))
    for (const round of [2, 3]) await play(round)
    await Promise.all(views.map((view) => view.setFilter('ABS(x) >= 2')))
    await play(4, 'x >= 2')
    expect([(await old.call('status')).violations, full.status().counters.violations]).to.eql([[], 0])
    await views.pop().close()
    await old.call('stop')
    await play(5, 'x >= 2')
  })
})
