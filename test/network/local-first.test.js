import { expect } from 'chai'
import { createPeer, defineSchema } from 'siftcast'
import { createApp } from '../host/app.js'
import { ANY_PORT, collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

describe('a peer that does not wait for its network', () => {
  const net = useTestnet()
  const history = { age: '1h' }

  /** A peer whose bootstrap address is closed until `bringUp`, which first announces `schema` there. */
  async function startAlone(options) {
    const address = await net.closedAddress()
    const peer = await createPeer({ bootstrap: [address], waitForNetwork: false, connectTimeoutMs: 1, ...options })
    net.afterStop(() => peer.stop({ signal: AbortSignal.abort() }).catch(() => undefined))
    async function bringUp(schema = 'd', domainOptions) {
      const domain = await (await net.full()).domain(schema, domainOptions)
      await net.full({ listen: [address] })
      return domain
    }
    return { peer, bringUp, ...watch(peer) }
  }

  it('takes calls at once, and carries them out in order when it has joined', async () => {
    const { peer, bringUp, changes, warnings } = await startAlone()
    const domain = await peer.domain(defineSchema({ name: 'd', attributes: { n: 'number' }, history }))
    expect((await failureOf(domain.publish({ n: 'text' }))).code).to.equal('ERR_EVENT')
    const published = range(2000).map((n) => domain.publish({ n }))
    peer.addEventListener('online', () => published.push(domain.publish({ n: 2000 })))
    const subscribing = domain.subscribe('', { since: 'all' })
    const fetched = collect(domain.fetch('n < 0'))
    await until(() => warnings.some(({ kind }) => kind === 'connect'))
    expect(changes).to.eql([])

    await bringUp()
    expect(await collect(await subscribing).numbers(2001)).to.eql(range(2001))
    await Promise.all(published)
    expect(await fetched.ended).to.equal(undefined)
    expect(changes).to.eql(['online'])
  })

  it('keeps the order of what is published through a domain that is opened again', async () => {
    const peer = await createPeer({ bootstrap: (await net.full()).addresses(), waitForNetwork: false })
    net.afterStop(() => peer.stop())
    const domain = await peer.domain('d')
    const reader = collect(await domain.subscribe())
    await Promise.all([(await peer.domain('d')).publish({ n: 1 }), domain.publish({ n: 2 })])
    expect(await reader.numbers(2)).to.eql([1, 2])
  })

  it('says `online` once if it is the first peer, and as a service too', async () => {
    const first = await createPeer({ listen: [ANY_PORT], waitForNetwork: false })
    net.afterStop(() => first.stop())
    const { changes } = watch(first)
    const app = await createApp({ bootstrap: first.addresses(), waitForNetwork: false }, { start: false })
    net.afterStop(() => app.stop())
    const service = watch(app.services.siftcast)
    await app.start()
    await (await app.services.siftcast.domain('d')).publish({})
    expect([changes, service.changes]).to.eql([['online'], ['online']])
  })

  it('checks what waited against the schema that it finds, and seals payloads after that', async () => {
    const payloadKey = (await net.key('payload')).path
    const { peer, bringUp } = await startAlone()
    const domain = await peer.domain('d', { payloadKey })
    const payload = Uint8Array.of(1, 2)
    const bad = failureOf(domain.publish({ n: 'text' }))
    const good = domain.publish({ n: 1, at: '2024-05-01T12:00+02:00' }, { payload })
    payload.fill(0)

    const schema = defineSchema({ name: 'd', attributes: { n: 'number', at: 'timestamp' }, history })
    const there = await bringUp(schema, { payloadKey })
    await good
    expect((await bad).code).to.equal('ERR_EVENT')
    const fetched = collect(there.fetch())
    await fetched.ended
    expect(fetched.events.map(({ data, payload }) => [data.at, ...payload])).to.eql([
      ['2024-05-01T10:00:00.000Z', 1, 2],
    ])
  })

  it('reports a schema conflict in a warning, and in every call on that domain', async () => {
    const { peer, bringUp, warnings } = await startAlone()
    const domain = await peer.domain(defineSchema({ name: 'd', attributes: { n: 'string' } }))
    const calls = () => [domain.publish({}), domain.subscribe(), domain.fetch()[Symbol.asyncIterator]().next()]
    const early = calls().map(failureOf)
    await bringUp(defineSchema({ name: 'd', history }))
    const errors = [...(await Promise.all(early)), ...(await Promise.all(calls().map(failureOf)))]
    expect(errors.map(({ code }) => code)).to.eql(Array(6).fill('ERR_SCHEMA_CONFLICT'))
    expect(warnings.filter(({ kind }) => kind === 'schemaConflict')).to.have.length(1)
    await (await peer.domain('d')).publish({})
  })

  it('bounds what waits, in bytes and in time', async () => {
    const { peer } = await startAlone({ limits: { maxOfflineBytes: 1000, acknowledgeTimeoutMs: 20 } })
    const domain = await peer.domain('d')
    const publish = () => failureOf(domain.publish({ text: 'x'.repeat(1000) })).then(({ code }) => code)
    expect(await Promise.all([publish(), publish()])).to.eql(['ERR_NOT_ACKNOWLEDGED', 'ERR_QUEUE_FULL'])
    expect(await publish()).to.equal('ERR_NOT_ACKNOWLEDGED')
    expect((await collect(domain.fetch()).ended).code).to.equal('ERR_NOT_ACKNOWLEDGED')

    const giveUp = new AbortController()
    const subscribing = failureOf(domain.subscribe('', { signal: giveUp.signal }))
    await publish()
    giveUp.abort(new Error('enough'))
    expect((await subscribing).message).to.equal('enough')
  })

  it('counts unsent events when it stops, and ends the calls that wait', async () => {
    const { peer, warnings } = await startAlone({ limits: { drainTimeoutMs: 20 } })
    const domain = await peer.domain('d')
    for (const n of range(3)) void domain.publish({ n })
    const subscribing = failureOf(domain.subscribe())
    expect((await failureOf(peer.stop())).message).to.match(/^3 events were not acknowledged/)
    expect((await subscribing).code).to.equal('ERR_STOPPED')
    expect(warnings.map(({ kind }) => kind)).not.to.include('refused')
  })

  it('still joins and sends if it is stopped at once', async () => {
    const reader = collect(await (await (await net.full()).domain('d')).subscribe())
    const peer = await createPeer({ bootstrap: net.peers[0].addresses(), waitForNetwork: false })
    void (await peer.domain('d')).publish({ n: 1 })
    await peer.stop()
    expect(await reader.numbers(1)).to.eql([1])
  })
})
