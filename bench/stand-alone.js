// The benchmarks that also run by themselves: matcher.js and recovery.js.
import {
  atLeast,
  atMost,
  median,
  microseconds,
  milliseconds,
  repeat,
  rounded,
  ROUNDS,
  times,
  whole,
} from './figures.js'
import { host } from './processes.js'

async function runApart(file, options) {
  const hosted = host(new URL(file, import.meta.url), ['--max-old-space-size=8192'])
  const result = await hosted.call('run', options)
  await hosted.stop()
  return result
}

export const matcher = {
  async run({ scale }) {
    const churnCounts = [10_000, 100_000, 1_000_000].map(scale)
    const { matching } = await runApart('matcher.js', { filterCount: scale(100_000), churnCounts: [] })
    const runs = await repeat(ROUNDS, () => runApart('matcher.js', { filterCount: 1, churnCounts }))
    const churn = churnCounts.map((filters, at) => {
      const middle = (name) => median(runs.map((run) => run.churn[at][name]))
      return { filters, add: middle('addMicroseconds'), remove: middle('removeMicroseconds') }
    })
    return { matching, churn }
  },

  report({ matching, churn }) {
    const [fewer, most] = churn.slice(-2)
    return {
      targets: [
        ...matching.map(({ workload, speedup }) => atLeast(`${workload}, against a scan`, speedup, 100, times)),
        // Linear would be 1×, and quadratic 10×.
        ...['add', 'remove'].map((change) =>
          atMost(`cost of each ${change} with ten times the filters`, most[change] / fewer[change], 2, times),
        ),
      ],
      tables: [
        [
          ['filters', 'count', 'matches per event', 'scan, per event', 'index, per event'],
          ...matching.map((each) => [
            each.workload,
            whole(each.filters),
            rounded(each.matchesPerEvent),
            microseconds(each.scanMicroseconds),
            microseconds(each.indexedMicroseconds),
          ]),
        ],
        [
          ['filters', 'each add', 'each remove'],
          ...churn.map(({ filters, add, remove }) => [whole(filters), microseconds(add), microseconds(remove)]),
        ],
      ],
    }
  },
}

export const recovery = {
  async run({ quick }) {
    const { run } = await import('./recovery.js')
    const result = await run({ rounds: quick ? 1 : ROUNDS })
    const never = result.faults.find(({ worstMs }) => worstMs === Infinity)
    if (never !== undefined) throw new Error(`delivery never resumed after the fault "${never.fault}"`)
    return result
  },

  report({ faults, deliveries: { expected, missing, repeated, unexpected, failedCommands } }) {
    return {
      targets: [
        ...faults.map(({ fault, worstMs, targetMs }) =>
          atMost(`${fault}: longest wait`, worstMs, targetMs, milliseconds),
        ),
        atMost(`lost, repeated or unasked, of ${whole(expected)} deliveries`, missing + repeated + unexpected, 0),
        atMost('commands that failed', failedCommands, 0),
      ],
      tables: [
        [
          ['fault', 'delivery resumes after, median', 'worst'],
          ...faults.map(({ fault, medianMs, worstMs }) => [fault, milliseconds(medianMs), milliseconds(worstMs)]),
        ],
      ],
    }
  },
}
