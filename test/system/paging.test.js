// Order and paging where the first release holds the history, and has published some of it.
import { expect } from 'chai'
import { host } from '../../bench/processes.js'
import { fetchAll } from '../history/commands.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { ANY_PORT, range, until, useTestnet } from '../support/testnet.js'
import { useFirstRelease } from './old-peers.js'

const TURN = 500
const numbersOf = (events) => events.map(({ data }) => data.n)

describe('paging beside the first release', () => {
  const net = useTestnet()
  useFirstRelease()

  it('is exact with that release as the root, as a hop, and after it has gone', async () => {
    const old = host(new URL('peer.js', import.meta.url))
    net.afterStop(old.kill)
    const { address } = await old.call('start', firstReleaseFolder(), { listen: [ANY_PORT] })
    await old.call('announce', { name: 'chat', history: { age: '1h' } })
    const chat = await (await net.light({ bootstrap: [address] })).domain('chat')
    for (const turn of range(6)) {
      const events = range(TURN, TURN * turn).map((n) => ({ n, text: 'x'.repeat(500) }))
      await (turn % 2 === 0
        ? old.call('publish', 'chat', events)
        : Promise.all(events.map((each) => chat.publish(each))))
      const doneMs = Date.now()
      await until(() => Date.now() > doneMs + 5)
    }
    const { cursor } = (await fetchAll(chat, 'n = 1200'))[0]
    async function expectExact(domain) {
      const all = await fetchAll(domain)
      expect(numbersOf(all)).to.eql(range(6 * TURN))
      expect(numbersOf(await fetchAll(domain, '', { last: 700 }))).to.eql(range(700, 2300))
      expect(numbersOf(await fetchAll(domain, 'n <> 0', { last: 2000, before: cursor }))).to.eql(range(1199, 1))
      expect(numbersOf(await fetchAll(domain, '', { after: cursor, until: all[2000].time }))).to.eql(range(799, 1201))
    }

    await expectExact(chat)
    const upgraded = await net.full({ bootstrap: [address] })
    const there = await upgraded.domain('chat')
    await expectExact(chat)
    await expectExact(there)
    expect((await old.call('status')).violations).to.eql([])
    await old.call('stop')
    await expectExact(there)
  })
})
