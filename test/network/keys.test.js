import { readFile } from 'node:fs/promises'
import { expect } from 'chai'
import { createPeer, defineSchema, KeyFileError, RefusedError } from 'siftcast'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

describe('keys, owners and validators on real peers', () => {
  const net = useTestnet()

  it('lets two light peers share one identity', async () => {
    const { path, id } = await net.key('identity')
    const reader = collect(await (await (await net.full()).domain('shared')).subscribe())
    const twins = [await net.light({ identity: path }), await net.light({ identity: await readFile(path) })]
    await Promise.all(twins.map(async (twin, n) => (await twin.domain('shared')).publish({ n })))
    expect(await reader.numbers(2)).to.have.members([0, 1])
    expect(reader.events.map(({ publisher }) => publisher)).to.eql([id, id])
  })

  it('admits only peers with the network key, and tells the others why, well before their deadline', async () => {
    const [right, wrong] = [(await net.key('network')).path, (await net.key('network')).path]
    const closed = await net.full({ networkKey: right })
    const open = await net.full({ bootstrap: [] })
    const reader = collect(await (await closed.domain('club')).subscribe())
    await (await (await net.full({ networkKey: right })).domain('club')).publish({ n: 1 })
    expect(await reader.numbers(1)).to.eql([1])

    const attempts = [
      [closed, wrong],
      [closed, undefined],
      [open, right],
    ]
    const failures = attempts.map(([peer, networkKey]) =>
      failureOf(createPeer({ bootstrap: peer.addresses(), networkKey, connectTimeoutMs: 600_000 })),
    )
    for (const { code, message } of await Promise.all(failures)) {
      expect(code).to.equal('ERR_NO_NETWORK')
      expect(message).to.include('wrong or missing network key')
    }
  })

  it('shows a payload only to those with its key, and tells those with another', async () => {
    const [right, wrong] = [(await net.key('payload')).path, (await net.key('payload')).path]
    const full = await net.full({ dataDir: await net.folder() })
    const light = await net.light()
    const { warnings } = watch(full)
    const schema = defineSchema({ name: 'sealed', history: { age: '1h' } })
    const read = async (payloadKey, options) =>
      collect(await (await full.domain(schema, { payloadKey })).subscribe('', options))
    const [friend, carrier, stranger] = await Promise.all([read(right), read(undefined), read(wrong)])
    const mistaken = await read(wrong, { durable: 'kept' })
    const out = await light.domain(schema, { payloadKey: right })
    const payload = new TextEncoder().encode('attack at dawn')
    await out.publish({ n: 0 }, { payload })
    await out.publish({ n: 1 })

    await Promise.all([friend.numbers(2), carrier.numbers(2)])
    expect(friend.events[0].payload).to.eql(payload)
    expect(carrier.events[0].payload).to.have.length(payload.length + 40)
    expect(Buffer.from(carrier.events[0].payload).includes('dawn')).to.equal(false)
    expect(await stranger.numbers(1)).to.eql([1])
    expect(warnings.map(({ kind }) => kind)).to.include('payloadKey')
    expect(full.status().nodeCounters.undecryptable).to.equal(2)

    expect(await mistaken.ended).to.be.instanceOf(KeyFileError)
    expect(await (await read(right, { durable: 'kept' })).numbers(2)).to.eql([0, 1])
  })

  it('lets only the owner and its publishers into an owned domain', async () => {
    const [ownerKey, guestKey] = [await net.key('identity'), await net.key('identity')]
    const name = `news@${ownerKey.id}`
    const [full] = await net.grow(2)
    const [owner, guest, stranger] = await Promise.all(
      [ownerKey, guestKey, {}].map(({ path }) => net.light({ identity: path })),
    )
    await (await owner.domain(defineSchema({ name, publishers: [guestKey.id] }))).publish({ n: -1 })
    const reader = collect(await (await full.domain(name)).subscribe('n >= 0'))
    const [asGuest, asStranger] = [await guest.domain(name), await stranger.domain(name)]

    await asGuest.publish({ n: 0 })
    expect(await failureOf(asStranger.publish({ n: 100 }))).to.be.instanceOf(RefusedError)
    expect(await failureOf(stranger.domain(defineSchema({ name, version: 9 })))).to.be.instanceOf(RefusedError)
    const asOwner = await owner.domain(defineSchema({ name, version: 2 }))
    await until(() => asGuest.schema.version === 2)
    expect(await failureOf(asGuest.publish({ n: 101 }))).to.be.instanceOf(RefusedError)
    await asOwner.publish({ n: 1 })
    expect(await reader.numbers(2)).to.have.members([0, 1])
  })

  it('withholds and counts what a validator rejects, throws on or hangs on, and keeps the order of the rest', async () => {
    const peer = await net.full({ limits: { validatorTimeoutMs: 100 } })
    const { warnings } = watch(peer)
    const behaviours = [
      () => true,
      () => false,
      () => JSON.parse('{'),
      () => new Promise(() => undefined),
      () => Promise.reject(new Error('no')),
      () => 'yes',
      () => Promise.resolve(true),
    ]
    const domain = await peer.domain('judged', { validator: ({ data }) => behaviours[data.n % 7]() })
    const reader = collect(await domain.subscribe())
    for (const n of range(14)) await domain.publish({ n })
    expect(await reader.numbers(4)).to.eql([0, 6, 7, 13])
    expect(peer.status().nodeCounters.rejected).to.equal(10)
    expect(warnings.map(({ kind }) => kind)).to.eql(['validator'])
    await until(() => peer.status().subscriptions[0].queuedBytes === 0)
  })
})
