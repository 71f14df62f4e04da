import { createServer } from 'node:http'
import type { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { createWebSocketStream, WebSocketServer, type WebSocket } from 'ws'
import { quote } from '../base/input-errors.js'
import type { UnfinishedPackets } from './framer.js'
import type { Guard } from './guard.js'
import { MQTT_LIMITS } from './limits.js'

const SUBPROTOCOL = 'mqtt'
/** That of a client's ping or pong, with its mask. */
const CONTROL_HEADER_BYTES = 6

type Fail = (cause: string) => void

export interface DoorInit {
  guard: Guard
  unfinished: UnfinishedPackets
  warn: (message: string) => void
}

/** `ws` keeps a message until it is whole, so that counts as an unfinished packet. */
function countUnfinished(socket: Duplex, webSocket: WebSocket, unfinished: UnfinishedPackets, fail: Fail): void {
  const owner = { fail }
  let bytes = 0
  const reset = (): void => unfinished.note(owner, (bytes = 0))
  socket.prependListener('data', (chunk: Buffer) => unfinished.note(owner, (bytes += chunk.length)))
  // One may come between the fragments of a message, which are still held.
  const discount = ({ length }: Buffer): void =>
    unfinished.note(owner, (bytes = Math.max(0, bytes - CONTROL_HEADER_BYTES - length)))
  webSocket.on('message', reset).on('ping', discount).on('pong', discount).on('close', reset)
}

/** Gives a function that takes a socket which has begun an HTTP request, and upgrades it, on any path. */
export function webSocketDoor(
  { guard, unfinished, warn }: DoorInit,
  onStream: (stream: Duplex, socket: Socket) => void,
): (socket: Socket) => void {
  const upgrades = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    // A message may hold several packets.
    maxPayload: 2 * MQTT_LIMITS.packetBytes,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  })
  const http = createServer((_request, response) => {
    response.writeHead(426, { upgrade: 'websocket', connection: 'close', 'content-type': 'text/plain' })
    response.end('this port serves MQTT, over TCP and WebSockets\n')
  })
  http.on('upgrade', (request, socket, head) => {
    const { origin } = request.headers
    if (!guard.acceptsOrigin(origin)) {
      warn(`a page of ${quote(origin)} was refused MQTT; to let in pages of other machines, add --mqtt-password`)
      return void socket.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n')
    }
    upgrades.handleUpgrade(request, socket, head, (webSocket) => {
      const fail: Fail = (cause) => {
        warn(`MQTT client at ${request.socket.remoteAddress ?? 'an unknown address'}: disconnected, as ${cause}`)
        stream.destroy()
      }
      // Before the stream's own listener, which would pass the text on.
      webSocket.on('message', (_data, isBinary) => isBinary || fail('it sent a WebSocket frame of text'))
      const stream = createWebSocketStream(webSocket)
      countUnfinished(socket, webSocket, unfinished, fail)
      onStream(stream, request.socket)
    })
  })
  return (socket) => void http.emit('connection', socket)
}
