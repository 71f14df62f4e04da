import { atMost, median, megabytes, percent, rounded, times, whole } from '../figures.js'
import { simulate } from './laboratory.js'

const SEEDS = [1, 2, 3]
/** Only this seed gets all the events, which take minutes. */
const FULL_SEED = 3
const SUBSCRIPTIONS = 40_000
const EVENTS = 40_000
/** Where the number of events changes no ratio, this many do. */
const FEWER_EVENTS = 5000
/** What Tam, Azimi and Jacobsen report for one range attribute against none. */
const TAM_ONE_RANGE = 1.6

/** Half of what the first release sends with 1,000 peers and `FEWER_EVENTS`. */
const MOST_CONTROL_MESSAGES = 500_000

const HEAP_MIB = { 10_000: 2560, 25_000: 6144 }
const MOST_LINKS = 128

function flights(scale, peers, events, seed = 1, workload = 'flights') {
  const sizes = { peers: scale(peers), subscriptions: scale(SUBSCRIPTIONS), events: scale(events) }
  return simulate({ workload, seed, ...sizes, heapMiB: HEAP_MIB[peers] })
}

const copiesPerDelivery = (run) => run.copies / run.deliveries
const busiestShare = (run) => run.copiesOfBusiest / run.copies
const messagesOf = (run) => run.checkpoints.at(-1).messages
const worst = (runs, valueOf) => Math.max(...runs.map(valueOf))

function tableOf(runs) {
  const columns = {
    seed: (run) => `${run.seed}${run.workload === 'unindexed' ? ', no indices' : ''}`,
    events: (run) => whole(run.events),
    deliveries: (run) => whole(run.deliveries),
    'copies per delivery': (run) => rounded(copiesPerDelivery(run)),
    "busiest peer's share": (run) => percent(busiestShare(run)),
    'control messages': (run) => whole(run.messages.control),
    'most links': (run) => whole(run.links),
    'most children': (run) => whole(run.children),
    'deepest tree': (run) => whole(run.depth),
    memory: (run) => megabytes(run.peakBytes),
  }
  return [Object.keys(columns), ...runs.map((run) => Object.values(columns).map((cellOf) => cellOf(run)))]
}

function costsOf({ meanLinks, joinedBytes, peers, copiesToRoot, events }) {
  return [
    ['mean links', 'hops to a root', 'heap of an idle peer'],
    [rounded(meanLinks), rounded(copiesToRoot / events), `${whole(joinedBytes / peers / 1000)} kB`],
  ]
}

export const thousand = {
  run: ({ scale }) =>
    Promise.all([
      flights(scale, 1000, FEWER_EVENTS, SEEDS[0], 'unindexed'),
      ...SEEDS.map((seed) => flights(scale, 1000, seed === FULL_SEED ? EVENTS : FEWER_EVENTS, seed)),
    ]),
  report([unindexed, ...runs]) {
    const shorter = runs.filter((run) => run.seed !== FULL_SEED)
    const control = worst(shorter, (run) => run.messages.control)
    const children = worst(runs, (run) => run.children)
    const busiest = runs[0].copiesOfBusiest / unindexed.copiesOfBusiest
    return {
      targets: [
        atMost('copies per delivery, worst seed', worst(runs, copiesPerDelivery), 1.8),
        atMost('control messages with 5,000 events, worst seed', control, MOST_CONTROL_MESSAGES, whole),
        atMost('what the busiest peer sends, against no indices', busiest, 0.4, times),
        atMost("the busiest peer's share of the copies, worst seed", worst(runs, busiestShare), 0.02, percent),
        atMost('full children in a tree, worst seed', children, 16),
      ],
      tables: [tableOf([...runs, unindexed])],
    }
  },
}

export const tenThousand = {
  run: ({ scale }) => flights(scale, 10_000, FEWER_EVENTS),
  report: (run) => ({
    targets: [
      atMost('copies per delivery', copiesPerDelivery(run), 2.2),
      atMost('depth of the deepest tree', run.depth, 8),
      atMost('full children in a tree', run.children, 16),
      atMost("a peer's links to full peers", run.links, MOST_LINKS),
      atMost('peers that are a second root for some key', run.falseRoots, 0),
      atMost('memory to simulate it', run.peakBytes, 3e9, megabytes),
    ],
    tables: [tableOf([run]), costsOf(run)],
  }),
}

export const largest = {
  run: ({ scale }) => flights(scale, 25_000, 1000),
  report: (run) => ({
    targets: [
      atMost('full children in a tree', run.children, 16),
      atMost("a peer's links to full peers", run.links, MOST_LINKS),
      atMost('peers that are a second root for some key', run.falseRoots, 0),
    ],
    tables: [tableOf([run]), costsOf(run)],
  }),
}

export const wideBroadcast = {
  run: ({ scale }) =>
    Promise.all(SEEDS.map((seed) => simulate({ workload: 'broadcast', seed, peers: scale(1000), events: 200 }))),
  report: (runs) => ({
    targets: [atMost('copies per delivery', median(runs.map(copiesPerDelivery)), 1.05)],
    tables: [tableOf(runs)],
  }),
}

export const curves = {
  async run({ scale }) {
    const sizes = { peers: scale(1000), subscriptions: scale(10_000), events: scale(10_000) }
    const [byPeers, byEvents, byRanges] = await Promise.all([
      Promise.all([10_000, 3000, 1000, 300, 100].map((peers) => flights(scale, peers, FEWER_EVENTS))),
      flights(scale, 1000, EVENTS, FULL_SEED),
      Promise.all([0, 1, 2].map((ranges) => simulate({ workload: 'uniform', seed: 1, ranges, ...sizes }))),
    ])
    return { byPeers: byPeers.toReversed(), byEvents, byRanges }
  },

  report({ byPeers, byEvents, byRanges }) {
    const head = ['all messages', 'with events', 'control', 'upkeep', 'deliveries']
    const cellsOf = (run) => {
      const { events, control, upkeep } = run.messages
      return [events + control + upkeep, events, control, upkeep, run.deliveries].map(whole)
    }
    const against = (run) => times(messagesOf(run) / messagesOf(byRanges[0]))
    const along = (run, line) => run.checkpoints.map(({ events, messages }) => ({ line, x: events, y: messages }))
    const peerPoints = byPeers.flatMap((run) => [
      { line: 'all messages', x: run.peers, y: messagesOf(run) },
      { line: 'with events', x: run.peers, y: run.messages.events },
    ])
    const rangePoints = byRanges.flatMap((run) => along(run, `${run.ranges} of 2 attributes by range`))
    return {
      targets: [],
      tables: [
        [['peers', ...head], ...byPeers.map((run) => [whole(run.peers), ...cellsOf(run)])],
        [
          ['range attributes', ...head, 'against none', 'Tam et al.'],
          ...byRanges.map((run) => [
            String(run.ranges),
            ...cellsOf(run),
            against(run),
            run.ranges === 1 ? times(TAM_ONE_RANGE) : '',
          ]),
        ],
      ],
      plots: {
        'messages-by-events': { kind: 'lines', x: 'events', y: 'messages', points: along(byEvents, 'all messages') },
        'messages-by-peers': { kind: 'lines', x: 'peers', logX: true, y: 'messages', points: peerPoints },
        'messages-by-ranges': { kind: 'lines', x: 'events', y: 'messages', points: rangePoints },
      },
    }
  },
}
