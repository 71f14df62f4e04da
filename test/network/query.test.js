import { expect } from 'chai'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

const HOUR_MS = 3_600_000
const history = { age: '1h' }

/** Starts a query, and reads it in the background once it is in force. */
async function started(peer, text, options) {
  const query = peer.query(text, options)
  await query.ready
  const { events: results, ended } = collect(query)
  const first = async (count) => {
    await until(
      () => results.length >= count,
      () => `${count} results, of which came ${JSON.stringify(results)}`,
    )
    return results
  }
  return { query, results, ended, first }
}

describe('queries on a network', () => {
  const net = useTestnet()

  it('close a window and fire NOT FOLLOWED BY on a quiet stream, and subscribe only to candidates', async () => {
    const [full, asker] = [await net.full(), await net.light()]
    const options = { time: 't', latenessMs: 200 }
    const counts = await started(asker, 'SELECT COUNT(*) AS n FROM orders WHERE id > 0 WINDOW 100ms', options)
    const text = 'SELECT o.id FROM orders o NOT FOLLOWED BY payments p ON p.order = o.id AND p.ok WITHIN 300ms'
    const unpaid = await started(asker, text, options)
    const filters = asker.status().subscriptions.map(({ domain, filter }) => `${domain}: ${filter}`)
    expect(filters).to.have.members(['orders: id > 0', 'orders: ', 'payments: ok'])

    const [orders, payments] = [await full.domain('orders'), await full.domain('payments')]
    await Promise.all([
      payments.publish({ order: 1, ok: true, t: 50 }),
      ...[1, 2].map((id) => orders.publish({ id, t: id })),
    ])
    expect(await counts.first(1)).to.eql([{ n: 2 }])
    expect(await unpaid.first(1)).to.eql([{ id: 2 }])
    await Promise.all([counts.query.close(), unpaid.query.close()])
    expect([await counts.ended, await unpaid.ended]).to.eql([undefined, undefined])
    expect(asker.status().subscriptions).to.be.empty
  })

  it('count and warn of events that are late, have no time or lie far ahead, and go on', async () => {
    const peer = await net.full()
    const { warnings } = watch(peer)
    const { query, first } = await started(peer, 'SELECT SUM(n) AS n FROM e WINDOW 1h', { time: 't', latenessMs: 0 })
    const domain = await peer.domain('e')
    const send = (...events) => Promise.all(events.map(([n, t]) => domain.publish({ n, t })))
    await send([1, 0], [2, '2999-01-01'], [4, 'soon'], [8])
    await until(() => warnings.length >= 2)
    await send([16, 1], [32, HOUR_MS])
    await first(1)
    await send([64, 2], [128, 3], [256, 2 * HOUR_MS])
    expect(await first(2)).to.eql([{ n: 17 }, { n: 32 }])
    await query.close()
    const told = warnings.map(({ kind, message }) => `${kind}: ${message}`).join('\n')
    expect(told)
      .to.match(/^late: 2 events came too late/m)
      .and.match(/^time: 2 events had no usable time/m)
    expect(told).to.match(/^time: 1 event dated far in the future.*2999-01-01/m)
  })

  it('go from stored to live events with no hole and no repeat, while publishers carry on', async () => {
    const peers = [await net.full(), await net.light()]
    const domain = await peers[0].domain({ name: 'e', history })
    let sent = 0
    const publish = () => Promise.all(range(20).map(() => domain.publish({ n: sent++ })))
    await publish()
    const query = peers[1].query('SELECT n FROM e', { since: 'all' })
    let isReady = false
    void query.ready.then(() => (isReady = true))
    await until(async () => (await publish(), isReady), 'the query', { pollMs: 0 })
    await publish()
    const numbers = []
    for await (const { n } of query) if (numbers.push(n) && n === sent - 1) break
    expect(numbers).to.eql(range(sent))
    expect(peers[1].status().subscriptions).to.be.empty
  })

  it('hold their clock for a reader that is slow, and lose nothing of what waited', async () => {
    const [full, asker] = [await net.full(), await net.light({ limits: { maxSubscriptionBytes: 2000 } })]
    const query = asker.query('SELECT COUNT(*) AS n FROM e WINDOW 1h', { time: 't', latenessMs: 0 })
    await query.ready
    const domain = await full.domain('e')
    // Newest first, so that all the rest would be late if the clock moved before they were read.
    for (const hour of [2, ...Array(15).fill(1), ...Array(15).fill(0)])
      await Promise.all(range(10).map(() => domain.publish({ t: hour * HOUR_MS })))
    await until(() => asker.status().subscriptions[0].lag > 0)
    const counts = []
    for await (const { n } of query) if (counts.push(n) === 2) break
    expect(counts).to.eql([150, 150])
  })

  it('hold their clock while the peer is offline', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const asker = await net.light()
    const { changes } = watch(asker)
    const text = 'SELECT a.id FROM e a NOT FOLLOWED BY e b ON b.paid = a.id WITHIN 1s WHERE a.id > 0'
    const [away, present] = await Promise.all(
      [asker, full].map((peer) => started(peer, text, { time: 't', latenessMs: 0 })),
    )
    const echo = await started(asker, 'SELECT id FROM e')
    const domain = await full.domain('e')
    await Promise.all([1, 2].map((id) => domain.publish({ id, t: 0 })))
    await echo.first(2)
    cut()
    await until(() => changes.includes('offline'))
    await domain.publish({ paid: 1, t: 0.5 })
    await present.first(1)
    expect(away.results).to.be.empty
    heal()
    expect(await away.first(1)).to.eql([{ id: 2 }])
  })

  it('end at until, even one that is yet to come, and order equal times as fetch does', async () => {
    const peer = await net.full()
    const domain = await peer.domain({ name: 'e', history })
    await Promise.all(range(3).map((n) => domain.publish({ n, t: 0 })))
    const text = 'SELECT COUNT(*) AS pairs, MIN(b.n - a.n) AS step FROM e a FOLLOWED BY e b ON TRUE WITHIN 0s'
    const { results, ended } = await started(peer, text, { time: 't', until: Date.now() + 50, latenessMs: 100 })
    expect(await ended).to.equal(undefined)
    expect(results).to.eql([{ pairs: 3, step: 1 }])
  })

  it('report a gap in an input', async () => {
    const full = await net.full({ limits: { maxLogBytes: 4096 } })
    const asker = await net.light({ limits: { maxSubscriptionBytes: 500 } })
    const gaps = []
    const queries = [undefined, (gap) => gaps.push(gap)].map((onGap) => asker.query('SELECT n FROM e', { onGap }))
    await Promise.all(queries.map(({ ready }) => ready))
    const domain = await full.domain('e')
    // More than a reader keeps of what comes while it is behind.
    for (const n of range(24)) await domain.publish({ n }, { payload: new Uint8Array(500_000) })
    const [strict, lenient] = queries.map(collect)
    expect(await strict.ended).to.include({ code: 'ERR_GAP' })
    await until(() => gaps.length > 0 && lenient.events.at(-1)?.n === 23)
  })

  it('fail with the cause, in ready and in the loop, and leave no subscription', async () => {
    const peer = await net.full({ limits: { maxQueryBytes: 2000 } })
    for (const [text, options, code] of [
      ['SELECT', {}, 'ERR_FILTER'],
      ['SELECT COUNT(*) FROM e', {}, 'ERR_USAGE'],
      ['SELECT * FROM e', { latenessMs: -1 }, 'ERR_USAGE'],
      ['SELECT * FROM e', { since: 'all' }, 'ERR_NO_HISTORY'],
    ]) {
      const query = peer.query(text, options)
      expect(await collect(query).ended, text).to.include({ code })
      expect(await failureOf(query.ready)).to.include({ code })
    }
    const stop = new AbortController()
    const aborted = await started(peer, 'SELECT * FROM e', { signal: stop.signal })
    stop.abort(new Error('enough'))
    expect(await aborted.ended).to.equal(stop.signal.reason)
    const full = await started(peer, 'SELECT n FROM e WINDOW 3650d GROUP BY n')
    const domain = await peer.domain('e')
    await Promise.all(range(20).map((n) => domain.publish({ n })))
    expect(await full.ended).to.include({ code: 'ERR_QUERY_FULL' })
    expect(peer.status().subscriptions).to.be.empty
  })

  it('end when the peer stops, but not as if an input with an end were whole', async () => {
    const peer = await net.full()
    const endless = await started(peer, 'SELECT COUNT(*) FROM e WINDOW 1h')
    const cutShort = await started(peer, 'SELECT COUNT(*) FROM e', { until: Date.now() + HOUR_MS })
    await peer.stop()
    expect(await endless.ended).to.equal(undefined)
    expect(await cutShort.ended).to.include({ code: 'ERR_STOPPED' })
    expect(cutShort.results).to.be.empty
  })
})
