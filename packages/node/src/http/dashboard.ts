import { readFile } from 'node:fs/promises'
import type { PeerStatus } from '../api/internal.js'
import { codeOf } from '../base/input-errors.js'

const MAX_TREES = 512
const MAX_SUBSCRIPTIONS = 100
const MAX_FILTER_CHARS = 500

/** Files are found from the package's entry point, because this module also runs in the command line's bundle. */
const ENTRY_POINT = import.meta.resolve('@siftcast/node')
const ASSETS = new URL('../assets/', ENTRY_POINT)
const SCRIPTS = new URL('http/page/', ENTRY_POINT)
const FILE_PATH = /^\/dashboard\/([a-z-]+\.(js|css|svg))$/
const TYPES = new Map([
  ['js', 'text/javascript; charset=utf-8'],
  ['css', 'text/css; charset=utf-8'],
  ['svg', 'image/svg+xml'],
])

/** A status that is small enough to fetch every second. */
export interface Overview extends Omit<PeerStatus, 'logs' | 'groups' | 'tables'> {
  /** The peer's clock, for rates. */
  uptimeMs: number
  /** Counted before the lists are cut short. */
  totals: { trees: number; subscriptions: number; lag: number; logBytes: number }
}

export function overviewOf(status: PeerStatus): Overview {
  const { peer, full, ready, online, recoveryWindowMs, addresses, links, domains, trees, subscriptions, logs } = status
  const { counters, nodeCounters, queuedBytes, unreachable } = status
  return {
    ...{ peer, full, ready, online, recoveryWindowMs, addresses, links, domains, counters, nodeCounters, queuedBytes },
    unreachable,
    uptimeMs: performance.now(),
    trees: trees.slice(0, MAX_TREES),
    subscriptions: subscriptions
      .toSorted((a, b) => b.lag - a.lag)
      .slice(0, MAX_SUBSCRIPTIONS)
      .map((each) => ({
        ...each,
        filter: each.filter.length > MAX_FILTER_CHARS ? `${each.filter.slice(0, MAX_FILTER_CHARS)}…` : each.filter,
      })),
    totals: {
      trees: trees.length,
      subscriptions: subscriptions.length,
      lag: subscriptions.reduce((sum, { lag }) => sum + lag, 0),
      logBytes: logs.reduce((sum, { bytes }) => sum + bytes, 0),
    },
  }
}

/** The page, or one of the files that it loads. */
export async function dashboardFile(path: string): Promise<{ type: string; body: Buffer } | undefined> {
  if (path === '/') return { type: 'text/html; charset=utf-8', body: await readFile(new URL('dashboard.html', ASSETS)) }
  const [, name = '', extension = ''] = FILE_PATH.exec(path) ?? []
  const type = TYPES.get(extension)
  if (type === undefined) return undefined
  try {
    return { type, body: await readFile(new URL(name, extension === 'js' ? SCRIPTS : ASSETS)) }
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENAMETOOLONG') return undefined
    throw error
  }
}
