import { createServer, type Server, type Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { createSecureContext, TLSSocket } from 'node:tls'
import type { TlsCredentials } from '../api/internal.js'
import { listen, type ServerAddress } from '../base/server-address.js'
import { MQTT_LIMITS } from './limits.js'
import { CONNECT_BYTE } from './packets.js'
import { webSocketDoor, type DoorInit } from './web-sockets.js'

const TLS_HANDSHAKE_BYTE = 0x16
const GET_BYTE = 'G'.charCodeAt(0)
/** For all devices that come back at once after a restart. */
const ACCEPT_BACKLOG = 4096

export interface ListenerInit extends DoorInit {
  tls: TlsCredentials | undefined
  onClient: (stream: Duplex, address: string) => void
}

const addressOf = (socket: Socket): string => socket.remoteAddress ?? 'an unknown address'

/** One port for TCP and WebSockets, which a client's first byte tells apart. With a certificate, both are in TLS. */
export class Listener {
  private readonly server: Server
  private readonly sockets = new Set<Socket>()
  /** Those that have yet to begin with MQTT. */
  private readonly deadlines = new Map<Socket, NodeJS.Timeout>()
  private readonly upgrade: (socket: Socket) => void

  constructor(private readonly init: ListenerInit) {
    const { tls, warn } = init
    const secureContext = tls && createSecureContext(tls)
    this.upgrade = webSocketDoor(init, (stream, socket) => this.hand(stream, socket))
    // A client may close its side behind its last packet, and still be owed answers.
    const options = { noDelay: true, allowHalfOpen: true, keepAlive: true, keepAliveInitialDelay: 60_000 }
    this.server = createServer(options, (socket) =>
      this.accept(secureContext ? new TLSSocket(socket, { isServer: true, secureContext }) : socket),
    )
    this.server.maxConnections = MQTT_LIMITS.connections
    // A connection that could not be accepted is no reason to end the peer.
    this.server.on(
      'error',
      (error) => this.server.listening && warn(`an MQTT client was turned away: ${error.message}`),
    )
    this.server.on('drop', () => warn(`an MQTT client was turned away at ${MQTT_LIMITS.connections} connections`))
  }

  /** Gives the port that was taken. */
  listen(address: ServerAddress): Promise<number> {
    return listen(this.server, address, 'MQTT', ACCEPT_BACKLOG)
  }

  stopAccepting(): void {
    this.server.close()
    for (const socket of this.deadlines.keys()) socket.destroy()
  }

  destroySockets(): void {
    for (const socket of this.sockets) socket.destroy()
  }

  private accept(socket: Socket): void {
    const { warn } = this.init
    const address = addressOf(socket)
    this.sockets.add(socket)
    this.deadlines.set(
      socket,
      setTimeout(() => socket.destroy(), MQTT_LIMITS.connectTimeoutMs),
    )
    socket.on('close', () => {
      this.sockets.delete(socket)
      this.lift(socket)
    })
    socket.on('error', (error) => {
      if ('reason' in error && this.deadlines.has(socket))
        warn(`MQTT client at ${address}: its TLS failed (${String(error.reason)}); this port takes only TLS`)
      socket.destroy()
    })
    socket.on('end', () => this.deadlines.has(socket) && socket.destroy())
    socket.once('data', (chunk: Buffer) => {
      socket.pause().unshift(chunk)
      const [first] = chunk
      if (first === CONNECT_BYTE) return this.hand(socket, socket)
      if (first === GET_BYTE) {
        this.upgrade(socket)
        return void socket.resume()
      }
      const cause = first === TLS_HANDSHAKE_BYTE ? 'it speaks TLS; add --tls-cert and --tls-key' : 'it sent no CONNECT'
      warn(`MQTT client at ${address}: disconnected, as ${cause}`)
      socket.destroy()
    })
  }

  private hand(stream: Duplex, socket: Socket): void {
    this.lift(socket)
    this.init.onClient(stream, addressOf(socket))
    stream.resume()
  }

  private lift(socket: Socket): void {
    clearTimeout(this.deadlines.get(socket))
    this.deadlines.delete(socket)
  }
}
