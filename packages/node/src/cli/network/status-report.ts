import type { RemoteStatus } from '../../api/internal.js'
import { counted, grouped } from '../../base/printable.js'
import { alignRows } from '../../output/table.js'
import { LOOPBACK } from './ready-line.js'

type Rows = string[][]

/** Peer ids all begin alike, and differ at the end. */
const shortId = (peer: string): string => `…${peer.slice(-6)}`

/** A peer's status for people. Trees are many, so they are listed only for a domain that was asked for. */
export function statusReport(status: RemoteStatus, domain: string | undefined): string {
  const sections = [
    summary(status),
    table(['linked peer', 'kind', 'bucket', 'link', 'address'], links(status)),
    table(
      ['unreachable peer'],
      status.unreachable.map((peer) => [peer]),
    ),
    table(['domain', 'schema', 'trees', 'root of', 'logs', 'log bytes'], domains(status, domain)),
    table(['tree', 'parent', 'children', 'local subscriptions'], domain === undefined ? [] : trees(status)),
    table(['subscribed to', 'lag', 'filter'], subscriptions(status)),
    table(['counter', 'since the start'], counters(status)),
    status.truncated ? [['The lists were too long to send whole; name a domain to narrow them.']] : [],
  ]
  return sections.flatMap((rows) => (rows.length > 0 ? alignRows(rows) : [])).join('\n')
}

function table(header: readonly string[], rows: Rows): Rows {
  return rows.length === 0 ? [] : [header.map((title) => title.toUpperCase()), ...rows]
}

function summary(status: RemoteStatus): Rows {
  const { peer, full, ready, online, addresses, links, recoveryWindowMs, copiesPerSecond, maxCopiesPerSecond } = status
  const load = `${grouped(copiesPerSecond)} of ${grouped(maxCopiesPerSecond)} copies a second`
  const state = ready ? (online ? 'ready' : 'offline') : 'joining'
  const neighbours = counted(links.filter(({ neighbour }) => neighbour).length, 'neighbour')
  return [
    ['peer', peer],
    ['state', `${full ? 'full' : 'light'} peer, ${state}, ${neighbours}`],
    ...addresses.map((address) => ['address', address]),
    ['recovery window', `${grouped(recoveryWindowMs / 1000)} s`],
    ...(maxCopiesPerSecond > 0 ? [['load', load]] : []),
  ]
}

function links(status: RemoteStatus): Rows {
  return status.links
    .toSorted((a, b) => Number(b.full) - Number(a.full) || a.bucket - b.bucket)
    .map(({ peer, full, neighbour, bucket, relay, addresses }) => [
      shortId(peer),
      neighbour ? 'neighbour' : full ? 'full' : 'light',
      full ? String(bucket) : '',
      relay === undefined ? 'direct' : `through ${shortId(relay)}`,
      addresses.find((address) => !LOOPBACK.test(address)) ?? addresses[0] ?? '',
    ])
}

function domains(status: RemoteStatus, only: string | undefined): Rows {
  const versions = new Map(status.domains.map(({ name, version }) => [name, version]))
  const names = new Set([...versions.keys(), ...[...status.trees, ...status.logs].map(({ domain }) => domain)])
  return (only === undefined ? [...names].sort() : [only]).map((name) => {
    const trees = status.trees.filter(({ domain }) => domain === name)
    const logs = status.logs.filter(({ domain }) => domain === name)
    const version = versions.get(name)
    const bytes = logs.reduce((sum, log) => sum + log.bytes, 0)
    const counts = [trees.length, trees.filter(({ root }) => root).length, logs.length, bytes]
    return [name, version === undefined ? 'none known' : `version ${version}`, ...counts.map(grouped)]
  })
}

function trees(status: RemoteStatus): Rows {
  return status.trees
    .toSorted((a, b) => a.index.localeCompare(b.index) || a.cell - b.cell)
    .map(({ description, root, parent, children, subscriptions }) => [
      description,
      root ? '(root)' : parent === undefined ? '(joining)' : shortId(parent),
      children.map(({ peer }) => shortId(peer)).join(' '),
      subscriptions === 0 ? '' : grouped(subscriptions),
    ])
}

function subscriptions(status: RemoteStatus): Rows {
  return status.subscriptions.map(({ domain, lag, filter }) => [domain, grouped(lag), filter || '(everything)'])
}

function counters(status: RemoteStatus): Rows {
  const inWords = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
  const counts = { ...Object.fromEntries(Object.entries(status.counters)), ...status.nodeCounters }
  return Object.entries(counts).map(([name, count]) => [inWords(name), grouped(count)])
}
