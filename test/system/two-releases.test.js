// The promises of docs/guarantees.md, in a network where half of the peers run the first release.
import { expect } from 'chai'
import { until } from '../support/testnet.js'
import { useFirstRelease } from './old-peers.js'
import { Ledger } from './ledger.js'
import { Network, RELEASES } from './network.js'

const INDEXED = {
  attributes: { by: 'number', kind: 'string', size: { type: 'number', intervals: [2, 4, 6, 8] } },
  indices: [['kind'], ['size']],
}
const HISTORY = { ...INDEXED, history: { age: '1h', latestBy: ['by', 'kind'] } }

const ALL = { filter: '', matches: () => true, order: 'publisher' }
const ONE_CELL = { filter: "kind = 'a'", matches: ({ kind }) => kind === 'a', order: 'publisher' }
const FOUR_CELLS = { filter: 'size >= 3', matches: ({ size }) => size >= 3, order: 'cell' }
const NO_INDEX = { filter: 'n >= 7', matches: ({ n }) => n >= 7, order: 'cell' }
const inOrder = (options) => ({ ...FOUR_CELLS, options, order: 'publisher' })
const ORDERED = inOrder({ ordered: true })
const DURABLE = inOrder({ durable: 'reader' })
const STORED = { ...ALL, options: { fetch: true } }
const LIVE = [ONE_CELL, FOUR_CELLS, NO_INDEX, ORDERED]

const withTagsAndWords = (n) => ({
  tags: [['x'], ['y'], ['x', 'y'], 'x'][n % 4],
  größe: n % 7 === 0 ? 'Très Grand' : n % 5,
})
const tagged = (tag) => [`'${tag}' IN tags`, ({ tags }) => Array.isArray(tags) && tags.includes(tag)]
/** The first two become one filter for the first release. The last is on a key, by which latest values are sifted. */
const LATER = [
  tagged('x'),
  tagged('y'),
  ["größe CONTAINS 'tres' OR NOT n % 9 > 0", ({ n }) => n % 7 === 0 || n % 9 === 0],
  ['+größe IS NULL', ({ n }) => n % 7 === 0],
  ['DISTANCE(size, 0, 7, 0) < 120000', ({ size }) => Math.abs(size - 7) <= 1],
  ["kind ILIKE 'A'", ({ kind }) => kind === 'a'],
].map(([filter, matches]) => ({ filter, matches, order: 'cell' }))

const MIXED = ['first → current', 'current → first']
const EVERY_PAIR = [...MIXED, 'first → first', 'current → current']

function latestOf(events) {
  return [...new Map(events.map((event) => [`${event.data.by} ${event.data.kind}`, event])).values()]
}

useFirstRelease()

