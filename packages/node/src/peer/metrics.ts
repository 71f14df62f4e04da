import type { Metrics } from '@libp2p/interface'
import type { PeerStatus } from '../api/internal.js'

const sum = <Key extends string>(items: Record<Key, number>[], key: Key): number =>
  items.reduce((total, item) => total + item[key], 0)

/** Reports through the host's libp2p metrics. Nothing is worked out until they are read. */
export function registerMetrics(metrics: Metrics, currentStatus: () => PeerStatus | undefined): void {
  const from = (read: (status: PeerStatus) => Record<string, number>) => (): Record<string, number> => {
    const status = currentStatus()
    return status === undefined ? {} : read(status)
  }
  metrics.registerCounterGroup('siftcast_activity_total', {
    label: 'kind',
    help: 'Events, copies, bytes, repairs and faults since the peer started',
    calculate: from(({ counters, nodeCounters }) =>
      Object.fromEntries([...Object.entries(counters), ...Object.entries(nodeCounters)]),
    ),
  })
  metrics.registerMetricGroup('siftcast_state', {
    label: 'kind',
    help: 'What the peer holds now',
    calculate: from((status) => ({
      online: Number(status.online),
      full: Number(status.full),
      links: status.links.length,
      relayedLinks: status.links.filter(({ relay }) => relay !== undefined).length,
      unreachablePeers: status.unreachable.length,
      trees: status.trees.length,
      subscriptions: status.subscriptions.length,
      groups: status.groups.length,
      groupMembers: sum(status.groups, 'members'),
      groupBacklogJobs: sum(status.groups, 'backlog'),
      groupJobsInHand: sum(status.groups, 'inHand'),
      groupRetries: sum(status.groups, 'retries'),
      logBytes: sum(status.logs, 'bytes'),
      queuedBytes: status.queuedBytes,
      recoveryWindowMs: status.recoveryWindowMs,
      copiesPerSecond: status.copiesPerSecond,
      maxCopiesPerSecond: status.maxCopiesPerSecond,
    })),
  })
}
