import { createHash } from 'node:crypto'
import { peerIdFromString } from '@libp2p/peer-id'
import { expect } from 'chai'
import { defineSchema } from 'siftcast'
import { expectedRows, flightsWorkload } from '../support/flights.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'

const PEERS = 20
const ascending = (numbers) => numbers.toSorted((a, b) => a - b)

function closestPeer(peers, key) {
  const distance = ({ id }) => {
    const position = createHash('sha256').update(peerIdFromString(id).toMultihash().bytes).digest('hex')
    return BigInt(`0x${position.slice(0, key.length)}`) ^ BigInt(`0x${key}`)
  }
  return peers.reduce((best, peer) => (distance(peer) < distance(best) ? peer : best)).id
}

/** Every key that any peer has a tree or a log for has one root: the peer closest to it. */
function expectOneRootPerKey(peers) {
  const roots = new Map()
  for (const peer of peers) {
    const { trees, logs } = peer.status()
    for (const { key, root } of [...trees, ...logs]) {
      if (!roots.has(key)) roots.set(key, new Set())
      if (root) roots.get(key).add(peer.id)
    }
  }
  expect(roots.size).to.be.at.least(8)
  for (const [key, found] of roots) expect([...found], `the roots of ${key}`).to.eql([closestPeer(peers, key)])
}

/** The most links between any peer and the root of a tree that it is in. */
function greatestDepth(peers) {
  const parents = new Map(
    peers.flatMap((peer) => peer.status().trees.map(({ key, parent }) => [`${key} ${peer.id}`, parent])),
  )
  const depth = (key, id) => (parents.get(`${key} ${id}`) ? 1 + depth(key, parents.get(`${key} ${id}`)) : 0)
  return Math.max(...[...parents.keys()].map((place) => depth(...place.split(' '))))
}

describe('the flights workload on real peers', function () {
  this.timeout(120_000)
  const net = useTestnet()

  async function run(seed, settings) {
    const { rows, schema, subscriptions, publishers } = flightsWorkload({ seed, peers: PEERS, subscriptions: 200 })
    const peers = await net.grow(PEERS, { settings })
    const domains = await Promise.all(peers.map((peer) => peer.domain(defineSchema(schema))))
    const light = await net.light()
    const lightWish = {
      filter: "origin = 'SFO' AND delay >= 10",
      matches: (row) => row.origin === 'SFO' && row.delay >= 10,
    }
    const lightDomain = await light.domain(schema.name)

    const readers = await Promise.all(
      [...subscriptions, lightWish].map(async (wish) => ({
        filter: wish.filter,
        expected: expectedRows(wish, rows),
        reader: collect(await (domains[wish.peer] ?? lightDomain).subscribe(wish.filter)),
      })),
    )
    await Promise.all(rows.map((row, n) => domains[publishers[n]].publish({ ...row, n })))

    for (const { expected, reader } of readers) await reader.numbers(expected.length)
    await until(() =>
      peers.every((peer) => peer.status().subscriptions.every(({ lag, queuedBytes }) => lag + queuedBytes === 0)),
    )
    for (const { filter, expected, reader } of readers) {
      expect(ascending(await reader.numbers(0)), filter).to.eql(expected)
      for (const { data, publisher } of reader.events) {
        expect(JSON.stringify(data)).to.equal(JSON.stringify({ ...rows[data.n], n: data.n }))
        expect(publisher).to.equal(peers[publishers[data.n]].id)
      }
    }
    expect(readers.reduce((sum, { expected }) => sum + expected.length, 0)).to.be.above(5000)
    expect(light.status().counters.copiesReceived).to.equal(readers.at(-1).expected.length)
    expectOneRootPerKey(peers)
    return peers
  }

  it('gives 200 subscriptions on 20 peers exactly their events', async () => {
    await run(1, {})
  })

  it('does the same through deep trees, with 2 neighbours per bucket', async () => {
    expect(greatestDepth(await run(2, { bucketSize: 2 }))).to.be.at.least(3)
  })

  for (const size of [1, 2, 3]) {
    it(`has one root per key among ${size}`, async () => {
      const peers = await net.grow(size)
      const domains = await Promise.all(peers.map((peer) => peer.domain('small')))
      const readers = await Promise.all(domains.map(async (domain) => collect(await domain.subscribe())))
      await Promise.all(domains.map((domain, n) => domain.publish({ n })))
      for (const reader of readers) expect(ascending(await reader.numbers(size))).to.eql(range(size))
      expectOneRootPerKey(peers)
    })
  }
})
