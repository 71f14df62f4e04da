import type { Counters } from '@siftcast/multicast'
import { counted, grouped } from '../base/printable.js'
import type { Delivery, DemoRun } from './run.js'
import { type Branch, largestTree, outline } from './tree.js'
import { paint } from '../output/colour.js'

const BAR_COLUMNS = 48
const INVITATION = [
  'Now try it yourself, in two terminals:',
  '',
  '  npx siftcast sub quakes "mag >= 6" --listen 127.0.0.1:4710',
  '  npx siftcast pub quakes mag=6.4 place=Hualien',
]

const paragraph = (lines: readonly string[]): string => `${lines.map((line) => line.trimEnd()).join('\n')}\n\n`

/** Shown while the peers start. */
export function heading(): string {
  return paragraph([`${paint('bold', 'siftcast')}: say which events you want, and the peers bring you only those.`])
}

export function report(run: DemoRun): string {
  return [deliveries(run), tree(run), traffic(run), INVITATION].map(paragraph).join('').slice(0, -1)
}

/** Peers are lettered in the order in which they joined. */
function letterOf({ statuses }: DemoRun, peer: string): string {
  return paint('bold', String.fromCharCode('A'.charCodeAt(0) + statuses.findIndex((status) => status.peer === peer)))
}

function deliveries(run: DemoRun): string[] {
  const width = Math.max(...run.deliveries.map(({ filter }) => filter.length))
  const row = ({ peer, filter, received, expected, isExact }: Delivery): string => {
    const newest = received.at(-1)
    const example = newest && `M${newest.mag.toFixed(1)} ${newest.place.replace(/^.*? of /, '')}`
    const verdict = isExact
      ? `${paint('green', '✓')}  ${paint('dim', example ?? '')}`
      : paint('red', `✗  of ${expected}`)
    const count = grouped(received.length).padStart(4)
    return `  ${letterOf(run, peer)}  ${paint('cyan', filter.padEnd(width))}  ${count} ${verdict}`
  }
  return [
    `${run.statuses.length} peers joined over TCP on this machine, with no broker. Peer ${letterOf(run, run.publisher)} published`,
    `${counted(run.events, 'earthquake')} (USGS, one week of 2018), and the subscribers received:`,
    '',
    ...run.deliveries.map(row),
    '',
    `  ${paint('green', '✓')} ${paint('dim', 'checked against the file: every matching row, once, and nothing else')}`,
  ]
}

function tree(run: DemoRun): string[] {
  const largest = largestTree(run.statuses)
  if (largest === undefined) return []
  const rows = [...outline(largest.root)]
  const width = Math.max(...rows.map(({ lead }) => lead.length))
  const roleOf = (branch: Branch): string => {
    const filter = run.deliveries.find(({ peer }) => branch.subscribes && peer === branch.peer)?.filter
    const duty = branch === largest.root ? 'root' : branch.children.length > 0 ? 'forwards' : undefined
    return [filter && paint('cyan', filter), duty && paint('dim', `(${duty})`)].filter(Boolean).join(' ')
  }
  return [
    'Events flow down trees, and cross a link only if a filter below it matches.',
    `This was the tree for events with ${largest.cell}:`,
    '',
    ...rows.map(({ lead, branch }) => {
      const padding = ' '.repeat(width - lead.length)
      return `  ${paint('dim', lead)}${letterOf(run, branch.peer)}${padding}  ${roleOf(branch)}`
    }),
  ]
}

/** One copy is one event sent over one link. */
function traffic({ statuses, events }: DemoRun): string[] {
  const sum = (name: keyof Counters): number => statuses.reduce((total, { counters }) => total + counters[name], 0)
  const [toRoots, toHolders] = [sum('copiesToRoot'), sum('copiesToHolder')]
  const toSubscribers = sum('copiesDown') + sum('copiesPulled')
  const copies = toRoots + toHolders + toSubscribers
  // Links between neighbours only. Counting temporary ones too would overstate the cost of flooding.
  const pairs = statuses.flatMap(({ peer, links }) =>
    links.filter(({ neighbour }) => neighbour).map((link) => [peer, link.peer].sort().join()),
  )
  const links = new Set(pairs).size
  // Every peer sends on each of its links, but for the one by which the event came; the publisher has no such link.
  const floodedPerEvent = 2 * links - (statuses.length - 1)
  const flooded = floodedPerEvent * events
  const bar = (count: number): string => '█'.repeat(Math.ceil((BAR_COLUMNS * count) / Math.max(copies, flooded)))
  const note = (text: string): string => `            ${paint('dim', text)}`
  return [
    'Copies of events that crossed a link:',
    '',
    `  siftcast  ${paint('green', bar(copies))} ${paint('bold', grouped(copies))}`,
    note(`${grouped(toRoots)} to roots + ${grouped(toHolders)} to backups + ${grouped(toSubscribers)} down the trees`),
    `  flooding  ${paint('dim', bar(flooded))} ${paint('bold', grouped(flooded))}`,
    note(`${grouped(events)} × ${floodedPerEvent}, if each peer passed each event to all its other`),
    note(`neighbours: 2 × this run's ${links} links, less ${statuses.length - 1} ways back`),
  ]
}
