import { expect } from 'chai'
import { createPeer, NoNetworkError } from 'siftcast'
import { fetchRemoteStatus } from '../../packages/node/dist/internal.js'
import { ANY_PORT, collect, failureOf, portOf, range, until, useTestnet, watch } from '../support/testnet.js'

const fullLinks = (peer) => peer.status().links.filter(({ full }) => full).length

describe('joining', () => {
  const net = useTestnet()

  async function expectDelivery(from, to, name = 'check') {
    const reader = collect(await (await to.domain(name)).subscribe())
    await (await from.domain(name)).publish({ n: 1 })
    expect(await reader.numbers(1)).to.eql([1])
  }

  it('fails by its deadline when the bootstrap peer is down, and says where it looked', async () => {
    const address = await net.closedAddress()
    for (const listen of [[], [ANY_PORT]]) {
      const error = await failureOf(createPeer({ listen, bootstrap: [address], connectTimeoutMs: 300 }))
      expect(error).to.be.instanceOf(NoNetworkError)
      expect(error.message).to.include(`nothing listens at /ip4/127.0.0.1/tcp/${address.split(':')[1]}`)
    }
  })

  it('takes host:port, a multiaddr with or without a peer id, and WebSockets', async () => {
    const first = await net.full({ listen: [ANY_PORT, '/ip4/127.0.0.1/tcp/0/ws'] })
    const tcp = first.addresses().find((address) => !address.includes('/ws'))
    const webSocket = first.addresses().find((address) => address.includes('/ws'))
    const spellings = [tcp, tcp.split('/p2p')[0], `127.0.0.1:${portOf(tcp)}`, `localhost:${portOf(tcp)}`, webSocket]
    for (const address of spellings)
      await expectDelivery(await net.light({ bootstrap: [address] }), first, address.slice(-20))
  })

  it('says so when another peer answers at an address', async () => {
    const [address] = (await net.full()).addresses()
    const stale = address.replace(/[^/]+$/, (await net.key('identity')).id)
    const error = await failureOf(createPeer({ bootstrap: [stale], connectTimeoutMs: 1000 }))
    expect(error.message).to.include('has another id')
  })

  it('starts a network when its only bootstrap address is its own', async () => {
    const address = await net.closedAddress()
    const first = await net.full({ listen: [address], bootstrap: [address] })
    await expectDelivery(await net.light(), first)
  })

  it('refuses a busy port and bad options in one line', async () => {
    const { address } = await net.server(() => undefined)
    const cases = [
      [{ listen: [address] }, 'ERR_LISTEN', 'the port is in use'],
      [{ listen: ['/ip4/127.0.0.1/udp/0'] }, 'ERR_ADDRESS', 'only TCP'],
      [{ bootstrap: ['nowhere'] }, 'ERR_ADDRESS', 'host:port'],
      [{}, 'ERR_USAGE', 'bootstrap'],
      [{ discover: false }, 'ERR_USAGE', 'bootstrap'],
      [{ discover: 'no' }, 'ERR_USAGE', 'discover must be true or false'],
      [{ listen: [ANY_PORT], limits: { maxQueueBytes: 1 } }, 'ERR_USAGE', 'maxQueuedBytes'],
      [{ listen: [ANY_PORT], connectTimeoutMs: NaN }, 'ERR_USAGE', 'connectTimeoutMs'],
    ]
    for (const [options, code, words] of cases) {
      const error = await failureOf(createPeer(options))
      expect(error.code, error.message).to.equal(code)
      expect(error.message).to.include(words).and.not.include('\n')
    }
  })

  it('joins a bootstrap peer that starts later, and again after it restarts', async () => {
    const listen = [await net.closedAddress()]
    const early = await net.launch({ listen: [ANY_PORT], bootstrap: listen, connectTimeoutMs: Infinity })
    const { warnings } = watch(early)
    await until(() => warnings.some(({ kind }) => kind === 'connect'))
    const first = await net.full({ listen })
    await early.ready()
    await first.stop()
    const restarted = await net.full({ listen, bootstrap: [] })
    await until(() => fullLinks(restarted) === 1 && fullLinks(early) === 1)
    await expectDelivery(restarted, early)
  })

  it('keeps a peer that nobody can dial as a light one, which swallows nothing', async () => {
    const peers = await net.grow(2)
    const hidden = await createPeer({
      listen: [ANY_PORT],
      announce: [await net.closedAddress()],
      bootstrap: peers[0].addresses(),
    })
    net.afterStop(() => hidden.stop())
    const { warnings } = watch(hidden)
    await until(() => warnings.some(({ kind }) => kind === 'undialable'))
    // Enough domains that some of their keys lie closest to the hidden peer.
    for (const n of range(6)) {
      await expectDelivery(hidden, peers[1], `out-${n}`)
      await expectDelivery(peers[0], hidden, `in-${n}`)
      await expectDelivery(peers[0], peers[1], `past-${n}`)
    }
    expect(peers.map(fullLinks)).to.eql([1, 1])
    await hidden.stop()
  })

  it("gives a peer's status to a caller that does not join", async () => {
    const [first, second] = await net.grow(2)
    for (const name of ['one', 'two']) await (await first.domain(name)).subscribe('n > 1')
    const status = await fetchRemoteStatus({
      bootstrap: [await net.closedAddress(), ...first.addresses()],
      domain: 'two',
    })
    expect(status).to.include({ peer: first.id, full: true, truncated: false })
    expect(status.links.map(({ peer }) => peer)).to.eql([second.id])
    expect(status.subscriptions.map(({ domain, filter }) => [domain, filter])).to.eql([['two', 'n > 1']])
  })
})
