// mDNS itself runs only in network namespaces, in test/system.
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { serviceTagOf, usefulAddresses } from '../../dist/platform/local-discovery.js'

describe('discovery on the local network', () => {
  it('has a fixed service name for each network key', () => {
    expect(serviceTagOf(undefined)).to.equal('_siftcast._udp.local')
    // printf 'siftcast mdns' | openssl dgst -sha256 -mac hmac -macopt hexkey:0101…
    expect(serviceTagOf(new Uint8Array(32).fill(1))).to.equal('_sift-8285b1d726._udp.local')
    expect(serviceTagOf(new Uint8Array(32).fill(2))).not.to.equal(serviceTagOf(new Uint8Array(32).fill(1)))
  })

  it('keeps addresses of this machine only if there is no other, and never a host name', () => {
    const useful = (...hosts) =>
      usefulAddresses(
        hosts.map((host) => multiaddr(`${host}/tcp/4710`)),
        ['172.17.0.1', '192.168.1.20'],
      ).map((address) => address.getComponents()[0].value)
    const everywhere = ['/ip4/127.0.0.1', '/ip6/::1', '/ip4/172.17.0.1', '/dns4/example.org']
    expect(useful(...everywhere, '/ip4/192.168.1.21')).to.eql(['192.168.1.21'])
    expect(useful(...everywhere)).to.eql(['127.0.0.1', '::1', '172.17.0.1'])
  })
})
