import type { Counters } from '@siftcast/multicast'
import type { DemoRun } from './run.js'

/** Counts of copies: one copy is one event sent over one link. */
export interface Traffic {
  readonly toRoots: number
  readonly toHolders: number
  readonly toSubscribers: number
  readonly copies: number
  /** Links between neighbours only. Counting temporary ones too would overstate the cost of flooding. */
  readonly links: number
  readonly floodedPerEvent: number
}

export function trafficOf({ statuses }: DemoRun): Traffic {
  const sum = (name: keyof Counters): number => statuses.reduce((total, { counters }) => total + counters[name], 0)
  const [toRoots, toHolders] = [sum('copiesToRoot'), sum('copiesToHolder')]
  const toSubscribers = sum('copiesDown') + sum('copiesPulled')
  const pairs = statuses.flatMap(({ peer, links }) =>
    links.filter(({ neighbour }) => neighbour).map((link) => [peer, link.peer].sort().join()),
  )
  const links = new Set(pairs).size
  // Every peer sends on each of its links, but for the one by which the event came; the publisher has no such link.
  const floodedPerEvent = 2 * links - (statuses.length - 1)
  return { toRoots, toHolders, toSubscribers, copies: toRoots + toHolders + toSubscribers, links, floodedPerEvent }
}