for (const isForced of [false, true]) {
  describe(`two releases in one network, with index trees ${isForced ? 'forced' : 'as by default'}`, function () {
    // The tests share a network, which a failure may leave in any state.
    this.bail(true)
    let net
    before(() => (net = new Network(isForced ? { minPeersForIndices: 0 } : {})).start())
    afterEach(() => Promise.all(net.members.map((member) => member.expectNoViolation())))
    after(() => net.stop())

    const lightOf = (release) => net.light.find((member) => member.release === release)

    async function ledgerOf(prefix, schema, release = 'current', moreOf) {
      const name = net.spreadName(prefix)
      await lightOf(release).call('announce', { name, ...schema })
      return new Ledger(name, moreOf)
    }

    /** Who stands above whom, by release. A tree's `parent` and a log's `holders` are peer ids. */
    async function expectMixedRoles(domain) {
      const { trees, logs } = await net.survey(domain)
      const below = (list) => list.map(({ parent, member }) => `${net.releaseOf(parent)} → ${member.release}`)
      const forwarded = trees
        .filter(({ root }) => !root)
        .flatMap(({ member, children }) => children.map((child) => ({ member, child })))
        .filter(({ child }) => child.full)
        .map(({ member, child }) => `${member.release} → ${net.releaseOf(child.peer)}`)
      const held = logs
        .filter(({ root, index }) => root && index === 'home')
        .flatMap(({ member, holders }) => holders.map((holder) => `${member.release} → ${net.releaseOf(holder)}`))
      expect(below(trees.filter(({ member }) => !member.isFull)), 'gateways').to.include.members(EVERY_PAIR)
      expect(forwarded, 'forwarders').to.include.members(MIXED)
      expect(held, 'roots and holders').to.include.members(MIXED)
      return trees
    }

    it('delivers each match once and in order, with no schema', async () => {
      const ledger = new Ledger(net.spreadName('plain'))
      const readers = await ledger.read(net.members, [ALL, ONE_CELL, inOrder({})])
      for (const count of [1, 100, 1]) await ledger.publish(net.members, count)
      await expectMixedRoles(ledger.domain)
      await ledger.expectDelivered(readers)
    })

    it('delivers each match once and in order, with indices', async () => {
      const ledger = await ledgerOf('indexed', INDEXED)
      const readers = await ledger.read(net.members, LIVE)
      for (const count of [1, 100, 1]) await ledger.publish(net.members, count)
      const indexTrees = (await expectMixedRoles(ledger.domain)).filter(({ index }) => index !== 'home')
      const releasesIn = (trees) => trees.map(({ member }) => member.release)
      expect(releasesIn(indexTrees.filter(({ root }) => root)), 'roots of indices').to.include.members(RELEASES)
      const subscribed = releasesIn(indexTrees.filter(({ member }) => !member.isFull))
      expect(subscribed, 'light peers in index trees').to.include.members(isForced ? RELEASES : ['first'])
      await ledger.expectDelivered(readers)
    })

    it('lets slow readers fall behind and catch up, holding up no one', async () => {
      const ledger = await ledgerOf('slow', INDEXED)
      const slow = await ledger.open(net.light, [FOUR_CELLS, ORDERED])
      const quick = await ledger.read(net.members, [FOUR_CELLS])
      for (let round = 0; round < 4; round++) await ledger.publish(net.members, 200)
      await ledger.expectDelivered(quick)
      for (const member of net.light) {
        const { subscriptions } = await member.call('status')
        expect(Math.max(...subscriptions.map(({ lag }) => lag)), `the lag of ${member.name}`).to.be.above(0)
      }
      await ledger.expectDelivered(await Promise.all(slow.map((reader) => reader.read())))
    })

    it('serves history: fetch, since, latest and durable', async () => {
      const ledger = await ledgerOf('history', HISTORY, 'first')
      const durable = await ledger.read(net.members, [DURABLE])
      await ledger.publish(net.members)
      await Promise.all(durable.map((reader) => reader.close()))
      // A moment that lies clear of both rounds, on clocks that count whole milliseconds.
      const [earlier, since] = [ledger.events.length, Date.now() + 3]
      await until(() => Date.now() > since + 3)
      await ledger.publish(net.members)

      const fetch = async (options, events, order = 'publisher') => {
        const wanted = { ...FOUR_CELLS, options: { fetch: true, ...options }, order }
        await ledger.expectDelivered(await ledger.read(net.members, [wanted]), events)
      }
      const [stored, latest] = [ledger.events.length, latestOf(ledger.events)]
      await fetch({}, ledger.events)
      await fetch({ since }, ledger.events.slice(earlier))
      await fetch({ latest: true }, latest, 'none')

      const fromLatest = await ledger.read(net.members, [{ ...FOUR_CELLS, options: { latest: true } }])
      const fromStart = await ledger.read(net.members, [inOrder({ since: 'all' })])
      await Promise.all(durable.map(async (reader) => (await reader.open()).read()))
      await ledger.publish(net.members)
      await ledger.expectDelivered([...fromStart, ...durable])
      await ledger.expectDelivered(fromLatest, [...latest, ...ledger.events.slice(stored)])
    })

    // Index trees change nothing in what that release is sent.
    if (!isForced) {
      it('serves filters that the first release cannot read, through it and from it', async () => {
        const ledger = await ledgerOf('later', HISTORY, 'first', withTagsAndWords)
        const [current, first] = ['current', 'first'].map((release) =>
          net.members.filter((one) => one.release === release),
        )
        const leaving = await ledger.read(current, LATER.slice(0, 1))
        const staying = [...(await ledger.read(current, LATER.slice(1, 2))), ...(await ledger.read(first, [NO_INDEX]))]
        await ledger.publish(net.members)
        await expectMixedRoles(ledger.domain)
        await ledger.expectDelivered(leaving)
        await ledger.publish(net.members)
        await ledger.expectDelivered(staying)

        const stored = ledger.events.length
        const live = await ledger.read(current, LATER.slice(2))
        await ledger.publish(net.members)
        await ledger.expectDelivered(live, ledger.events.slice(stored))
        for (const [options, events, order] of [
          [{ fetch: true }, ledger.events, 'publisher'],
          [{ since: 'all' }, ledger.events, 'publisher'],
          [{ fetch: true, latest: true }, latestOf(ledger.events), 'none'],
        ]) {
          const wants = LATER.map((wanted) => ({ ...wanted, options, order }))
          await ledger.expectDelivered(
            await ledger.read(
              current.filter(({ isFull }) => !isFull),
              wants,
            ),
            events,
          )
        }
      })
    }

    it('reports a gap to a durable reader that history has left behind', async () => {
      const ledger = await ledgerOf('trimmed', { ...INDEXED, history: { bytes: '16KiB' } })
      const readers = await ledger.read(net.light, [DURABLE])
      await Promise.all(readers.map((reader) => reader.close()))
      for (let round = 0; round < 5; round++) await ledger.publish(net.members, 100)
      for (const reader of readers) {
        await (await reader.open()).read()
        await reader.collect(() => reader.arrivals.some(({ gap }) => gap))
        await reader.close()
        expect(
          reader.arrivals.filter(({ gap }) => gap),
          reader.name,
        ).not.to.be.empty
      }
    })

    it('loses nothing while each release changes the schema', async () => {
      const ledger = await ledgerOf('changing', { ...INDEXED, indices: [['kind']] })
      const moving = [ONE_CELL, FOUR_CELLS].map((wanted) => ({ ...wanted, order: 'none' }))
      const readers = await ledger.read(net.members, [...moving, ORDERED])
      for (const [release, version, indices] of [
        ['first', 2, [['size']]],
        ['current', 3, [['kind', 'size']]],
      ]) {
        const hasIt = async (member) =>
          (await member.call('status')).domains.some((each) => each.name === ledger.domain && each.version === version)
        await ledger.publishThrough(net.members, async () => {
          await lightOf(release).call('announce', { name: ledger.domain, ...INDEXED, version, indices })
          for (const member of net.members) await until(() => hasIt(member), `version ${version} on ${member.name}`)
        })
      }
      await ledger.expectDelivered(readers)
    })

    for (const release of RELEASES) {
      it(`loses nothing when a root of the ${release} release is killed`, async () => {
        const ledger = await ledgerOf(`killed-${release}`, HISTORY)
        const readers = await ledger.read(net.members, LIVE)
        await ledger.publish(net.members)
        const { logs } = await net.survey(ledger.domain)
        const isHeldByOther = ({ holders }) => holders.some((holder) => net.releaseOf(holder) !== release)
        const victim = logs.find(
          (log) => log.root && log.index === 'home' && log.member.release === release && isHeldByOther(log),
        )?.member
        expect(victim, 'a root whose holder runs the other release').to.exist
        const others = net.members.filter((member) => member !== victim)
        await ledger.publishThrough(others, async () => {
          await victim.expectNoViolation()
          await victim.kill()
        })
        await ledger.expectDelivered(readers.filter(({ member }) => member !== victim))
        await ledger.expectDelivered(await ledger.read(others, [STORED]))
        await victim.start(others[0])
      })
    }

    it('loses nothing while the full peers are upgraded one by one, on their data directories', async () => {
      const ledger = await ledgerOf('upgraded', HISTORY, 'first')
      const old = net.full.filter(({ release }) => release === 'first')
      const others = net.members.filter((member) => !old.includes(member))
      const readers = await ledger.read(others, [FOUR_CELLS, ORDERED])
      const durable = await ledger.read(old, [DURABLE])
      await ledger.publish(net.members)
      for (const reader of durable) {
        const { member } = reader
        await ledger.publishThrough([lightOf('first'), lightOf('current')], async () => {
          await member.expectNoViolation()
          await member.call('stop')
          await reader.collect()
          await member.kill()
          member.release = 'current'
          await member.start(others[0])
          await (await reader.open()).read()
        })
      }
      await ledger.publish(net.members)
      await ledger.expectDelivered([...readers, ...durable])
      await ledger.expectDelivered(await ledger.read(net.members, [STORED]))
    })
  })
}
