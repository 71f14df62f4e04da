// History that a new version drops, and `info`, in a network where the first release runs.
import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { runCli } from '../support/cli.js'
import { ANY_PORT, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const FLEET = { name: 'fleet', history: { age: '1h', latestBy: ['id'] } }
/** Without history, a log is then gone after two seconds. */
const FORGETFUL = { settings: { recoveryWindowMs: 1000 } }

describe('schema changes beside the first release', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)

  async function fetchWith(old, number, options) {
    await old.call('open', number, 'fleet', '', { fetch: true, ...options })
    await old.call('read', number)
    const numbers = []
    await until(async () => {
      const { arrivals, hasEnded } = await old.call('take', number)
      numbers.push(...arrivals.map(({ data, gap }) => gap ?? data.n))
      return hasEnded
    })
    return numbers
  }

  it('hides what an old announcer drops, and gives it back to an old reader', async () => {
    const holder = await net.full({ dataDir: await net.folder(), ...FORGETFUL })
    const old = await startOld({ bootstrap: holder.addresses() })
    await old.call('announce', FLEET)
    await old.call(
      'publish',
      'fleet',
      range(6).map((n) => ({ n, id: n % 3 })),
    )
    await old.call('announce', { name: 'fleet', version: 2 })
    await old.call('publish', 'plain', [{ n: 0 }])
    const plainEntries = () => holder.status().logs.filter(({ domain, entries }) => domain === 'plain' && entries > 0)
    await until(() => plainEntries().length === 0)

    expect((await failureOf(fetchWith(old, 1))).message).to.include('keeps no history')
    await old.call('announce', { ...FLEET, version: 3 })
    expect(await fetchWith(old, 2)).to.eql(range(6))
    expect(await fetchWith(old, 3, { latest: true })).to.eql([3, 4, 5])
    expect((await old.call('status')).violations).to.eql([])
  })

  it('says what it cannot count behind an old peer, and announces all the same', async () => {
    const old = await startOld({ listen: [ANY_PORT] })
    await old.call('announce', FLEET)
    await old.call('publish', 'fleet', [{ n: 0, id: 0 }])

    const { stdout, code } = await runCli(['info', 'fleet', '--bootstrap', old.address])
    expect(code).to.equal(0)
    expect(stdout).to.match(/^events +unknown$/m)
    expect(stdout).to.match(
      new RegExp(`^unknown +home 0, .+, key 7: the way leads to ${old.id}, whose release cannot count`, 'm'),
    )
    const announcer = await net.light({ bootstrap: [old.address] })
    const warnings = []
    announcer.addEventListener('warning', ({ detail }) => warnings.push(detail.message))
    await announcer.domain(defineSchema({ name: 'fleet', version: 2 }))
    expect(warnings.join('\n')).to.include('all history goes').and.include('16 cells').and.not.include('0 events')
    expect((await old.call('status')).violations).to.eql([])
  })
})
