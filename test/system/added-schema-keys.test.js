// A schema key that the first release does not know, in a network where that release runs.
import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { runCli } from '../support/cli.js'
import { ANY_PORT, collect, failureOf, until, useTestnet } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const IMPATIENT = { settings: { acknowledgeTimeoutMs: 6000 } }

describe('minReplicas beside the first release', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)

  it('survives on an old peer and its disk, gets no acknowledgement from it, and holds after its upgrade', async () => {
    const [dataDir, owner] = [await net.folder(), await net.key('identity')]
    const name = `orders@${owner.id}`
    const lightOwner = (address) => net.light({ identity: owner.path, bootstrap: [address], ...IMPATIENT })
    const before = await startOld({ listen: [ANY_PORT], dataDir })
    const announcer = await lightOwner(before.address)
    await announcer.domain(defineSchema({ name, minReplicas: 2, history: { age: '1h' } }))
    await announcer.stop()
    expect((await before.call('status')).violations).to.eql([])
    await before.call('stop')

    const old = await startOld({ listen: [ANY_PORT], dataDir })
    const shown = await runCli(['schema', 'show', name, '--bootstrap', old.address])
    expect(shown.stdout).to.include('minReplicas: 2')
    const publisher = await lightOwner(old.address)
    const orders = await publisher.domain(name)
    const underOld = await failureOf(orders.publish({ n: 1 }))
    expect(underOld.code).to.equal('ERR_NOT_ACKNOWLEDGED')
    expect(underOld.message).to.include(`${old.id}, whose release does not know minReplicas`)
    expect((await old.call('status')).violations).to.eql([])
    await Promise.all([publisher.stop(), old.call('stop')])

    const upgraded = await net.full({ dataDir })
    const again = await (await lightOwner(upgraded.addresses()[0])).domain(name)
    expect((await failureOf(again.publish({ n: 2 }))).message).to.include(
      'needs 2 holders (minReplicas), and has only 1',
    )
    expect(upgraded.status().logs.filter(({ entries }) => entries > 0)).to.eql([])
    await net.full()
    await again.publish({ n: 3 })
    const stored = []
    for await (const { data } of again.fetch('')) stored.push(data.n)
    // The last resend of the second may still wait at the root when the other peer joins.
    expect(stored.join()).to.be.oneOf(['3', '2,3'])
  })

  it('holds an old publisher to it under a new root', async () => {
    const root = await net.full()
    await root.domain(defineSchema({ name: 'orders', minReplicas: 2 }))
    const old = await startOld({ bootstrap: root.addresses(), ...IMPATIENT })

    expect((await failureOf(old.call('publish', 'orders', [{ n: 1 }]))).message).to.include('no acknowledgement')
    await net.full()
    await old.call('publish', 'orders', [{ n: 2 }])
    expect((await old.call('status')).violations).to.eql([])
  })
})

describe('arrays and synonyms beside the first release', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)

  it('pass through an old peer, which takes neither for a breach, and hold for the peers behind it', async () => {
    const old = await startOld({ listen: [ANY_PORT] })
    const light = () => net.light({ bootstrap: [old.address] })
    const attributes = {
      kind: { type: 'string', synonyms: [['car', 'automobile']] },
      tags: { type: 'array', of: 'string' },
    }
    await (await light()).domain(defineSchema({ name: 'ads', attributes, indices: [['kind']] }))
    const shown = await runCli(['schema', 'show', 'ads', '--bootstrap', old.address])
    expect(shown.stdout).to.include('tags: { type: array, of: string }').and.include('[ automobile, car ]')

    const ads = await (await light()).domain('ads')
    const cars = collect(await ads.subscribe("kind = 'car'"))
    await old.call('open', 1, 'ads', "kind = 'car'", {})
    await old.call('read', 1)
    expect((await failureOf(ads.publish({ tags: 'red' }))).message).to.include('"tags" must be an array')
    const events = ['automobile', 'bus', 'car'].map((kind, n) => ({ kind, n, tags: ['red'] }))
    await old.call('publish', 'ads', events)

    expect(await cars.numbers(2)).to.eql([0, 2])
    const { data } = await until(async () => (await old.call('take', 1)).arrivals[0])
    expect(data, 'an old subscriber has no synonyms').to.eql(events[2])
    expect((await old.call('status')).violations).to.eql([])
  })
})
