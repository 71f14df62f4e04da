// Groups, requests, attachments and a total order, in a network where the first release runs.
import { expect } from 'chai'
import { randomBytes } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import { defineSchema } from '../../index.js'
import { ANY_PORT, collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const history = { age: '1h' }
const violationsOf = async (old) => (await old.call('status')).violations

/** Gives what waits for the first `count` arrivals of an old peer's subscription. */
async function subscribeOn(old, name) {
  const all = []
  await old.call('open', 1, name, '', {})
  await old.call('read', 1)
  return (count) => until(async () => all.push(...(await old.call('take', 1)).arrivals) >= count && all)
}

describe('shared work beside the first release', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)

  it('goes round old full peers, whose events are jobs, and who get an event without its attachment', async () => {
    const [first, second] = await net.grow(2)
    const joining = { listen: [ANY_PORT], bootstrap: first.addresses() }
    const olds = [await startOld(joining), await startOld(joining)]
    const bytes = randomBytes(1_000_000)

    // Each name has other roots, so some fall on the old peers.
    for (const name of ['a', 'b', 'c', 'd']) {
      const here = await first.domain(defineSchema({ name, history }))
      const there = await second.domain(name)
      const arrivals = await subscribeOn(olds[0], name)
      const jobs = collect(await there.consume('', { group: 'g' }))
      await there.serve('', ({ data }) => data)
      await olds[1].call('publish', name, [{ n: 0 }])
      await here.publish({ n: 1 }, { attachment: bytes })

      expect(await jobs.numbers(2)).to.have.members([0, 1])
      const { attachment } = jobs.events.find(({ data }) => data.n === 1)
      expect(bytes.equals(await buffer(attachment.stream()))).to.equal(true)
      expect((await here.request({ n: 2 })).data).to.eql({ n: 2 })
      expect((await arrivals(2)).map(({ data }) => data)).to.have.deep.members([{ n: 0 }, { n: 1 }])
    }
    expect(await Promise.all(olds.map(violationsOf))).to.eql([[], []])
  })

  it('is refused behind an old gateway, by its name', async () => {
    const old = await startOld({ listen: [ANY_PORT] })
    const light = await net.light({ bootstrap: [old.address] })
    const work = await light.domain(defineSchema({ name: 'work', history }))
    const calls = [
      work.consume('', { group: 'g' }),
      work.serve('', () => ({})),
      work.request({}),
      work.publish({}, { attachment: randomBytes(10) }),
    ]

    for (const { code, message } of await Promise.all(calls.map(failureOf)))
      expect([code, message.includes(old.id)], message).to.eql(['ERR_REFUSED', true])
    expect(await violationsOf(old)).to.eql([])
  })

  it('has old light publishers and subscribers in a total order', async () => {
    const [first, second] = await net.grow(2)
    const here = await first.domain(defineSchema({ name: 'ledger', order: 'total', history }))
    const olds = await Promise.all([first, second].map((peer) => startOld({ bootstrap: peer.addresses() })))
    const ours = collect(await (await second.domain('ledger')).subscribe())
    const theirs = await subscribeOn(olds[0], 'ledger')
    const inTurn = async (publish, from) => {
      for (const n of range(50, from)) await publish({ n })
    }
    await Promise.all([
      inTurn((data) => here.publish(data), 0),
      ...olds.map((old, at) => inTurn((data) => old.call('publish', 'ledger', [data]), 50 * (at + 1))),
    ])

    const order = await ours.numbers(150)
    expect(order).to.have.members(range(150))
    expect((await theirs(150)).map(({ data }) => data?.n)).to.eql(order)
    expect(await Promise.all(olds.map(violationsOf))).to.eql([[], []])
  })
})
