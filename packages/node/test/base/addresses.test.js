import { expect } from 'chai'
import { AddressError } from '../../dist/api/errors.js'
import { parseAddress, parseAddresses, readableAddresses } from '../../dist/base/addresses.js'

const PEER = '12D3KooWK99VoVxNE7XzyBwXEzW7xhK7Gpv85r9F3V3fyKSUKPH5'

describe('addresses', () => {
  it('reads host:port and multiaddrs', () => {
    const cases = [
      ['127.0.0.1:4710', 'bootstrap', '/ip4/127.0.0.1/tcp/4710'],
      [' localhost:0 ', 'listen', '/ip4/127.0.0.1/tcp/0'],
      ['[::1]:4710', 'listen', '/ip6/::1/tcp/4710'],
      ['peer-1.example:80', 'announce', '/dns/peer-1.example/tcp/80'],
      ['ws://localhost:4711', 'bootstrap', '/ip4/127.0.0.1/tcp/4711/ws'],
      ['ws://[::1]:0', 'listen', '/ip6/::1/tcp/0/ws'],
      ['ws://peer.example:80', 'bootstrap', '/dns/peer.example/tcp/80/ws'],
      [' WSS://peer.example/ ', 'announce', '/dns/peer.example/tcp/443/tls/ws'],
      ['wss://localhost:8443', 'bootstrap', '/dns/localhost/tcp/8443/tls/ws'],
      [`/ip4/127.0.0.1/tcp/1/ws/p2p/${PEER}`, 'bootstrap', `/ip4/127.0.0.1/tcp/1/ws/p2p/${PEER}`],
      [`/ip4/127.0.0.1/tcp/1/p2p/${PEER}`, 'listen', '/ip4/127.0.0.1/tcp/1'],
    ]
    for (const [text, use, expected] of cases) expect(String(parseAddress(text, use))).to.equal(expected)
  })

  it('refuses the rest, with the remedy', () => {
    const unreadable = [
      '',
      '4710',
      'host',
      '127.0.0.1:70000',
      '300.1.1.1:1',
      'http://a:1',
      '::1:80',
      '/ip4/x/tcp/1',
      '/ip4/127.0.0.1/tcp/1/p2p/x',
      5,
    ]
    for (const text of unreadable)
      expect(() => parseAddress(text, 'bootstrap'), String(text)).to.throw(AddressError, 'host:port')
    for (const url of ['ws://', 'ws://a:1/path', 'wss://user@a', 'ws://a?b', 'ws://a:70000'])
      expect(() => parseAddress(url, 'bootstrap'), url).to.throw(AddressError, 'only a host and a port')
    expect(() => parseAddress('/ip4/127.0.0.1', 'bootstrap')).to.throw(AddressError, 'no port')
    expect(() => parseAddress('127.0.0.1:0', 'bootstrap')).to.throw(AddressError, 'port 0')
    expect(() => parseAddress('peer.example:1', 'listen')).to.throw(AddressError, 'IP address')
    expect(() => parseAddresses('127.0.0.1:1', 'listen')).to.throw(AddressError, 'a list')
  })

  it("skips the unreadable ones among another peer's", () => {
    expect(readableAddresses(['', '/', '/ip4/127.0.0.1/tcp/1']).map(String)).to.eql(['/ip4/127.0.0.1/tcp/1'])
  })
})
