// The asker sends a domain's name, or nothing for all, and closes its end. The peer answers in JSON and closes its own.
import type { Stream, StreamHandler } from '@libp2p/interface'
import { LIMITS } from '@siftcast/schema'
import { Uint8ArrayList } from 'uint8arraylist'
import type { PeerStatus, RemoteStatus } from '../api/internal.js'
import { resolvesWithin } from '../base/waiting.js'

export const STATUS_PROTOCOL = '/siftcast/status/1.0.0'
export const MAX_STATUS_BYTES = 4 * 1024 * 1024
const MAX_LIST_ITEMS = 2048
const MAX_FILTER_CHARS = 1024
const MAX_ANSWERS_PER_SECOND = 16
/** A peer with many trees takes long to describe them, and spends no more of its time on that than this. */
const MAX_BUSY_MS_PER_SECOND = 250
const MAX_OPEN_EXCHANGES = 8
const EXCHANGE_TIMEOUT_MS = 5000

export async function readText(stream: Stream, maxBytes: number): Promise<string> {
  const bytes = new Uint8ArrayList()
  for await (const chunk of stream) {
    bytes.append(chunk)
    if (bytes.length > maxBytes) throw new Error(`more than ${maxBytes} bytes were sent`)
  }
  return new TextDecoder().decode(bytes.subarray())
}

function excerpt(status: PeerStatus, domain: string, maxItems: number): RemoteStatus {
  const ofDomain = <Item extends { domain: string }>(items: Item[]): Item[] =>
    items.filter((item) => domain === '' || item.domain === domain)
  const [trees, logs, subscriptions] = [ofDomain(status.trees), ofDomain(status.logs), ofDomain(status.subscriptions)]
  const groups = ofDomain(status.groups)
  const { links, unreachable, domains } = status
  return {
    ...status,
    links: links.slice(0, maxItems),
    unreachable: unreachable.slice(0, maxItems),
    domains: domains.slice(0, maxItems),
    trees: trees.slice(0, maxItems),
    logs: logs.slice(0, maxItems),
    groups: groups.slice(0, maxItems),
    subscriptions: subscriptions
      .slice(0, maxItems)
      .map((each) => ({ ...each, filter: each.filter.slice(0, MAX_FILTER_CHARS) })),
    truncated: [links, unreachable, domains, trees, logs, groups, subscriptions].some(
      ({ length }) => length > maxItems,
    ),
  }
}

function encode(status: PeerStatus, domain: string): Uint8Array {
  for (let maxItems = MAX_LIST_ITEMS; ; maxItems >>= 1) {
    const answer = new TextEncoder().encode(JSON.stringify(excerpt(status, domain, maxItems)))
    if (answer.length <= MAX_STATUS_BYTES || maxItems === 0) return answer
  }
}

export function statusHandler(status: () => PeerStatus): StreamHandler {
  let second = 0
  let answered = 0
  let busyMs = 0
  let open = 0

  async function answer(stream: Stream): Promise<void> {
    const domain = await readText(stream, LIMITS.domainNameBytes)
    if (busyMs > MAX_BUSY_MS_PER_SECOND) throw new Error('too many status requests')
    const startedMs = performance.now()
    stream.send(encode(status(), domain))
    busyMs += performance.now() - startedMs
    await stream.close()
  }

  // libp2p resets the stream of a handler that throws.
  return async (stream) => {
    const now = Math.floor(performance.now() / 1000)
    answered = now === second ? answered + 1 : 1
    busyMs = Math.max(0, busyMs - (now - second) * MAX_BUSY_MS_PER_SECOND)
    second = now
    if (answered > MAX_ANSWERS_PER_SECOND || open >= MAX_OPEN_EXCHANGES) throw new Error('too many status requests')
    open++
    const done = await resolvesWithin(answer(stream), EXCHANGE_TIMEOUT_MS).finally(() => open--)
    if (!done) throw new Error('the status request took too long')
  }
}
