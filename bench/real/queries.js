// `siftcast query` against `siftcast match`, on one file of readings from 100,000 sensors.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Random } from '../../test/simulator/world/random.js'
import { atLeast, atMost, median, milliseconds, repeat, ROUNDS, times, whole } from '../figures.js'
import { temporaryFolder } from '../processes.js'
import { siftcast } from './commands.js'

const SENSORS = 100_000
const EVENTS = 1_000_000
const HOUR_MS = 3_600_000
const WITHIN_MS = 15 * 60_000
/** Each sensor is heard about four times in a window, and once within a sequence's time. */
const SENSOR_PERIOD_MS = 1_000_000

/** Each has its command, and counts the lines that it must print. */
const WORK = {
  match: {
    args: ['match', 'celsius > 30'],
    count: (rows) => rows.filter(({ celsius }) => celsius > 30).length,
  },
  'a windowed count': {
    args: ['query', 'SELECT sensor, window_start, COUNT(*) AS n FROM r WINDOW 1h GROUP BY sensor', '--time', 'at'],
    count: (rows) => new Set(rows.map(({ sensor, at }) => `${sensor} ${Math.floor(at / HOUR_MS)}`)).size,
  },
  'a sequence': {
    args: [
      'query',
      `SELECT a.sensor, b.celsius - a.celsius AS rise FROM r a
         FOLLOWED BY r b ON a.sensor = b.sensor AND b.celsius > a.celsius + 10 WITHIN 15m`,
      '--time',
      'at',
    ],
    count(rows) {
      const earlier = new Map()
      let pairs = 0
      for (const b of rows) {
        const near = (earlier.get(b.sensor) ?? []).filter((a) => b.at - a.at <= WITHIN_MS)
        pairs += near.filter((a) => b.celsius > a.celsius + 10).length
        earlier.set(b.sensor, [...near, b])
      }
      return pairs
    },
  },
}

function readings(events, sensors) {
  const random = new Random(1)
  return Array.from({ length: events }, (_, n) => ({
    sensor: `s${random.integer(1, sensors)}`,
    at: Date.UTC(2024, 0) + (n * SENSOR_PERIOD_MS) / sensors,
    celsius: random.integer(0, 400) / 10,
  }))
}

/** The median time of each kind of work, which take turns. */
async function timeAll(rows) {
  const file = join(temporaryFolder(), 'readings.ndjson')
  writeFileSync(file, rows.map((row) => `${JSON.stringify({ ...row, at: new Date(row.at) })}\n`).join(''))
  const works = Object.entries(WORK).map(([name, { args, count }]) => ({ name, args, lines: count(rows), tookMs: [] }))
  await repeat(ROUNDS, async () => {
    for (const { name, args, lines, tookMs } of works) {
      const command = siftcast([...args, '--file', file])
      const { exitMs, text } = await command.succeeded()
      if (text.split('\n').length - 1 !== lines) throw new Error(`${name} did not print its ${lines} lines`)
      tookMs.push(exitMs - command.startMs)
    }
  })
  return works.map(({ name, lines, tookMs }) => ({ name, lines, ms: median(tookMs) }))
}

export const queries = {
  async run({ scale }) {
    const [events, sensors] = [scale(EVENTS), scale(SENSORS)]
    const [idle, tenth, all] = await repeat(3, (at) => timeAll(readings([1, events / 10, events][at], sensors)))
    const work = all.map(({ name, lines, ms }, at) => ({
      name,
      lines,
      ms: ms - idle[at].ms,
      tenthMs: tenth[at].ms - idle[at].ms,
    }))
    return { events, work }
  },

  report({ events, work }) {
    const [match, ...rest] = work
    return {
      targets: rest.flatMap(({ name, ms, tenthMs }) => [
        atLeast(`${name}: events/s, against match`, match.ms / ms, 0.5, times),
        atMost(`${name}: time for ten times the events`, ms / tenthMs, 12, times),
      ]),
      tables: [
        [
          ['work', 'lines printed', 'events/s', `${whole(events / 10)} events`, `${whole(events)} events`],
          ...work.map(({ name, lines, ms, tenthMs }) => [
            name,
            whole(lines),
            whole((1000 * events) / ms),
            milliseconds(tenthMs),
            milliseconds(ms),
          ]),
        ],
      ],
    }
  },
}
