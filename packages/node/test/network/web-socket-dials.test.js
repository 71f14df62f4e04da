import { useBareNetworks } from './bare-network.js'
import { once } from 'node:events'
import { multiaddr } from '@multiformats/multiaddr'
import { expect } from 'chai'
import { WebSocket, WebSocketServer } from 'ws'
import { failureOf, portOf, until, useTestnet } from '../../../../test/support/testnet.js'

const WEB_SOCKET = '/ip4/127.0.0.1/tcp/0/ws'
const addressAt = (port) => `/ip4/127.0.0.1/tcp/${port}/ws`

describe('WebSocket connections', () => {
  const start = useBareNetworks()
  const net = useTestnet()

  async function giveUpDial(port, hasStalled) {
    const { components } = await start({ listen: [] })
    const patience = new AbortController()
    const failed = failureOf(components.transportManager.dial(multiaddr(addressAt(port)), { signal: patience.signal }))
    await until(hasStalled)
    patience.abort()
    await failed
  }

  it('close the socket of a dial that gets no answer', async () => {
    let hasAsked = false
    const { port, sockets } = await net.server((socket) => socket.on('data', () => (hasAsked = true)))
    await giveUpDial(port, () => hasAsked)
    await until(() => sockets.size === 0)
  })

  it('close the socket of a dial that stalls after the WebSocket has opened', async () => {
    let hasSpoken = false
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
    net.afterStop(() => server.close())
    server.on('connection', (socket) => socket.on('message', () => (hasSpoken = true)))
    await once(server, 'listening')
    await giveUpDial(server.address().port, () => hasSpoken)
    await until(() => server.clients.size === 0)
  })

  it('end at both sides when either aborts', async () => {
    for (const side of [0, 1]) {
      const peers = [await start({ listen: [] }), await start({ listen: [WEB_SOCKET] })]
      await peers[0].linkTo(peers[1])
      peers[side].node.getConnections()[0].abort(new Error('unwanted'))
      await until(() => peers[1 - side].node.getConnections().length === 0)
    }
  })

  it('outlive a caller that sends a broken frame', async () => {
    const listener = await start({ listen: [WEB_SOCKET] })
    const socket = new WebSocket(`ws://127.0.0.1:${portOf(listener.addresses[0])}`)
    await once(socket, 'open')
    socket.send('a caller has to mask its frames', { mask: false })
    await once(socket, 'close')
    expect(await (await start({ listen: [] })).dial(listener)).to.include({ type: 'linkUp' })
  })

  it("take a closed port for a refusal, whatever the runtime's own WebSocket says", async () => {
    const own = Object.getOwnPropertyDescriptor(globalThis, 'WebSocket')
    net.afterStop(() => (own ? Object.defineProperty(globalThis, 'WebSocket', own) : delete globalThis.WebSocket))
    // As on Node.js 24, where the error has no cause.
    globalThis.WebSocket = class extends EventTarget {
      timer = setImmediate(() => this.dispatchEvent(Object.assign(new Event('error'), { error: new TypeError() })))
    }
    const addresses = [addressAt((await net.closedAddress()).split(':')[1])]
    const caller = await start({ listen: [] })
    expect(await caller.dial({ id: (await net.key('identity')).id, addresses })).to.include({ cause: 'refused' })
  })
})
