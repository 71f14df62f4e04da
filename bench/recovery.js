// How soon delivery resumes after a peer is killed or frozen, with real processes and default settings.
import { pathToFileURL } from 'node:url'
import { EVENTS_PER_SECOND, FREEZE_MS, PEERS, runRecovery } from '../test/cli/network/recovery-run.js'

const TARGET_MS = {
  'kill a root': 500,
  'kill a forwarder': 2000,
  'kill the bootstrap peer': 2000,
  'freeze a root': 10_000,
}
/** New processes fall a second or two behind while they warm up, which is no part of a repair. */
const WARM_UP_SECONDS = 8

/** Each round is a new network. A fault after which delivery never resumed counts as `Infinity`. */
export async function run({ rounds = 3 } = {}) {
  const runs = []
  while (runs.length < rounds) runs.push(await runRecovery({ warmUpSeconds: WARM_UP_SECONDS }))
  const total = (name) => runs.flatMap(({ subscribers }) => subscribers).reduce((sum, each) => sum + each[name], 0)
  return {
    setUp: { peers: PEERS, eventsPerSecond: EVENTS_PER_SECOND, freezeMs: FREEZE_MS, rounds },
    // The same measure before any fault. Where it nears the targets, the machine is too busy to tell anything.
    calmDelayMs: Math.max(...runs.map(({ calmDelayMs }) => calmDelayMs)),
    faults: runs[0].faults.map(({ fault }, at) => {
      const times = runs.map(({ faults }) => faults[at].resumedMs ?? Infinity).sort((a, b) => a - b)
      const targetMs = TARGET_MS[fault]
      return { fault, medianMs: times[rounds >> 1], worstMs: times.at(-1), targetMs, met: times.at(-1) <= targetMs }
    }),
    deliveries: {
      ...Object.fromEntries(['expected', 'missing', 'repeated', 'unexpected'].map((name) => [name, total(name)])),
      failedCommands: runs
        .flatMap(({ pubExitCode, subscribers }) => [pubExitCode, ...subscribers.map(({ exitCode }) => exitCode)])
        .filter((code) => code !== 0).length,
    },
  }
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  // Exiting, unlike dying of the signal, also ends the peers that were started.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))
  const { setUp, calmDelayMs, faults, deliveries } = await run({ rounds: Number(process.argv[2] ?? 3) })
  for (const table of [[{ ...setUp, calmDelayMs }], faults, [deliveries]]) console.table(table)
}
