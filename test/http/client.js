import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { until } from '../support/testnet.js'

/** Serves a peer until its testnet stops, and gives the URL. */
export async function serve(net, peer, options) {
  const server = await serveHttp(peer, { address: '0', ...options })
  net.afterStop(() => server.close())
  return server.url
}

/** The URL that a command with `--http` serves at. */
export async function urlOf(cli) {
  return /https?:[^\s"]+/.exec(await cli.waitForLine('stderr', /dashboard, metrics and gateway at/))[0]
}

/** A request whose body the caller writes. Unlike `fetch`, this sends any header. */
export function begin(url, options) {
  const { request } = url.startsWith('https:') ? https : http
  const outgoing = request(url, { agent: false, ...options }).on('error', () => undefined)
  return { outgoing, response: once(outgoing, 'response').then(([response]) => response) }
}

export async function answerOf(response) {
  const body = await text(response)
  const isJson = response.headers['content-type'] === 'application/json' && body !== ''
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(body) : body }
}

export async function ask(url, { body, ...options } = {}) {
  const { outgoing, response } = begin(url, { method: body === undefined ? 'GET' : 'POST', ...options })
  outgoing.end(body)
  return answerOf(await response)
}

/** Gathers the messages of a stream of Server-Sent Events, each as its fields. */
export function readMessages(readable) {
  const messages = []
  let unfinished = ''
  readable.setEncoding('utf8').on('data', (chunk) => {
    const blocks = (unfinished + chunk).split('\n\n')
    unfinished = blocks.pop()
    for (const block of blocks) {
      const fields = Object.fromEntries(block.split('\n').map((line) => /^([^:]*): ?(.*)$/s.exec(line).slice(1)))
      if ('data' in fields) messages.push({ event: 'message', ...fields })
    }
  })
  return {
    messages,
    /** What an `EventSource` would send when it reconnects. */
    lastId: () => messages.findLast(({ id }) => id !== undefined)?.id,
    /** Waits for at least `count` messages of a type, and gives the data of all so far. */
    async of(type, count = 1) {
      const all = () => messages.filter(({ event }) => event === type)
      await until(
        () => all().length >= count,
        () => `${count} messages of type ${type}, of which ${all().length} came`,
      )
      return all().map(({ data }) => JSON.parse(data))
    },
  }
}

/** Resolves once the subscription is in force. */
export async function openStream(url, options) {
  const { outgoing, response } = begin(url, options)
  outgoing.end()
  const incoming = (await response).on('error', () => undefined)
  if (incoming.statusCode !== 200) throw new Error(JSON.stringify((await answerOf(incoming)).body))
  const stream = { incoming, ...readMessages(incoming) }
  await stream.of('subscribed')
  return stream
}
