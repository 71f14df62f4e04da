import { setTimeout as sleep } from 'node:timers/promises'
import { atMost, median, megabytes, percent, repeat, ROUNDS, whole } from '../figures.js'
import { SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { STREAM_EVENTS } from './throughput.js'

const IDLE_MS = 3000
/** Five rounds of the stream are enough to fill the full peer's 64 MiB of log. */
const ROUNDS_PER_STEP = 5
const STEPS = 10
const ROLES = ['full peer', 'publisher', 'subscriber']

async function measure(events) {
  const crew = await Crew.line(SIFTCAST)
  const sample = () => Promise.all([crew.middle, ...crew.stations].map((station) => station.call('memory')))
  await crew.subscribe('flights')
  await sleep(IDLE_MS)
  const idleBytes = (await sample()).map(({ bytes }) => bytes)
  const peakBytes = await repeat(STEPS, async () => {
    await repeat(ROUNDS_PER_STEP, () => crew.round(events))
    return (await sample()).map(({ peakBytes }) => peakBytes)
  })
  await crew.stop()
  return { idleBytes, peakBytes }
}

/** A run of its own, which tells what is kept from what is only waiting to be collected. */
async function measureLive(events) {
  const crew = await Crew.line(SIFTCAST)
  await crew.subscribe('flights')
  const liveAfter = async (steps) => {
    await repeat(steps * ROUNDS_PER_STEP, () => crew.round(events))
    return Promise.all([crew.middle, ...crew.stations].map((station) => station.call('liveBytes')))
  }
  const liveBytes = [await liveAfter(1), await liveAfter(STEPS - 1)]
  await crew.stop()
  return liveBytes
}

export const memory = {
  async run({ scale }) {
    const events = scale(STREAM_EVENTS)
    const runs = await repeat(ROUNDS, () => measure(events))
    return { eventsPerStep: events * ROUNDS_PER_STEP, runs, liveBytes: await measureLive(events) }
  },

  report({ eventsPerStep, runs, liveBytes }) {
    const roles = ROLES.map((role, at) => ({
      role,
      idle: median(runs.map(({ idleBytes }) => idleBytes[at])),
      peaks: Array.from({ length: STEPS }, (_, step) => median(runs.map(({ peakBytes }) => peakBytes[step][at]))),
    })).map((each) => ({ ...each, growth: each.peaks.at(-1) / each.peaks[0] - 1 }))
    const points = roles.flatMap(({ role, idle, peaks }) =>
      [idle, ...peaks].map((bytes, step) => ({ line: role, x: step * eventsPerStep, y: bytes / 1e6 })),
    )
    return {
      targets: [
        atMost('an idle full peer', roles[0].idle, 150e6, megabytes),
        ...roles.map(({ role, growth }) => atMost(`${role}: growth with ten times the events`, growth, 0.1, percent)),
      ],
      tables: [
        [
          [
            'process',
            'idle',
            ...['peak', 'live'].flatMap((kind) =>
              [1, STEPS].map((steps) => `${kind} after ${whole(steps * eventsPerStep)}`),
            ),
          ],
          ...roles.map(({ role, idle, peaks }, at) => [
            role,
            ...[idle, peaks[0], peaks.at(-1), ...liveBytes.map((each) => each[at])].map(megabytes),
          ]),
        ],
      ],
      plots: { memory: { kind: 'lines', x: 'events', y: 'peak resident memory, MB', points } },
    }
  },
}
