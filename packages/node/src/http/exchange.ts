import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import type { Writable } from 'node:stream'
import { StoppedError } from '../api/errors.js'

/** One request, and the response to it. */
export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
  /** Still percent-encoded, so that a domain's name may hold a slash. */
  path: string
  query: URLSearchParams
  /** Aborted when the client has gone or the server closes. */
  signal: AbortSignal
}

/** What a stream, view or fetch needs of an exchange. The dashboard's spools stand in for the response. */
export interface Reading extends Pick<Exchange, 'query' | 'signal'> {
  request: Pick<IncomingMessage, 'headers'>
  response: Writable & {
    readonly headersSent: boolean
    writeHead(status: number, headers: OutgoingHttpHeaders): unknown
  }
}

const COMMON_HEADERS = new Map([
  ['Cache-Control', 'no-store'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Referrer-Policy', 'no-referrer'],
  [
    'Content-Security-Policy',
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
])

export function exchangeOf(request: IncomingMessage, response: ServerResponse, closing: AbortSignal): Exchange {
  const ended = new AbortController()
  const stop = (): void => ended.abort(new StoppedError('the peer is stopping; try again, or use another'))
  if (closing.aborted) stop()
  closing.addEventListener('abort', stop)
  response.on('close', () => {
    closing.removeEventListener('abort', stop)
    stop()
  })
  response.setHeaders(COMMON_HEADERS)
  const [path = '', ...query] = (request.url ?? '').split('?')
  return { request, response, path, query: new URLSearchParams(query.join('?')), signal: ended.signal }
}

export type Answer = { status?: number; type: string; body: string | Buffer }

export function jsonAnswer(body: object, status?: number): Answer {
  return { status, type: 'application/json', body: `${JSON.stringify(body)}\n` }
}

export function send(response: ServerResponse, { status = 200, type, body }: Answer): void {
  response.writeHead(status, { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) }).end(body)
}
