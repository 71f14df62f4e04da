// Key cells, removals and expiry in a network where the first release runs.
import { expect } from 'chai'
import { fetchAll } from '../history/commands.js'
import { ANY_PORT, failureOf, keyFileOf, range, until, useTestnet, watch } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const FLEET = { name: 'fleet', history: { age: '1h', latestBy: ['id'] } }
const KEYS = range(40)
/** Their positions begin with 000, 100 and 101, so the old peer is the root of about half of all cells. */
const [OLD_SEED, ...NEW_SEEDS] = [4, 31, 6]

const roundOf = (round) => KEYS.map((id) => ({ id, round }))
const publish = (domain, events) => Promise.all(events.map((data) => domain.publish(data)))
const latestOf = async (domain, filter) => (await fetchAll(domain, filter, { latest: true })).map(({ data }) => data)

describe('latest values beside the first release', () => {
  const net = useTestnet()
  let olds
  let lastReader = 0
  const startPeer = useOldPeers(net)
  beforeEach(() => (olds = []))

  async function startOld(options) {
    olds.push(await startPeer({ bootstrap: net.peers[0]?.addresses(), ...options }))
    return olds.at(-1)
  }

  /** Gives a function that waits for a number of events, or the end, and gives all so far. */
  async function readOn(old, options) {
    const number = ++lastReader
    const events = []
    await old.call('open', number, FLEET.name, '', options)
    await old.call('read', number)
    return async (count = Infinity) => {
      await until(async () => {
        const { arrivals, hasEnded } = await old.call('take', number)
        events.push(...arrivals.map(({ data, gap }) => data ?? { gap }))
        return hasEnded || events.length >= count
      })
      return events
    }
  }

  const fetchOn = async (old, options) => (await readOn(old, { fetch: true, ...options }))()

  /** Waits until a filter on other attributes than the key costs only its matches. */
  async function untilFed(peer, filter, expected) {
    const domain = await peer.domain(FLEET.name)
    await until(async () => {
      const before = peer.status().counters.copiesReceived
      expect(await latestOf(domain, filter)).to.eql(expected)
      return peer.status().counters.copiesReceived - before === expected.length
    })
  }

  async function expectNoViolation() {
    for (const old of olds) expect((await old.call('status')).violations).to.eql([])
    for (const peer of net.peers) expect(peer.status().counters.violations).to.equal(0)
  }

  it('honours ttlMs under an old root, and refuses a removal', async () => {
    const old = await startOld({ listen: [ANY_PORT] })
    const fleet = await (await net.light({ bootstrap: [old.address] })).domain(FLEET)
    await publish(fleet, [{ id: 'a' }, { id: 'b' }])
    await fleet.publish({ id: 'b', brief: true }, { ttlMs: 1 })

    const { code, message } = await failureOf(fleet.remove({ id: 'a' }))
    expect([code, message.includes(`${old.id}, whose release does not know removals`)]).to.eql(['ERR_REFUSED', true])
    await until(async () => (await latestOf(fleet)).length === 1)
    expect([await latestOf(fleet), await latestOf(fleet, "id = 'a'")]).to.eql([[{ id: 'a' }], [{ id: 'a' }]])
    expect(await fetchOn(old, { latest: true })).to.eql([{ id: 'a' }, { id: 'b', brief: true }])
    await expectNoViolation()
  })

  it('feeds for an old publisher, answers an old reader, and never shows it a removal', async () => {
    await net.grow(2)
    const reader = await net.light()
    const fleet = await reader.domain(FLEET)
    const old = await startOld()
    const live = await readOn(old, {})
    for (const round of [0, 1]) await old.call('publish', FLEET.name, roundOf(round))
    expect(await fetchOn(old, { latest: true })).to.eql(roundOf(1))
    await untilFed(reader, 'round = 1 AND id < 3', roundOf(1).slice(0, 3))

    await fleet.remove({ id: 0 })
    await fleet.publish({ id: 1, round: 2 })
    expect(await latestOf(fleet, 'id < 2')).to.eql([{ id: 1, round: 2 }])
    const all = [...roundOf(0), ...roundOf(1), { id: 1, round: 2 }]
    expect(await live(all.length)).to.eql(all)
    expect(await fetchOn(old)).to.have.deep.members(all)
    await expectNoViolation()
  })

  it('acknowledges with an old holder, refuses removals to no effect, and back-fills after its upgrade', async () => {
    const dataDir = await net.folder()
    await net.full({ identity: keyFileOf(NEW_SEEDS[0]) })
    const old = await startOld({ listen: [ANY_PORT], identity: keyFileOf(OLD_SEED), dataDir })
    const clients = await Promise.all(range(6, 101).map((seed) => net.light({ identity: keyFileOf(seed) })))
    const domains = await Promise.all(clients.map((client) => client.domain(FLEET)))
    for (const [round, domain] of domains.entries()) {
      await publish(domain, roundOf(round))
      expect((await failureOf(domain.remove({ id: round }))).message).to.include(old.id)
      expect(await latestOf(domains[0])).to.eql(roundOf(round))
    }
    const homes = net.peers[0].status().logs.filter(({ index, entries }) => index === 'home' && entries > 0)
    expect(homes.map(({ root }) => root)).to.include.members([true, false])
    expect(await fetchOn(old, { latest: true })).to.eql(roundOf(5))
    await expectNoViolation()

    await old.call('stop')
    await old.kill()
    await net.full({ identity: keyFileOf(OLD_SEED), dataDir })
    await untilFed(clients[0], 'round = 4 OR id = 0', [{ id: 0, round: 5 }])
    await domains[1].remove({ id: 0 })
    expect(await latestOf(domains[0])).to.eql(roundOf(5).slice(1))
  })

  it('reports a gap if an old peer hides values that the home logs have given up', async () => {
    for (const seed of NEW_SEEDS) await net.full({ identity: keyFileOf(seed) })
    const clients = await Promise.all(range(6, 101).map((seed) => net.light({ identity: keyFileOf(seed) })))
    const domains = await Promise.all(
      clients.map((client) => client.domain({ ...FLEET, history: { bytes: '128KiB', latestBy: ['id'] } })),
    )
    for (const id of range(120)) await domains[id % 6].publish({ id, text: 'x'.repeat(500) })
    const before = await latestOf(domains[0])

    await startOld({ listen: [ANY_PORT], identity: keyFileOf(OLD_SEED) })
    const gaps = []
    const after = await fetchAll(domains[0], '', { latest: true, onGap: ({ reason }) => gaps.push(reason) })
    expect(after.length).to.be.below(before.length)
    expect(gaps.join()).to.include('behind a peer of the first release')
  })

  it('keeps key cells from an old peer that joins, and takes them up again when it has gone', async () => {
    for (const seed of NEW_SEEDS) await net.full({ identity: keyFileOf(seed) })
    const { warnings } = watch(net.peers[1])
    // Its home cell stays with the newer peers. An old root would show no removal.
    const client = await net.light({ identity: keyFileOf(105) })
    const fleet = await client.domain(FLEET)
    await publish(fleet, roundOf(0))
    await Promise.all(KEYS.slice(20).map((id) => fleet.remove({ id })))

    const old = await startOld({ listen: [ANY_PORT], identity: keyFileOf(OLD_SEED) })
    const changed = roundOf(1).slice(10, 20)
    await publish(fleet, changed)
    const expected = [...roundOf(0).slice(0, 10), ...changed]
    expect(await latestOf(fleet, 'round >= 0')).to.eql(expected)
    const { logs } = await old.call('status')
    expect(logs.filter(({ index }) => index !== 'home')).to.eql([])
    await expectNoViolation()

    await net.peers[1].stop()
    expect([await latestOf(fleet, 'round >= 0'), warnings]).to.eql([expected, []])
    await old.call('stop')
    await untilFed(client, 'round = 1', changed)
    expect(await latestOf(fleet)).to.eql(expected)
  })
})
