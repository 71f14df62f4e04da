import { once, setMaxListeners } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import type { Duplex } from 'node:stream'
import type { LaunchedPeer, TlsCredentials } from '../api/internal.js'
import { listen, resolveServerAddress } from '../base/server-address.js'
import { resolvesWithin } from '../base/waiting.js'
import { exchangeOf } from './exchange.js'
import { answerUnreadable, sendFailure } from './failure.js'
import { Guard } from './guard.js'
import { HTTP_LIMITS } from './limits.js'
import { routesOf } from './routes.js'

/** How long answers that are under way get to finish when the server closes. */
const CLOSE_TIMEOUT_MS = 2000

export interface HttpOptions {
  /** `[HOST:]PORT`, on loopback unless it names a host. */
  address: string
  token?: string | undefined
  /** With these it serves HTTPS, and no plain HTTP. */
  tls?: TlsCredentials | undefined
  /** The peer's, for the metrics of its disk. */
  dataDir?: string | undefined
}

export interface HttpServer {
  url: string
  /** Ends the streams and stops listening. The peer runs on. */
  close(): Promise<void>
}

/** Node.js never closes the response to a pipelined request if its connection ends before its turn has come. */
function closeWithConnection(response: ServerResponse): void {
  const { socket } = response.req
  const close = (): void => void response.emit('close')
  socket.setMaxListeners(0).once('close', close)
  response.once('socket', () => socket.off('close', close))
}

/** Serves a peer's dashboard, metrics, health check and gateway. */
export async function serveHttp(peer: LaunchedPeer, options: HttpOptions): Promise<HttpServer> {
  const { token, tls } = options
  const address = await resolveServerAddress('--http', options.address, 8080)
  const guard = new Guard(address, token, () => peer.addresses(), tls?.cert)
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const serve = routesOf(peer, guard, options.dataDir, closing.signal)
  const unanswered = new Set<ServerResponse>()

  // A request has no deadline, since a publisher may feed one for as long as it runs.
  const settings = {
    maxHeaderSize: HTTP_LIMITS.headerBytes,
    headersTimeout: HTTP_LIMITS.headerTimeoutMs,
    requestTimeout: 0,
    keepAlive: true,
    keepAliveInitialDelay: 30_000,
  }
  const handshakeTimeout = HTTP_LIMITS.headerTimeoutMs
  const server =
    tls === undefined ? createServer(settings) : createSecureServer({ ...settings, ...tls, handshakeTimeout })
  server.maxConnections = HTTP_LIMITS.connections
  // With those that are still in their TLS handshake, which `closeAllConnections` would miss.
  const sockets = new Set<Duplex>()
  server.on('connection', (socket: Duplex) => sockets.add(socket.on('close', () => sockets.delete(socket))))
  server.on('clientError', answerUnreadable)
  server.on('request', (request, response) => {
    if (response.socket === null) closeWithConnection(response)
    unanswered.add(response)
    response.on('close', () => unanswered.delete(response))
    serve(exchangeOf(request, response, closing.signal)).catch((error: unknown) => sendFailure(response, error))
  })
  const port = await listen(server, address, 'HTTP')
  // A connection that could not be accepted is no reason to end the peer.
  server.on('error', () => undefined)

  async function shutDown(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve))
    const answered = Promise.allSettled([...unanswered].map((response) => once(response, 'close')))
    closing.abort()
    await resolvesWithin(answered, CLOSE_TIMEOUT_MS)
    for (const socket of sockets) socket.destroy()
    await closed
  }
  let shuttingDown: Promise<void> | undefined
  const url = `${tls === undefined ? 'http' : 'https'}://${address.urlHost}:${port}`
  return { url, close: () => (shuttingDown ??= shutDown()) }
}
