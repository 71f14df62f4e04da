// One history, measured at a tenth of its size and at all of it, and then copied.
import pTimeout from 'p-timeout'
import { atLeast, atMost, median, megabytes, milliseconds, repeat, rounded, sum, times, whole } from '../figures.js'
import { host, removeFolder, temporaryFolder } from '../processes.js'
import { JETSTREAM, siftcastWith } from './contenders.js'
import { Crew } from './crew.js'
import { longRace, orFailed, tableOf } from './race.js'
import { startServer } from './servers.js'
import { Site } from './site.js'
import { nowMs } from './tally.js'

const TOPIC = 'flights'
const RESTARTS = 5
const NEWEST_EVENTS = 10_000
const LAST = 50
const SELECTED_SHARE = 0.001
const LIVE_ROUNDS = 3
/** The live stream adds to what is being copied, so it does not go on for ever. */
const MAX_LIVE_MS = 30_000
const MAX_COPY_MS = 240_000
const ENDINGS = { kill: 'kill -9', stop: 'a stop' }
const TIMED = { restartMs: 'restart', lastMs: '`last: 50`', sinceMs: '`since`' }

const CONTENDERS = [
  {
    ...siftcastWith('siftcast', {
      history: true,
      schema: { attributes: { n: 'integer', delay: 'integer', origin: 'string' }, history: { age: '1d' } },
      limits: { maxHistoryBytes: 16 * 2 ** 30 },
    }),
    nodeFlags: ['--max-old-space-size=256'],
    events: 20_000_000,
    liveEvents: 200_000,
  },
  { ...JETSTREAM, options: { history: true }, events: 2_000_000, liveEvents: 30_000 },
].map((contender) => ({ ...contender, station: 'archive-station.js' }))

/** Writes the newest events, ends the holder at once, and times its start and its first two fetches. */
async function restart(site, how, total, newest) {
  const since = await site.client.call('fill', total)
  await site.end(how)
  return {
    restartMs: await site.start(),
    lastMs: await site.client.call('fetch', { last: LAST }, total - LAST, total),
    sinceMs: await site.client.call('fetch', { since }, total - newest, total),
  }
}

async function measureAt(site, events, newest, hasFilters) {
  console.error(`    ${whole(events)} events`)
  let total = events - 2 * RESTARTS * newest
  await site.client.call('fill', total)
  const peaks = { filling: await site.peakBytes() }
  const restarts = {}
  for (const how of Object.keys(ENDINGS))
    restarts[how] = await repeat(RESTARTS, () => restart(site, how, (total += newest), newest))
  const select = (round) => {
    const from = Math.floor((events * (round + 1)) / (RESTARTS + 1))
    const to = from + Math.ceil(SELECTED_SHARE * events)
    return site.client.call('fetch', { filter: `n >= ${from} AND n < ${to}` }, from, to)
  }
  const selectedMs = hasFilters ? median(await repeat(RESTARTS, select)) : undefined
  const everythingMs = await site.client.call('fetch', {}, 0, events)
  peaks.reading = await site.peakBytes()
  return { events, bytes: await site.client.call('storedBytes'), peaks, restarts, selectedMs, everythingMs }
}

/** Resolves once a second holder, or a mirror on a second server, has the history. */
async function copyFrom(crew, contender, events) {
  const folder = temporaryFolder()
  const server = contender.server && (await startServer(contender.server, folder, { hub: crew.middle }))
  const station = host(new URL(contender.station, import.meta.url), contender.nodeFlags)
  await station.call('add', 0, contender, { listens: true, others: [(server ?? crew).address], folder })
  await pTimeout(station.call('copy', TOPIC, events), { milliseconds: MAX_COPY_MS, message: 'it did not end' })
  return async () => {
    await Promise.all([station.kill(), server?.kill()])
    removeFolder(folder)
  }
}

