// Three full peers in network namespaces: a publisher, a subscriber, and a hub that relays when those two are cut apart.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createKeyFile } from '../../packages/node/dist/internal.js'
import { cut, Lan, obstacleToNamespaces, removeNamespaces } from '../../test/support/namespaces.js'
import { keyFileOf } from '../../test/support/testnet.js'
import { atLeast, atMost, median, milliseconds, repeat, ROUNDS, times } from '../figures.js'
import { temporaryFolder } from '../processes.js'
import { SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { CLOSE_ROUNDS, raceInTurns, rateCells, rateOf, resultOf, tableOf, warmUp } from './race.js'
import { STREAM_EVENTS } from './throughput.js'

/** The publisher, the subscriber and the hub. The first two hold the stream, so all of it crosses their link. */
const SEEDS = [4, 1, 11]
const EVENTS_THROUGH_A_CUT = 1000
const PAUSE_MS = 2
/** The events take twice this in pauses alone. */
const CUT_AFTER_MS = 1000

const labelOf = (isRelayed, hasKey) => `${isRelayed ? 'relayed' : 'direct'}${hasKey ? ', with a network key' : ''}`

/** Gives a crew with a `cut` function. */
async function startTriangle({ isRelayed, networkKey }) {
  const lan = new Lan('10.0.0')
  const machines = SEEDS.map((_, peer) => lan.machine(peer + 2))
  const places = machines.map(({ launcher, address }, peer) => ({
    launcher,
    peerOptions: { listen: [`${address}:4710`], identity: keyFileOf(SEEDS[peer]), networkKey },
  }))
  const cutSide = () => cut(machines[0], machines[1])
  if (isRelayed) cutSide()
  return Object.assign(await Crew.line({ ...SIFTCAST, places }), { cut: cutSide })
}

/** A figure would mean nothing if the events had gone another way. Each has over 50 bytes. */
async function checkRoute(crew, isRelayed, events) {
  const bytes = await crew.middle.call('bytesRelayed')
  const wasRelayed = bytes > 50 * events
  if (wasRelayed !== isRelayed) throw new Error(`the hub relayed ${bytes} bytes for ${events} events`)
}

async function timeStreams(networkKey, scale) {
  const contenders = [undefined, networkKey].flatMap((networkKey) =>
    [false, true].map((isRelayed) => ({ label: labelOf(isRelayed, networkKey), isRelayed, networkKey })),
  )
  const events = scale(STREAM_EVENTS)
  const prepare = async (contender) => {
    const crew = await startTriangle(contender)
    await warmUp(crew, events)
    return { crew, isRelayed: contender.isRelayed }
  }
  return raceInTurns(contenders, CLOSE_ROUNDS, prepare, async (crew, round, { isRelayed }) => {
    const figures = await crew.round(events)
    await checkRoute(crew, isRelayed, (round + 1) * events)
    return figures
  })
}

/** Events follow each other closely, so the longest that one took is how long delivery stood still. */
async function timeCut(networkKey) {
  const crew = await startTriangle({ networkKey })
  await crew.subscribe('flights')
  await crew.latencies(EVENTS_THROUGH_A_CUT, PAUSE_MS)
  await checkRoute(crew, false, EVENTS_THROUGH_A_CUT)
  const [waitsMs] = await Promise.all([
    crew.latencies(EVENTS_THROUGH_A_CUT, PAUSE_MS),
    sleep(CUT_AFTER_MS).then(crew.cut),
  ])
  await checkRoute(crew, true, EVENTS_THROUGH_A_CUT / 4)
  await crew.stop()
  return Math.max(...waitsMs)
}

export const relays = {
  async run({ quick, scale }) {
    const obstacle = obstacleToNamespaces()
    if (obstacle !== undefined) {
      console.error(`  skipped, as ${obstacle}`)
      return { streams: [], resumedMs: [] }
    }
    const networkKey = join(temporaryFolder(), 'network.key')
    await createKeyFile('network', networkKey)
    try {
      const resumedMs = await repeat(quick ? 1 : ROUNDS, () => timeCut(networkKey))
      return { streams: await timeStreams(networkKey, scale), resumedMs }
    } finally {
      removeNamespaces()
    }
  },

  report({ streams, resumedMs }) {
    const rate = (isRelayed, hasKey) => rateOf(resultOf(streams, labelOf(isRelayed, hasKey)).rounds)
    const worstMs = Math.max(...resumedMs)
    const targets = [
      atMost('cut a link: longest wait', worstMs, 10_000, milliseconds),
      ...[false, true].map((hasKey) =>
        atLeast(
          `events/s ${labelOf(true, hasKey)}, against direct`,
          rate(true, hasKey) / rate(false, hasKey),
          0.25,
          times,
        ),
      ),
    ]
    if (streams.length === 0) return { targets, tables: [] }
    const tables = [
      [
        ['fault', 'delivery resumes after, median', 'worst'],
        ['cut a link silently', milliseconds(median(resumedMs)), milliseconds(worstMs)],
      ],
      tableOf(streams, ['events a round', 'events/s', 'range'], ({ rounds }) => rateCells(rounds)),
    ]
    return { targets, tables }
  },
}
