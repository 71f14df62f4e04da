// A cell splits under load on real processes, and merges for a peer of the first release.
import { homeCellOf } from '@siftcast/schema'
import { expect } from 'chai'
import { identityOf, peerIdOf } from '../../packages/node/dist/keys/identity.js'
import { ANY_PORT, range, until } from '../support/testnet.js'
import { Ledger } from './ledger.js'
import { Member } from './member.js'

/** Three peers pass for a large network, and a few events for a load. */
const FULL = { listen: [ANY_PORT], settings: { minPeersForIndices: 2 }, limits: { maxCopiesPerSecond: 100 } }
const EVERYTHING = { filter: '', matches: () => true, order: 'publisher' }
const FETCH = { ...EVERYTHING, options: { fetch: true } }

const homeOf = (seed) => homeCellOf(peerIdOf(identityOf(new Uint8Array(32).fill(seed))))

describe('a hot cell on real processes', () => {
  const full = [1, 2, 3].map((seed) => new Member({ seed }, FULL))
  const publishers = range(100, 10)
    .filter((seed) => homeOf(seed) === homeOf(10))
    .slice(0, 2)
    .map((seed) => new Member({ seed }, {}))
  const old = new Member({ seed: 4, release: 'first' }, {})
  after(() => Promise.all([...full, ...publishers, old].map((member) => member.kill())))

  const statuses = () => Promise.all(full.map((member) => member.call('status')))
  const untilCounted = (name) => until(async () => (await statuses()).some(({ counters }) => counters[name] > 0), name)

  it('splits and merges with no event lost, repeated or out of order, and tells the first release what it cannot read', async () => {
    await full[0].start()
    await Promise.all([...full.slice(1), ...publishers].map((member) => member.start(full[0])))
    const ledger = new Ledger('hot')
    await full[0].call('announce', { name: 'hot', history: { age: '1h' } })
    const readers = await ledger.read([full[1], publishers[0]], [EVERYTHING])

    await ledger.publishThrough(publishers, () => untilCounted('cellSplits'))
    const inShards = (await statuses()).flatMap(({ logs }) => logs.filter((log) => log.description.includes('shard')))
    expect(inShards.filter(({ root, entries }) => root && entries > 0)).not.to.be.empty

    await ledger.publishThrough(publishers, () => old.start(full[2]).then(() => untilCounted('cellMerges')))
    await ledger.expectDelivered([...readers, ...(await ledger.read([publishers[1]], [FETCH]))])

    const [oldFetch] = await ledger.read([old], [FETCH])
    await oldFetch.collect()
    expect(oldFetch.arrivals.filter(({ gap }) => gap)).not.to.be.empty
    const published = ledger.events.length
    const oldReaders = await ledger.read([old], [EVERYTHING])
    await ledger.publish([...publishers, old])
    await ledger.expectDelivered(oldReaders, ledger.events.slice(published))
    for (const member of [...full, ...publishers, old]) await member.expectNoViolation()
  })
})
