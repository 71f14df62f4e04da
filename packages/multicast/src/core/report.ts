import type { Subscriptions } from '../delivery/subscriptions.js'
import { HOME_INDEX, SCHEMA_INDEX, type Cell } from '../domain/cell.js'
import type { Logs } from '../log/logs.js'
import type { Overlay } from '../routing/overlay.js'
import type { Trees } from '../tree/trees.js'
import type { Context } from './context.js'
import { hex } from './cryptography.js'
import type { CellStatus, Status } from './status.js'

interface Reported {
  context: Context
  overlay: Overlay
  trees: Trees
  logs: Logs
  subscriptions: Subscriptions
}

export function report(
  { context, overlay, trees, logs, subscriptions }: Reported,
  rest: { openDomains: string[]; requests: number; lanes: number },
): Status {
  const neighbours = new Set(overlay.view.neighbours())
  return {
    peer: context.peer,
    full: overlay.role === 'full',
    ready: overlay.ready,
    online: overlay.online,
    recoveryWindowMs: logs.retention.effectiveWindowMs,
    links: overlay.links.all().map((link) => ({
      link: link.id,
      ...link.contact,
      full: link.full,
      neighbour: neighbours.has(link),
      needed: overlay.links.needs(link),
      bucket: link.bucket,
    })),
    trees: Array.from(trees.all(), ({ tree, children }) => ({
      ...describe(context, tree.cell, tree.isRoot),
      parent: tree.parent?.peer,
      joined: tree.joined,
      children: Array.from(children, ([{ peer, full }, child]) => ({ peer, full, filters: child.filterCount })),
      subscriptions: tree.cell.index === SCHEMA_INDEX ? 0 : tree.size - children.size,
    })),
    logs: logs.all().map(({ log, root }) => ({
      ...describe(context, log.cell, root !== undefined),
      segments: log.segments.length,
      entries: log.segments.reduce((sum, segment) => sum + segment.size, 0),
      bytes: log.bytes,
      holders: root?.holders.peers ?? [],
    })),
    subscriptions: subscriptions.all().map((subscription) => subscription.status()),
    domains: [...new Set([...rest.openDomains, ...context.records.keys()])].map((name) => ({
      name,
      version: context.records.get(name)?.schema.version,
    })),
    tables: {
      timers: context.timers.size,
      dials: overlay.dialler.size,
      lostPeers: overlay.book.lost.size,
      requests: rest.requests,
      lanes: rest.lanes,
    },
    counters: Object.assign({}, context.counters),
  }
}

function describe(context: Context, cell: Cell, root: boolean): CellStatus {
  const { domain, index, number } = cell
  const description =
    index === SCHEMA_INDEX
      ? 'schema'
      : index === HOME_INDEX
        ? `home ${number}`
        : (context.records.get(domain)?.indices.get(index)?.describeCell(number) ??
          `cell ${number} of an earlier index`)
  return { domain, index, cell: number, description, key: hex(context.keyOf(cell)), root }
}
