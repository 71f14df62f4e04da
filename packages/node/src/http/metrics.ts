import { Counter, Gauge, Registry } from 'prom-client'
import type { PeerStatus } from '../api/internal.js'
import type { DiskUse } from './disk-use.js'

export const METRICS_TYPE = Registry.PROMETHEUS_CONTENT_TYPE

/** A name without its prefix, a help text, and either a value or a label with the value for each of its values. */
type Reading = [name: string, help: string, ...([value: number] | [label: string, values: Record<string, number>])]

const sum = <Item>(items: Item[], read: (item: Item) => number): number =>
  items.reduce((total, item) => total + read(item), 0)

function split<Item>(items: Item[], test: (item: Item) => boolean, yes: string, no: string): Record<string, number> {
  const passed = items.filter(test).length
  return { [yes]: passed, [no]: items.length - passed }
}

function countersOf({ counters, nodeCounters }: PeerStatus): Reading[] {
  const { copiesToRoot, copiesToHolder, copiesDown, copiesPulled, unauthorised } = counters
  const { rejected, undecryptable } = nodeCounters
  return [
    ['events_published_total', 'Events signed by this peer.', counters.published],
    ['events_delivered_total', 'Events handed to subscriptions of this peer.', counters.delivered],
    ['events_received_total', 'Events that came down a tree or in a catch-up.', counters.copiesReceived],
    [
      'events_sent_total',
      'Copies of events sent to other peers.',
      'route',
      { root: copiesToRoot, holder: copiesToHolder, tree: copiesDown, catch_up: copiesPulled },
    ],
    ['events_dropped_total', 'Events withheld on purpose.', 'reason', { unauthorised, rejected, undecryptable }],
    ['sent_bytes_total', 'Bytes written to links.', nodeCounters.bytesSent],
    ['received_bytes_total', 'Bytes read from links.', nodeCounters.bytesReceived],
    ['relayed_bytes_total', 'Bytes carried between other peers, as their relay.', nodeCounters.bytesRelayed],
    ['gaps_total', 'Notices that a subscription may have missed events.', counters.gaps],
    ['repairs_total', 'Times that a tree joined again elsewhere.', counters.repairs],
    ['root_changes_total', 'Times that this peer took over a log from another root.', counters.rootChanges],
    ['catch_ups_total', 'Pages of a log that subscriptions pulled.', counters.catchUps],
    ['resends_total', 'Times that a batch of events was sent again.', counters.resends],
    ['violations_total', 'Breaches of the protocol by other peers.', counters.violations],
    [
      'audit_recovered_total',
      'Events that an audit fetched from a holder, or sent to another cell.',
      counters.recovered,
    ],
    ['cell_splits_total', 'Hot cells that this peer has split as their root.', counters.cellSplits],
    ['cell_merges_total', 'Split cells that it has merged again.', counters.cellMerges],
    ['audit_suspicions_total', 'Warnings in which an audit named a suspect.', counters.suspicions],
    ['bad_frames_total', 'Links closed for bytes that could not be decoded.', nodeCounters.badFrames],
  ]
}

function gaugesOf(status: PeerStatus, streams: number): Reading[] {
  const { links, trees, logs, subscriptions, groups } = status
  return [
    ['online', '1 if the peer has joined and is not cut off.', Number(status.ready && status.online)],
    ['full', '1 for a full peer, 0 for a light one.', Number(status.full)],
    ['links', 'Open links, by the kind of peer.', 'kind', split(links, ({ full }) => full, 'full', 'light')],
    ['neighbours', 'Links that routes may take.', links.filter(({ neighbour }) => neighbour).length],
    ['relayed_links', 'Links that another peer carries.', links.filter(({ relay }) => relay !== undefined).length],
    ['unreachable_peers', 'Live full peers that neither a dial nor a relay reaches.', status.unreachable.length],
    ['trees', 'Trees that this peer is in.', 'role', split(trees, ({ root }) => root, 'root', 'member')],
    ['logs', 'Logs that this peer holds.', 'role', split(logs, ({ root }) => root, 'root', 'copy')],
    [
      'cells_lacking_holders',
      'Cells with this root that have fewer holders than their replicas.',
      logs.filter((log) => log.lacksHolder).length,
    ],
    ['log_bytes', 'Bytes in those logs, with history.', sum(logs, ({ bytes }) => bytes)],
    ['subscriptions', 'Subscriptions of this peer.', subscriptions.length],
    ['subscription_lag_entries', 'Log entries that they have yet to read.', sum(subscriptions, ({ lag }) => lag)],
    ['subscription_queued_bytes', 'Bytes that wait for their readers.', sum(subscriptions, (each) => each.queuedBytes)],
    ['groups', 'Groups that this peer is the root of.', groups.length],
    ['group_members', 'Their members.', sum(groups, ({ members }) => members)],
    ['group_backlog_jobs', 'Their jobs that wait for a member.', sum(groups, ({ backlog }) => backlog)],
    ['group_jobs_in_hand', 'Their jobs that members have.', sum(groups, ({ inHand }) => inHand)],
    ['group_retries', 'Their attempts that have failed and led to another.', sum(groups, ({ retries }) => retries)],
    ['unacknowledged_bytes', 'Bytes published here and not yet acknowledged.', status.queuedBytes],
    ['recovery_window_seconds', 'How long a fault may now last with nothing lost.', status.recoveryWindowMs / 1000],
    ['load_copies_per_second', 'Copies of events lately sent and received a second.', status.copiesPerSecond],
    ['capacity_copies_per_second', 'The limit maxCopiesPerSecond.', status.maxCopiesPerSecond],
    ['http_streams', 'Open event streams of the gateway.', streams],
  ]
}

function gaugesOfDisk({ usedBytes, freeBytes }: DiskUse): Reading[] {
  return [
    ['disk_used_bytes', 'What the data directory takes on its disk.', usedBytes],
    ['disk_free_bytes', 'What that disk has left for this user.', freeBytes],
  ]
}

/** No label holds a name that a user or a peer chose, so the number of series is fixed. */
export function renderMetrics(status: PeerStatus, streams: number, disk?: DiskUse): Promise<string> {
  const registry = new Registry()
  const record = (Kind: typeof Counter | typeof Gauge, [name, help, ...reading]: Reading): void => {
    const labelNames = reading.length === 1 ? [] : [reading[0]]
    const metric = new Kind({ name: `siftcast_${name}`, help, labelNames, registers: [registry] })
    if (reading.length === 1) metric.inc(reading[0])
    else for (const [label, value] of Object.entries(reading[1])) metric.labels(label).inc(value)
  }
  for (const reading of countersOf(status)) record(Counter, reading)
  for (const reading of gaugesOf(status, streams)) record(Gauge, reading)
  for (const reading of disk === undefined ? [] : gaugesOfDisk(disk)) record(Gauge, reading)
  return registry.metrics()
}
