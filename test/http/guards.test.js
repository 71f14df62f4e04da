import { expect } from 'chai'
import { hostname } from 'node:os'
import { Guard } from '../../packages/node/dist/http/guard.js'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { failureOf, useTestnet } from '../support/testnet.js'
import { ask, serve } from './client.js'

const ROUTES = ['/', '/dashboard/overview', '/dashboard/main.js', '/metrics', '/domains/d/events']
const outcomeOf = ({ status, body }) => body.error?.code ?? status

describe('the guards of --http', () => {
  const net = useTestnet()

  it('listens on loopback unless told otherwise, and explains an address that it cannot use', async () => {
    const peer = await net.full()
    expect(await serve(net, peer)).to.match(/^http:\/\/127\.0\.0\.1:[1-9]\d*$/)
    const taken = await net.server((socket) => socket.destroy())
    const refusals = [
      [{ address: 'eighty' }, 'ERR_ADDRESS', /write a port/],
      [{ address: '70000' }, 'ERR_ADDRESS', /65535/],
      [{ address: taken.address }, 'ERR_LISTEN', /in use/],
      [{ address: '0', token: '' }, 'ERR_USAGE', /--http-token/],
    ]
    for (const [options, code, remedy] of refusals) {
      const error = await failureOf(serveHttp(peer, options))
      expect(error.code).to.equal(code)
      expect(error.message).to.match(remedy)
    }
  })

  it('needs a token beyond loopback, and there answers only to addresses and its own names', () => {
    const address = { ip: '0.0.0.0', port: 0, urlHost: '127.0.0.1' }
    for (const ip of ['0.0.0.0', '::', '192.0.2.1']) {
      expect(() => new Guard({ ...address, ip }, undefined, () => [])).to.throw(/add --http-token/)
    }
    const guard = new Guard(address, 'secret', () => ['/dns4/peer.example/tcp/4710'])
    for (const host of ['192.0.2.1:80', '[2001:db8::1]', hostname(), 'Peer.example:8080']) guard.checkHost({ host })
    expect(() => guard.checkHost({ host: 'other.example' })).to.throw(/does not answer/)
  })

  it('refuses unexpected Host headers and other origins on every route', async () => {
    const peer = await net.full()
    const url = await serve(net, peer)
    const refused = [
      [{ host: 'other.example' }, 'ERR_HOST'],
      [{ host: '127.0.0.1.other.example' }, 'ERR_HOST'],
      [{ host: '192.0.2.1' }, 'ERR_HOST'],
      [{ origin: 'https://other.example' }, 'ERR_ORIGIN'],
      [{ origin: 'http://127.0.0.1:1' }, 'ERR_ORIGIN'],
      [{ origin: 'null' }, 'ERR_ORIGIN'],
      [{ 'sec-fetch-site': 'cross-site' }, 'ERR_ORIGIN'],
      [{ 'sec-fetch-site': 'same-site' }, 'ERR_ORIGIN'],
    ]
    for (const [headers, code] of refused) {
      for (const route of [...ROUTES, '/healthz']) expect(outcomeOf(await ask(url + route, { headers }))).to.equal(code)
      expect(outcomeOf(await ask(`${url}/domains/d/events`, { headers, body: '{}' }))).to.equal(code)
    }
    expect(peer.status().counters.published).to.equal(0)

    for (const headers of [{ origin: url }, { host: 'localhost:9000' }, { host: '[::1]:9000' }]) {
      expect(outcomeOf(await ask(`${url}/domains/d/events`, { headers, body: '{}' }))).to.equal(200)
    }
    const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }
    expect(outcomeOf(await ask(url, { headers: link }))).to.equal(200)
    expect(outcomeOf(await ask(`${url}/domains/d/events`, { headers: link }))).to.equal('ERR_ORIGIN')
  })

  it('wants its token everywhere but at /healthz, as a bearer token or a password', async () => {
    const url = await serve(net, await net.full(), { token: 'se:cret' })
    for (const route of ROUTES) {
      for (const options of [{}, { headers: { authorization: 'Bearer se:cre' } }, { auth: 'se:cret' }]) {
        expect(outcomeOf(await ask(url + route, options))).to.equal('ERR_TOKEN')
      }
    }
    expect(outcomeOf(await ask(`${url}/healthz`))).to.equal(200)
    expect(outcomeOf(await ask(`${url}/metrics`, { headers: { authorization: 'Bearer se:cret' } }))).to.equal(200)
    expect(outcomeOf(await ask(url, { auth: 'anyone:se:cret' }))).to.equal(200)
  })
})
