import { atLeast, atMost, percent, rounded, times, whole } from '../figures.js'
import { runInTurn } from './laboratory.js'

/** Each with the rates that its searches start from, in events a second. */
const DOMAINS = [
  { name: 'one domain', workload: 'devices', from: { whole: 60, split: 200 } },
  { name: 'half in one index cell', workload: 'zones', from: { whole: 20, split: 150 } },
]

export const hotCells = {
  run: ({ scale }) =>
    Promise.all(
      DOMAINS.map(async ({ name, workload, from }) => {
        const run = (rate, without) =>
          runInTurn({ workload, seed: 1, peers: scale(1000), from: rate, without }, 'hot-roots.js')
        const [off, on] = await Promise.all([run(from.whole, ['splitting']), run(from.split, [])])
        return { name, off, on }
      }),
    ),
  report: (domains) => ({
    targets: domains.flatMap(({ name, off, on }) => [
      atMost(`${name}: the busiest root's share of the events`, on.carried.rootShare, 0.03, percent),
      atLeast(
        `${name}: load carried, against no splits`,
        on.carried.eventsPerSecond / off.carried.eventsPerSecond,
        4,
        times,
      ),
      atMost(`${name}: shards left a minute after the load`, on.shardsLeft, 0),
    ]),
    tables: [
      [
        ['domain', 'splits', 'events/s carried', 'shards', "busiest root's share", 'most links', 'merged after'],
        ...domains.flatMap(({ name, off, on }) => [rowOf(name, 'off', off), rowOf(name, 'on', on)]),
      ],
    ],
  }),
}

function rowOf(name, splits, { carried, mergedAfterMs }) {
  const { eventsPerSecond, shards, rootShare, links } = carried
  const merged = shards === 0 ? '' : `${rounded(mergedAfterMs / 1000)} s`
  return [name, splits, rounded(eventsPerSecond), whole(shards), percent(rootShare), whole(links), merged]
}
