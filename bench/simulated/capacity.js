import { atLeast, atMost, percent, rounded, times, whole } from '../figures.js'
import { runInTurn } from './laboratory.js'

/** The mechanisms that each variant goes without. */
const VARIANTS = { neither: ['shedding', 'splitting'], shedding: ['splitting'], splitting: ['shedding'], both: [] }
/**
 * Each variant with the rate that its search starts `from`, in events a second. The last is judged against the first.
 * Split cells would put each of 1,000 peers in hundreds of trees, which takes too long to simulate.
 */
const NETWORKS = [
  { workload: 'broadcast', peers: 1000, from: { neither: 12, shedding: 28 } },
  { workload: 'flights', peers: 150, subscriptions: 1500, from: { neither: 120, splitting: 170, both: 240 } },
]

async function measure({ from, ...network }, variant) {
  const setUp = { ...network, seed: 1, from: from[variant], without: VARIANTS[variant] }
  const { carried, steps, children, depth } = await runInTurn(setUp, 'unequal-peers.js')
  return { variant, carried, steps, children, depth }
}

function targetsOf({ workload, runs }) {
  const [off, on] = [runs[0], runs.at(-1)]
  const gain = on.carried.eventsPerSecond / off.carried.eventsPerSecond
  return [
    atLeast(`${workload}: load carried, against capacities ignored`, gain, 2, times),
    atMost(`${workload}: full children in a tree`, on.children, 16),
  ]
}

function rowsOf({ workload, peers, runs }) {
  return runs.map(({ variant, carried, children, depth }) => [
    `${workload}, ${whole(peers)} peers`,
    variant,
    rounded(carried.eventsPerSecond),
    percent(carried.fullest),
    whole(children),
    whole(depth),
  ])
}

export const capacity = {
  async run({ scale }) {
    const results = []
    for (const { workload, peers, subscriptions, from } of NETWORKS) {
      const network = { workload, peers: scale(peers), subscriptions: subscriptions && scale(subscriptions), from }
      const runs = []
      for (const variant of Object.keys(from)) runs.push(await measure(network, variant))
      results.push({ workload, peers: network.peers, runs })
    }
    return results
  },
  report: (results) => ({
    targets: results.flatMap(targetsOf),
    tables: [
      [
        ['network', 'mechanism', 'events/s carried', 'fullest peer', 'most children', 'deepest tree'],
        ...results.flatMap(rowsOf),
      ],
    ],
  }),
}
