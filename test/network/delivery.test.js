import { expect } from 'chai'
import { createPeer, defineSchema, EventError, filter, FilterError, SchemaConflictError, SiftcastError } from 'siftcast'
import { ANY_PORT, collect, failureOf, range, Testnet, until, watch } from '../support/testnet.js'

const MiB = 1024 * 1024

describe('delivery on real peers', () => {
  const net = new Testnet()
  let publisher, subscriber
  let lastDomain = 0

  // Light peers at two different full peers, so that an event takes several hops.
  before(async () => {
    const peers = await net.grow(4, { settings: { bucketSize: 1 } })
    publisher = await net.light({ bootstrap: peers[1].addresses() })
    subscriber = await net.light({ bootstrap: peers[3].addresses() })
  })
  after(() => net.stop())

  const freshName = () => `domain-${++lastDomain}`
  const bothEnds = (nameOrSchema = freshName()) =>
    Promise.all([publisher.domain(nameOrSchema), subscriber.domain(nameOrSchema)])

  it('delivers what is published straight after start, and succeeds with no subscriber', async () => {
    const reader = collect(await (await subscriber.domain('first')).subscribe(filter`who = ${"O'Hare"}`))
    const peer = await createPeer({ bootstrap: net.peers[0].addresses() })
    try {
      const before = Date.now()
      await (await peer.domain('first')).publish({ who: "O'Hare", n: 1 })
      await (await peer.domain('unheard')).publish({ n: 2 })
      await reader.numbers(1)
      const [{ id, time, cursor, ...rest }] = reader.events
      expect(id).to.be.a('string')
      expect(cursor).to.be.a('string')
      expect(time).to.be.within(before, Date.now())
      const json = `{"who":"O'Hare","n":1}`
      expect(rest).to.eql({
        publisher: peer.id,
        json,
        data: JSON.parse(json),
        payload: undefined,
        schemaVersion: undefined,
      })
    } finally {
      await peer.stop()
    }
  })

  it('loses nothing that is published right after subscribe resolves', async () => {
    for (const n of range(40)) {
      const schema = defineSchema({ name: freshName(), attributes: { n: 'integer' }, indices: [['n']] })
      const [out, into] = await bothEnds(schema)
      const reader = collect(await into.subscribe(`n = ${n}`))
      await out.publish({ n })
      expect(await reader.numbers(1)).to.eql([n])
      await reader.subscription.close()
    }
  })

  it('serves a subscriber that came by name before there was a schema', async () => {
    const name = freshName()
    const into = await subscriber.domain(name)
    const reader = collect(await into.subscribe("net = 'us'"))
    const out = await publisher.domain(defineSchema({ name, attributes: { net: 'string' }, indices: [['net']] }))
    for (const n of range(20)) await out.publish({ n, net: n % 2 === 0 ? 'us' : 'ak' })
    expect(await reader.numbers(10)).to.have.members(range(10).map((n) => 2 * n))
    await until(() => into.schema !== undefined)
    expect(await failureOf(into.publish({ net: 5 }))).to.be.instanceOf(EventError)
  })

  it('refuses a different schema under the same version', async () => {
    const name = freshName()
    await publisher.domain(defineSchema({ name, attributes: { mag: 'number' } }))
    const error = await failureOf(subscriber.domain(defineSchema({ name, attributes: { mag: 'string' } })))
    expect(error).to.be.instanceOf(SchemaConflictError).and.instanceOf(SiftcastError)
    expect(error.message).to.include('mag')
  })

  it('carries events up to the size limit, refuses one over it, and goes on', async () => {
    const [out, into] = await bothEnds()
    const reader = collect(await into.subscribe())
    const sized = (n, bytes) => ({ n, text: 'x'.repeat(bytes - `{"n":${n},"text":""}`.length) })
    const over = failureOf(out.publish(sized(9, MiB + 1)))
    const overByPayload = failureOf(out.publish({ n: 9 }, { payload: new Uint8Array(MiB - 6) }))
    await Promise.all([
      out.publish(sized(0, 250_000)),
      out.publish(sized(1, MiB - 1)),
      out.publish(sized(2, MiB)),
      out.publish({ n: 3 }, { payload: new Uint8Array(MiB - 7) }),
      out.publish({ n: 4 }),
    ])
    expect((await over).message).to.include('eventBytes')
    expect((await overByPayload).code).to.equal('ERR_EVENT')
    expect(await reader.numbers(5)).to.eql(range(5))
    expect(reader.events.map(({ json, payload }) => json.length + (payload?.length ?? 0))).to.eql([
      250_000,
      MiB - 1,
      MiB,
      MiB,
      7,
    ])
  })

  it('keeps every byte of a payload, also when the caller reuses its buffer', async () => {
    const [out, into] = await bothEnds()
    const reader = collect(await into.subscribe())
    const payload = Buffer.from(range(256))
    const published = out.publish({ n: 0 }, { payload })
    payload.fill(0)
    await Promise.all([published, out.publish({ n: 1 }, { payload: new Uint8Array() }), out.publish({ n: 2 })])
    await reader.numbers(3)
    expect(reader.events.map((event) => event.payload)).to.eql([
      Uint8Array.from(range(256)),
      new Uint8Array(),
      undefined,
    ])
  })

  it('delivers JSON text as it was written', async () => {
    const [out, into] = await bothEnds()
    const reader = collect(await into.subscribe())
    await out.publish('{"n": 12345678901234567890, "é": 1.0}')
    await reader.numbers(1)
    expect(reader.events[0].json).to.equal('{"n": 12345678901234567890, "é": 1.0}')
  })

  it('takes 50,000 events in a tight loop, in order', async () => {
    const [out, into] = await bothEnds()
    const reader = collect(await into.subscribe())
    await Promise.all(range(50_000).map((n) => out.publish({ n })))
    expect((await reader.numbers(50_000)).join()).to.equal(range(50_000).join())
    expect(new Set(reader.events.map(({ id }) => id)).size).to.equal(50_000)
    expect(publisher.status().queuedBytes).to.equal(0)
  })

  it('lets a subscriber that stopped reading fall behind and catch up, holding up no one', async () => {
    const maxSubscriptionBytes = 64 * 1024
    const slowPeer = await net.light({ limits: { maxSubscriptionBytes } })
    const [out, into] = await bothEnds('slow')
    const stalled = await (await slowPeer.domain('slow')).subscribe()
    const reader = collect(await into.subscribe())
    await Promise.all(range(5000).map((n) => out.publish({ n, text: 'x'.repeat(1000) })))
    expect(await reader.numbers(5000)).to.eql(range(5000))
    const [{ queuedBytes }] = await until(
      () => slowPeer.status().subscriptions.some(({ lag }) => lag > 0) && slowPeer.status().subscriptions,
    )
    expect(queuedBytes).to.be.below(2 * MiB)
    expect(await collect(stalled).numbers(5000)).to.eql(range(5000))
  })

  it('drains on stop', async () => {
    const reader = collect(await (await subscriber.domain('drained')).subscribe())
    const peer = await net.light()
    const out = await peer.domain('drained')
    for (const n of range(1000)) void out.publish({ n })
    await peer.stop()
    expect(await reader.numbers(1000)).to.eql(range(1000))
    expect((await failureOf(out.publish({ n: 0 }))).code).to.equal('ERR_STOPPED')
    expect((await failureOf(out.subscribe())).code).to.equal('ERR_STOPPED')
    expect((await failureOf(peer.domain('other'))).code).to.equal('ERR_STOPPED')
  })

  it('closes a subscription when its loop is left, and ends the loop when it is closed', async () => {
    const [out, into] = await bothEnds()
    const left = await into.subscribe()
    const reader = collect(await into.subscribe())
    await out.publish({ n: 0 })
    for await (const { data } of left) if (data.n === 0) break
    await out.publish({ n: 1 })
    expect(await reader.numbers(2)).to.eql([0, 1])
    await reader.subscription.close()
    expect(await reader.ended).to.equal(undefined)
    expect(subscriber.status().subscriptions.filter(({ domain }) => domain === into.name)).to.eql([])
  })

  it('tells a bulk publisher whether anyone was subscribed', async () => {
    const [out, into] = await bothEnds()
    const events = range(3000).map((n) => ({ json: `{"n":${n}}`, data: { n } }))
    expect(await out.publishAdmitted(events.slice(0, 1))).to.eql({ subscribers: false })
    const subscription = await into.subscribe('n > 0')
    expect(await out.publishAdmitted(events.slice(1))).to.eql({ subscribers: true })
    const numbers = []
    while (numbers.length < 2999) {
      const batch = await subscription.read()
      numbers.push(...batch.map(({ data }) => data.n))
      subscription.consumed(batch.length)
    }
    expect(numbers).to.eql(range(2999, 1))
  })

  it('refuses a bad filter, and warns of a doubtful one', async () => {
    const [, into] = await bothEnds()
    const { warnings } = watch(subscriber)
    expect(await failureOf(into.subscribe('a = = 1'))).to.be.instanceOf(FilterError)
    await into.subscribe('origin = SFO')
    expect(warnings.map(({ kind }) => kind)).to.eql(['filter'])
  })

  it('rejects each call with the reason of its signal', async () => {
    const [out, into] = await bothEnds()
    const reason = new Error('enough')
    for (const call of [
      (signal) => createPeer({ listen: [ANY_PORT], signal }),
      (signal) => subscriber.domain(freshName(), { signal }),
      (signal) => out.publish({ n: 0 }, { signal }),
      (signal) => into.subscribe('', { signal }),
    ]) {
      const controller = new AbortController()
      const failure = failureOf(call(controller.signal))
      controller.abort(reason)
      expect(await failure).to.equal(reason)
    }
    expect(subscriber.status().subscriptions.filter(({ domain }) => domain === into.name)).to.eql([])
  })
})