async function measureCopy(contender, folder, events, liveEvents) {
  console.error('    the copy')
  const crew = await Crew.line({ ...contender, station: undefined, takesLeaves: true }, folder)
  await crew.subscribe(TOPIC)
  const [, ...alone] = await repeat(1 + LIVE_ROUNDS, () => crew.round(liveEvents))
  const startMs = nowMs()
  let endMs
  const copying = copyFrom(crew, contender, events).finally(() => (endMs = nowMs()))
  const stream = async () => {
    const rounds = []
    while (endMs === undefined && nowMs() - startMs < MAX_LIVE_MS) rounds.push(await crew.round(liveEvents))
    return rounds
  }
  const [removeCopy, beside] = await Promise.all([copying, stream()])
  await Promise.all([crew.middle.kill(), ...crew.stations.map((station) => station.kill()), removeCopy()])
  return { alone, beside, seconds: (endMs - startMs) / 1000 }
}

async function measure(contender, scale) {
  const events = scale(contender.events)
  const site = new Site(contender, TOPIC)
  await site.start()
  const sizes = []
  for (const size of [events / 10, events])
    sizes.push(await measureAt(site, size, scale(NEWEST_EVENTS), contender.server === undefined))
  await site.end('stop')
  const copy = await orFailed('the copy', measureCopy(contender, site.folder, events, scale(contender.liveEvents)))
  await site.remove()
  return { sizes, copy }
}

const timeOf = ({ restarts }, how, figure) => median(restarts[how].map((round) => round[figure]))
const peakOf = ({ peaks }) => Math.max(peaks.filling, peaks.reading)
/** Over all rounds together, so that a stall counts. */
const meanRateOf = (rounds = []) => sum(rounds.map(({ events }) => events)) / sum(rounds.map(({ seconds }) => seconds))

function targetsOf({ sizes: [small, large], copy }) {
  const growths = Object.entries(ENDINGS).flatMap(([how, ending]) =>
    Object.entries(TIMED).map(([figure, name]) => {
      const growth = timeOf(large, how, figure) / timeOf(small, how, figure)
      return atMost(`${name} after ${ending}, against a tenth of the events`, growth, 1.5, times)
    }),
  )
  return [
    atMost('resident memory, against a tenth of the events', peakOf(large) / peakOf(small), 1.3, times),
    ...growths,
    atLeast('a fetch of 0.1%, against reading everything', large.everythingMs / large.selectedMs, 10, times),
    atLeast('live delivery beside a copy, against none', meanRateOf(copy.beside) / meanRateOf(copy.alone), 0.5, times),
  ]
}

export const archive = {
  run: ({ scale }) => longRace(CONTENDERS, (contender) => measure(contender, scale)),

  report(results) {
    const sizes = results.flatMap(({ label, sizes = [] }) => sizes.map((size) => ({ label, ...size })))
    const sizeCells = ({ bytes, peaks, everythingMs, selectedMs }) => [
      ...[bytes, peaks.filling, peaks.reading].map(megabytes),
      milliseconds(everythingMs),
      selectedMs === undefined ? 'no filters' : milliseconds(selectedMs),
    ]
    const restartRows = (size) =>
      Object.entries(ENDINGS).map(([how, ending]) => [
        size.label,
        whole(size.events),
        ending,
        ...Object.keys(TIMED).map((figure) => milliseconds(timeOf(size, how, figure))),
      ])
    const copies = results.map((result) => ({ ...result, ...result.copy }))
    const copyCells = ({ sizes, copy }) => [
      megabytes(sizes[1].bytes),
      `${rounded(copy.seconds)} s`,
      ...[copy.alone, copy.beside].map((rounds) => rounded(meanRateOf(rounds))),
    ]
    return {
      targets: targetsOf(results[0]),
      tables: [
        [
          ['system', 'events', 'stored', 'peak memory: filling', 'reading', 'fetch of everything', 'of 0.1%'],
          ...sizes.map((size) => [size.label, whole(size.events), ...sizeCells(size)]),
        ],
        [['system', 'events', 'after', ...Object.values(TIMED)], ...sizes.flatMap(restartRows)],
        tableOf(copies, ['copied', 'in', 'live events/s before', 'beside the copy'], copyCells),
      ],
    }
  },
}
