import { expect } from 'chai'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { WebSocketServer } from 'ws'
import { PatientWebSocket } from '../../dist/platform/web-socket.js'

describe('the WebSocket for Node.js', () => {
  let server

  before(async () => {
    server = createServer().on('upgrade', (request, socket, head) => {
      // The handshake and the first message leave in one write.
      socket.cork()
      new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, (caller) => {
        caller.send('first')
        socket.uncork()
        caller.close()
      })
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
  })

  after(() => server.close())

  it('keeps a message that came with the handshake for code that awaits `open`', async () => {
    const socket = new PatientWebSocket(`ws://127.0.0.1:${server.address().port}`)
    const closed = once(socket, 'close')
    const messages = []
    await once(socket, 'open')
    socket.addEventListener('message', ({ data }) => messages.push(data))
    await closed
    expect(messages).to.eql(['first'])
  })
})
