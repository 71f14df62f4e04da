import { expect } from 'chai'
import dnsPacket from 'dns-packet'
import { createSocket } from 'node:dgram'
import dns from 'node:dns/promises'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { createPeer } from 'siftcast'
import { fetchRemoteStatus } from '../../packages/node/dist/internal.js'
import { ANY_PORT, failureOf, useTestnet } from '../support/testnet.js'

describe('addresses to listen on', () => {
  const net = useTestnet()

  async function expectRefusal(address, code, words) {
    const error = await failureOf(net.launch({ listen: [ANY_PORT, address] }))
    expect(error.code, error.message).to.equal(code)
    expect(error.message).to.include(address).and.include(words)
  }

  it('are refused if they need TLS, or have no transport, even beside one that works', async () => {
    await expectRefusal('/ip4/127.0.0.1/tcp/0/wss', 'ERR_ADDRESS', 'reverse proxy')
    await expectRefusal('/ip4/127.0.0.1/tcp/0/tls/ws', 'ERR_ADDRESS', 'reverse proxy')
    await expectRefusal('/ip4/127.0.0.1/udp/0/quic-v1', 'ERR_ADDRESS', 'only TCP')
    await expectRefusal('/dnsaddr/peers.test', 'ERR_ADDRESS', 'only to join')
  })

  it('are refused if an IPv6 port is taken, and passed over only on a machine with no IPv6', async () => {
    const server = createServer()
    const hasIpv6 = await once(server.listen(0, '::1'), 'listening').then(Boolean, () => false)
    if (!hasIpv6) return expect((await net.full({ listen: [ANY_PORT, '[::1]:0'] })).addresses()).to.have.length(1)
    net.afterStop(() => server.close())
    await expectRefusal(`/ip6/::1/tcp/${server.address().port}`, 'ERR_LISTEN', 'the port is in use')
  })
})

describe('a /dnsaddr to join through', () => {
  const net = useTestnet()
  const servers = dns.getServers()
  const bootstrap = ['/dnsaddr/peers.test']
  let records

  beforeEach(async () => {
    records = {}
    const server = createSocket('udp4').on('message', (bytes, { port, address }) => {
      const { id, questions } = dnsPacket.decode(bytes)
      const [{ name }] = questions
      const answers = (records[name] ?? []).map((listed) => ({ type: 'TXT', name, data: `dnsaddr=${listed}` }))
      server.send(dnsPacket.encode({ type: 'response', id, questions, answers }), port, address)
    })
    await once(server.bind(0, '127.0.0.1'), 'listening')
    dns.setServers([`127.0.0.1:${server.address().port}`])
    net.afterStop(() => server.close())
  })
  afterEach(() => dns.setServers(servers))

  const closedAddress = async () => `/ip4/127.0.0.1/tcp/${(await net.closedAddress()).split(':')[1]}`

  it('leads to a live peer, past dead ones, nonsense and circles', async () => {
    const first = await net.full()
    records['_dnsaddr.peers.test'] = [await closedAddress(), 'nonsense', ...bootstrap, '/dnsaddr/more.test']
    records['_dnsaddr.more.test'] = first.addresses()
    expect((await net.light({ bootstrap })).status().links[0].peer).to.equal(first.id)
    records['_dnsaddr.peers.test'] = first.addresses()
    expect((await fetchRemoteStatus({ bootstrap })).peer).to.equal(first.id)
  })

  it('serves the peers that it lists, which start a network together', async () => {
    const listed = (records['_dnsaddr.peers.test'] = [await closedAddress(), await closedAddress()])
    const peers = await Promise.all(listed.map((address) => net.full({ listen: [address], bootstrap })))
    expect(peers[0].status().links.map(({ peer }) => peer)).to.include(peers[1].id)
  })

  it('is named in the error if it lists nothing', async () => {
    const error = await failureOf(createPeer({ bootstrap, connectTimeoutMs: 1000 }))
    expect(error.message).to.include('the host name in /dnsaddr/peers.test is not known')
  })
})
