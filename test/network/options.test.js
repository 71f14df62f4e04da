import { expect } from 'chai'
import { createPeer, defineSchema, siftcast } from 'siftcast'
import { createApp } from '../host/app.js'
import { ANY_PORT, collect, failureOf, until, useTestnet, watch } from '../support/testnet.js'

describe('misspelt and misplaced options', () => {
  const net = useTestnet()
  const { warn } = console
  let printed
  beforeEach(() => {
    printed = []
    console.warn = (line) => printed.push(line)
  })
  afterEach(() => (console.warn = warn))

  async function start(options) {
    const peer = await createPeer({ listen: [ANY_PORT], ...options })
    net.afterStop(() => peer.stop())
    return peer
  }

  it('are an error if they would leave a key unused, which is not quoted', async () => {
    const peer = await start()
    const domain = await peer.domain('d')
    const cases = [
      [() => start({ networkkey: 'secret' }), 'did you mean networkKey?'],
      [() => start({ network_key: Uint8Array.of(1) }), 'did you mean networkKey?'],
      [() => start({ networkKeyFile: 'secret' }), 'did you mean networkKey?'],
      [() => start({ identiy: 'secret' }), 'did you mean identity?'],
      [() => start({ payloadkey: 'secret' }), 'did you mean payloadKey, which belongs to domain()?'],
      [() => peer.domain('d', { payloadkey: 'secret' }), 'did you mean payloadKey?'],
      [() => domain.publish({}, { paylaodKey: 'secret' }), 'payloadKey'],
      [() => domain.subscribe('', { PayloadKey: 'secret' }), 'payloadKey'],
      [async () => siftcast({ networkkey: 'secret' }), 'libp2p node'],
    ]
    for (const [call, words] of cases) {
      const error = await failureOf(call())
      expect(error.code, String(call)).to.equal('ERR_USAGE')
      expect(error.message).to.include(words).and.not.include('secret')
    }
  })

  it('are otherwise warned of once each, and the calls go on', async () => {
    const peer = await start({ datadir: 'x', connectTimeout: 5, maxLogBytes: 1, payloadKey: 'x', unset: undefined })
    const { warnings } = watch(peer)
    const domain = await peer.domain(defineSchema({ name: 'd', history: { age: '1h' } }), { colour: 'red' })
    const subscription = await domain.subscribe('', { ongap: () => undefined })
    const live = collect(subscription)
    for (const n of [1, 2]) await domain.publish({ n }, { paylod: Uint8Array.of(1) })
    await domain.publish({ n: 3 }, Uint8Array.of(1))
    expect(await live.numbers(3)).to.eql([1, 2, 3])
    expect(await collect(domain.fetch('', { durable: 'x' })).numbers(3)).to.eql([1, 2, 3])
    await subscription.close(new AbortController().signal)
    await peer.stop({ singal: 1 })

    expect(warnings.map(({ kind, message }) => `${kind}: ${message}`)).to.eql([
      'option: createPeer() ignores the option "datadir"; did you mean dataDir?',
      'option: createPeer() ignores the option "connectTimeout"; did you mean connectTimeoutMs?',
      `option: createPeer() ignores the option "maxLogBytes"; it belongs in the peer's limits`,
      'option: createPeer() ignores the option "payloadKey"; it belongs to domain()',
      'option: domain() ignores the option "colour"; it takes signal, payloadKey, validator',
      'option: subscribe() ignores the option "ongap"; did you mean onGap?',
      'option: publish() ignores the option "paylod"; did you mean payload?',
      'option: publish() ignores options that are not in an object; write them as { signal, payload, attachment, outbox, ttlMs }',
      'option: fetch() ignores the option "durable"; it belongs to subscribe()',
      'option: close() ignores options that are not in an object; write them as { signal }',
      'option: stop() ignores the option "singal"; did you mean signal?',
    ])
    expect(printed).to.eql([])
  })

  it('leave a program alone that gives its key, and something like it besides', async () => {
    const { path } = await net.key('network')
    const { warnings } = watch(await start({ networkKey: path, networkKeyFile: path, entity: 7 }))
    await until(() => warnings.length === 2)
  })

  it('leave a program alone whose own settings only resemble a key option', async () => {
    const { warnings } = watch(await start({ entity: 'x', identify: 'x', density: 'x', networkKeyId: 'x' }))
    await until(() => warnings.length === 4)
  })

  it('are named in the error when no peer comes of them', async () => {
    const error = await failureOf(createPeer({ bootstap: ['127.0.0.1:1'] }))
    expect(error.message).to.include('did you mean bootstrap?')
  })

  it('of the service go to the console while nobody listens, and to its first listener', async () => {
    const app = await createApp({ networkKey: 'x' })
    net.afterStop(() => app.stop())
    await until(() => printed.length > 0)
    const { warnings } = watch(app.services.siftcast)
    await until(() => warnings.length > 0)
    expect(warnings[0].message).to.match(/"networkKey"; it belongs to createPeer\(\); .* libp2p node/)
    expect(printed).to.eql([`siftcast: ${warnings[0].message}`])
  })
})
