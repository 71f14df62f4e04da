// Runs experiments in processes of their own, side by side: what they count does not depend on the machine's load.
import { availableParallelism } from 'node:os'
import { host } from '../processes.js'

const HEAP_MIB = 16_384
const results = new Map()
const waiting = []
/** More at once would need more memory than the largest alone. */
let freeSlots = Math.min(2, availableParallelism())

const keyOf = ({ workload, ranges, seed, peers, subscriptions, events }) =>
  [workload, ranges, seed, peers, subscriptions, events].join()

/** Takes earlier runs in place of new ones. */
export function reuse(runs) {
  for (const run of runs) results.set(keyOf(run), Promise.resolve(run))
}

/** An experiment that two benchmarks ask for runs once. */
export function simulate(setUp) {
  const key = keyOf(setUp)
  if (!results.has(key)) results.set(key, runInTurn(setUp))
  return results.get(key)
}

/** `script` exports `experiment`. Garbage takes any room that it is given, so `setUp.heapMiB` may give less. */
export async function runInTurn(setUp, script = 'experiment.js') {
  if (freeSlots > 0) freeSlots--
  else await new Promise((resolve) => waiting.push(resolve))
  const flags = [`--max-old-space-size=${setUp.heapMiB ?? HEAP_MIB}`, '--max-semi-space-size=32', '--expose-gc']
  const hosted = host(new URL(script, import.meta.url), flags)
  const startMs = performance.now()
  try {
    const result = await hosted.call('experiment', setUp)
    const seconds = (performance.now() - startMs) / 1000
    console.error(`  ${setUp.workload}, ${setUp.peers} peers, seed ${setUp.seed}: ${Math.round(seconds)} s`)
    return { ...setUp, ...result, seconds }
  } finally {
    await hosted.stop()
    if (waiting.length === 0) freeSlots++
    else waiting.shift()()
  }
}
