import { FilterError, SiftcastError } from '@siftcast/schema'
import { STATUS_CODES, type ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { codeOf, messageOf } from '../base/input-errors.js'
import { jsonAnswer, send } from './exchange.js'

const STATUS_BY_CODE = {
  ERR_USAGE: 400,
  ERR_FILTER: 400,
  ERR_SCHEMA: 400,
  ERR_INPUT: 400,
  ERR_TOKEN: 401,
  ERR_HOST: 403,
  ERR_ORIGIN: 403,
  ERR_REFUSED: 403,
  ERR_NOT_FOUND: 404,
  ERR_METHOD: 405,
  ERR_NO_HISTORY: 409,
  ERR_MEDIA_TYPE: 415,
  ERR_EVENT: 422,
  ERR_IDEMPOTENCY_KEY: 422,
  ERR_LIMIT: 429,
  ERR_VIEW_FULL: 429,
  ERR_INTERNAL: 500,
  ERR_NO_NETWORK: 503,
  ERR_QUEUE_FULL: 503,
  ERR_STOPPED: 503,
  ERR_NOT_ACKNOWLEDGED: 504,
} as const

type Code = keyof typeof STATUS_BY_CODE

/** A request that is refused for a reason that only HTTP has. */
export class HttpError extends SiftcastError {
  override readonly name = 'HttpError'

  constructor(code: Code, message: string) {
    super(message, code)
  }
}

export interface Failure {
  code: Code
  message: string
  /** For a filter: the text around the fault, and a `^` under it. */
  caret?: string
}

const isCode = (code: string | undefined): code is Code => code !== undefined && Object.hasOwn(STATUS_BY_CODE, code)

export function failureOf(error: unknown): Failure {
  const code = codeOf(error)
  const failure = { code: isCode(code) ? code : 'ERR_INTERNAL', message: messageOf(error) }
  return error instanceof FilterError && error.caret !== '' ? { ...failure, caret: error.caret } : failure
}

export function sendFailure(response: ServerResponse, error: unknown, details: object = {}): void {
  if (response.headersSent) return void response.destroy()
  const failure = failureOf(error)
  const status = STATUS_BY_CODE[failure.code]
  // Basic makes a browser ask for the token, and send it with all that the dashboard loads.
  // The page's script would wait behind that prompt, and never learn that its token was refused.
  const prompt = 'siftcast-page' in response.req.headers ? [] : ['Basic realm="siftcast"']
  if (status === 401) response.setHeader('WWW-Authenticate', ['Bearer realm="siftcast"', ...prompt])
  if (status === 429 || status === 503) response.setHeader('Retry-After', 1)
  send(response, jsonAnswer({ error: failure, ...details }, status))
  closeAfterUnreadBody(response)
}

/** Closing at once would reset a client that is still sending, before it has read the answer. */
const LINGER_MS = 2000

function closeAfterUnreadBody({ req: request }: ServerResponse): void {
  if (request.resume().complete) return
  setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref()
}

/** Answers what could not be read as a request, for which there is no response object. */
export function answerUnreadable(error: Error, socket: Duplex): void {
  // What the client still sends is reported as further errors.
  if (socket.writableEnded) return
  const isTooLong = codeOf(error) === 'HPE_HEADER_OVERFLOW'
  if (!socket.writable || !codeOf(error)?.startsWith('HPE_')) return void socket.destroy()
  const [status, failure]: [number, Failure] = isTooLong
    ? [431, { code: 'ERR_LIMIT', message: 'the URL and headers are too long (headerBytes); shorten the filter' }]
    : [400, { code: 'ERR_USAGE', message: 'the request is not valid HTTP; percent-encode what its URL holds' }]
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}\r\nContent-Type: application/json\r\nConnection: close`
  socket.end(`${head}\r\n\r\n${JSON.stringify({ error: failure })}\n`)
  setTimeout(() => socket.destroy(), LINGER_MS).unref()
}
