import { hex } from '../base/cryptography.js'
import type { Subscriptions } from '../delivery/subscriptions.js'
import type { Log } from '../log/log.js'
import { idOf } from '../log/resends.js'
import type { LogEntry } from '../log/segment-file.js'
import {
  FIXED_INDICES,
  HOME_INDEX,
  homeCells,
  inShard,
  isAllHomes,
  nameOfHomeLog,
  shardOf,
  type Cell,
} from '../model/cell.js'
import type { KnownSchemas } from '../model/schema-record.js'
import { holderCountOf } from '../replica/counts.js'
import type { Logs } from '../replica/logs.js'
import type { Overlay } from '../routing/overlay.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { CellStatus, SegmentAudit, Status, TreeStatus } from '../runtime/status.js'
import { findRecords } from '../store/file-records.js'
import type { Files } from '../store/files.js'
import type { Trees } from '../tree/trees.js'

interface Reported {
  context: Context
  overlay: Overlay
  requests: Requests
  schemas: KnownSchemas
  trees: Trees
  logs: Logs
  subscriptions: Subscriptions
}

export function report(
  reported: Reported,
  rest: Pick<Status, 'groups'> & { openDomains: string[]; lanes: number },
): Status {
  const { context, overlay, requests, schemas, logs, subscriptions } = reported
  const neighbours = new Set(overlay.view.neighbours())
  return {
    peer: context.peer,
    full: overlay.role === 'full',
    ready: overlay.ready,
    online: overlay.online,
    recoveryWindowMs: logs.bounds.effectiveWindowMs,
    copiesPerSecond: Math.round(context.load.copiesPerSecond),
    maxCopiesPerSecond: context.load.capacity,
    links: overlay.links.all().map((link) => ({
      link: link.id,
      ...link.contact,
      full: link.full,
      neighbour: neighbours.has(link),
      needed: overlay.links.needs(link),
      bucket: link.bucket,
      relay: link.relay,
    })),
    unreachable: overlay.search.unreachable,
    trees: describeTrees(reported),
    logs: logs.all().map(({ log, root }) => ({
      ...describe(reported, log.cell, root !== undefined),
      segments: log.segments.length,
      entries: log.segments.reduce((sum, segment) => sum + segment.size, 0),
      bytes: log.bytes,
      holders: root?.holders.peers ?? [],
      lacksHolder: root !== undefined && log.segments.length > 0 && holderCountOf(log, root) < log.replicas,
    })),
    subscriptions: subscriptions.all().map((subscription) => subscription.status()),
    groups: rest.groups,
    domains: [...new Set([...rest.openDomains, ...schemas.keys()])].map((name) => ({
      name,
      version: schemas.get(name)?.schema.version,
    })),
    tables: {
      timers: context.timers.size,
      dials: overlay.dialler.size,
      lostPeers: overlay.book.lost.size,
      requests: requests.size,
      lanes: rest.lanes,
    },
    counters: Object.assign({}, context.counters),
  }
}

/** `files` must answer at once. */
export function auditOf(
  { cryptography }: Context,
  log: Log,
  sinceMs: number,
  files: Pick<Files, 'read'>,
): SegmentAudit[] {
  return log.segments.map(({ epoch, length, tail, files: stored }) => {
    const entries: LogEntry[] = []
    for (const file of stored.filter(({ from, newestMs }) => from < tail.from && newestMs >= sinceMs)) {
      files.read(file.name, 0, file.size, (bytes) => {
        const records = findRecords(cryptography, file.name, bytes).filter(({ position }) => position >= file.from)
        const older = records.filter(({ position }) => position < Math.min(file.to, tail.from))
        entries.push(...older.map((record) => file.entryOf(record)).filter(({ appendedMs }) => appendedMs >= sinceMs))
      })
    }
    const recent = [...tail.entriesFrom(0)].filter(({ appendedMs }) => appendedMs >= sinceMs)
    const audited = [...entries.map((entry) => ({ ...entry, id: idOf(log.batchOf(entry)) })), ...recent]
    const eventsOf = (entry: LogEntry) => () =>
      log.batchOf(entry).events.map(({ data, removed }) => data ?? removed?.data)
    return {
      log: log.cell.id,
      epoch,
      length,
      entries: audited.map((entry) => ({ position: entry.position, id: entry.id, events: eventsOf(entry) })),
    }
  })
}

/** The tree of all home logs is shown as the eight home trees that it stands for. */
function describeTrees(reported: Reported): TreeStatus[] {
  const byCell = new Map<string, TreeStatus>()
  const places = [...reported.trees.all()].sort(
    (a, b) => Number(isAllHomes(a.tree.cell)) - Number(isAllHomes(b.tree.cell)),
  )
  for (const { tree, children } of places) {
    const subscriptions = tree.branches.reduce((sum, branch) => sum + (branch.subscriptions ?? 0), 0)
    const below = Array.from(children, ([{ peer, full }, child]) => ({ peer, full, filters: child.filterCount }))
    for (const cell of isAllHomes(tree.cell) ? homeCells(tree.cell.domain, shardOf(tree.cell)) : [tree.cell]) {
      const known = byCell.get(cell.id)
      byCell.set(cell.id, {
        ...(known ?? { ...describe(reported, cell, tree.isRoot), parent: tree.parent?.peer }),
        joined: tree.joined && known?.joined !== false,
        children: [...(known?.children ?? []), ...below],
        subscriptions,
      })
    }
  }
  return [...byCell.values()]
}

function describe({ context, schemas }: Reported, cell: Cell, root: boolean): CellStatus {
  const { domain, index, number } = cell
  return { domain, index, cell: number, description: inWords(schemas, cell), key: hex(context.keyOf(cell)), root }
}

function inWords(schemas: KnownSchemas, cell: Cell): string {
  const { index, number } = cell
  const record = schemas.get(cell.domain)
  if (index === HOME_INDEX) return nameOfHomeLog(cell)
  if (shardOf(cell) > 0) return `${inWords(schemas, inShard(cell, 0))}, shard ${shardOf(cell)}`
  if (FIXED_INDICES.has(index)) return FIXED_INDICES.get(index) === 1 ? index : `${index} ${number}`
  if (index === record?.keyIndex) return `latest values ${number}`
  return record?.indices.get(index)?.describeCell(number) ?? `cell ${number} of an earlier index`
}
