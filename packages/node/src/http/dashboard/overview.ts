import type { PeerStatus } from '../../api/internal.js'
import type { DomainReport } from './reports.js'

const MAX_TREES = 512
const MAX_SUBSCRIPTIONS = 100
const MAX_FILTER_CHARS = 500
const MAX_DOMAINS = 200

export interface ListedDomain {
  name: string
  version: number | undefined
  /** Only for those that the page has asked about. */
  report: DomainReport | undefined
}

/** A status that is small enough to fetch every second. */
export interface Overview extends Omit<PeerStatus, 'logs' | 'groups' | 'tables' | 'domains'> {
  /** The peer's clock, for rates. */
  uptimeMs: number
  domains: ListedDomain[]
  /** Counted before the lists are cut short. */
  totals: { trees: number; subscriptions: number; domains: number; lag: number; logBytes: number }
}

export function overviewOf(status: PeerStatus, domains: ListedDomain[]): Overview {
  const { peer, full, ready, online, recoveryWindowMs, addresses, links, subscriptions, logs } = status
  const { counters, nodeCounters, queuedBytes, unreachable, copiesPerSecond, maxCopiesPerSecond } = status
  const names = new Set(domains.map(({ name }) => name))
  // A peer follows the schema of every name that it was ever given, mistyped ones too.
  const trees = status.trees.filter(({ domain }) => names.has(domain))
  return {
    ...{ peer, full, ready, online, recoveryWindowMs, addresses, links, counters, nodeCounters, queuedBytes },
    ...{ unreachable, copiesPerSecond, maxCopiesPerSecond },
    uptimeMs: performance.now(),
    domains: domains.filter(({ report }, at) => at < MAX_DOMAINS || report !== undefined),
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
      domains: domains.length,
      lag: subscriptions.reduce((sum, { lag }) => sum + lag, 0),
      logBytes: logs.reduce((sum, { bytes }) => sum + bytes, 0),
    },
  }
}
