import type { Subscriptions } from '../delivery/subscriptions.js'
import { HOME_INDEX, homeCells, isAllHomes, SCHEMA_INDEX, type Cell } from '../model/cell.js'
import type { Logs } from '../replica/logs.js'
import type { Overlay } from '../routing/overlay.js'
import type { Trees } from '../tree/trees.js'
import type { Context } from '../runtime/context.js'
import { hex } from '../base/cryptography.js'
import type { CellStatus, Status, TreeStatus } from '../runtime/status.js'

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
    trees: describeTrees(context, trees),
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

/** The tree of all home logs is shown as the eight home trees that it stands for. */
function describeTrees(context: Context, trees: Trees): TreeStatus[] {
  const byCell = new Map<string, TreeStatus>()
  const places = [...trees.all()].sort((a, b) => Number(isAllHomes(a.tree.cell)) - Number(isAllHomes(b.tree.cell)))
  for (const { tree, children } of places) {
    const subscriptions = tree.branches.reduce((sum, branch) => sum + (branch.subscriptions ?? 0), 0)
    const below = Array.from(children, ([{ peer, full }, child]) => ({ peer, full, filters: child.filterCount }))
    for (const cell of isAllHomes(tree.cell) ? homeCells(tree.cell.domain) : [tree.cell]) {
      const known = byCell.get(cell.id)
      byCell.set(cell.id, {
        ...(known ?? { ...describe(context, cell, tree.isRoot), parent: tree.parent?.peer }),
        joined: tree.joined && known?.joined !== false,
        children: [...(known?.children ?? []), ...below],
        subscriptions,
      })
    }
  }
  return [...byCell.values()]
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
