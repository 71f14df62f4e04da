// The command line, as users run it.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../test/support/cli.js'
import { loadFlights } from '../../test/support/flights.js'
import { atLeast, atMost, median, milliseconds, repeat, ROUNDS, spread, times } from '../figures.js'
import { start, temporaryFolder } from '../processes.js'
import { firstRelease, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { raceInTurns, rateCells, rateOf, timeRounds } from './race.js'
import { nowMs } from './tally.js'
import { STREAM_EVENTS } from './throughput.js'
import { eventOf } from './workload.js'

const COMMAND_TIMEOUT_MS = 300_000
const JOINS = 5
const PUBS = 11

/** Starts the command line of the build in the folder `release`. */
export function siftcast(args, release = ROOT) {
  const bin = join(release, 'bin', 'siftcast.js')
  const startMs = nowMs()
  const { child, exited, stop } = start(process.execPath, [bin, ...args], { timeout: COMMAND_TIMEOUT_MS })
  const output = { chunks: [], lastAtMs: 0 }
  let status = ''
  child.stderr.on('data', (chunk) => (status += chunk))
  child.stdout.on('data', (chunk) => {
    output.chunks.push(chunk)
    output.lastAtMs = nowMs()
  })
  const closed = new Promise((resolve) => child.once('close', resolve))
  const failure = () => new Error(`siftcast ${args[0]} failed: ${status.trim()}`)
  return {
    startMs,
    stop,
    /** Resolves with the match, once the status lines have one. */
    says: (pattern) =>
      new Promise((resolve, reject) => {
        child.stderr.on('data', () => pattern.test(status) && resolve(pattern.exec(status)))
        exited.then(() => reject(failure()))
      }),
    async succeeded() {
      if ((await closed) !== 0) throw failure()
      return { exitMs: nowMs(), lastOutputMs: output.lastAtMs, text: Buffer.concat(output.chunks).toString() }
    },
  }
}

async function startSubscriber(address, topic, count, release) {
  const sub = siftcast(['sub', topic, '--bootstrap', address, '--count', String(count)], release)
  await sub.says(/^subscribed/m)
  return sub
}

/** Seconds from the start of `pub` to the last line out of `sub`, which must have printed the very file. */
async function pipeThrough(address, topic, count) {
  const rows = loadFlights()
  const text = Array.from({ length: count }, (_, n) => `${JSON.stringify(eventOf(rows, n))}\n`).join('')
  const file = join(temporaryFolder(), 'flights.ndjson')
  writeFileSync(file, text)
  const sub = await startSubscriber(address, topic, count)
  const pub = siftcast(['pub', topic, '--bootstrap', address, '--file', file])
  const [printed] = await Promise.all([sub.succeeded(), pub.succeeded()])
  if (printed.text !== text) throw new Error('what sub printed differs from the file that pub read')
  return (printed.lastOutputMs - pub.startMs) / 1000
}

export const cli = {
  async run({ scale }) {
    const events = scale(STREAM_EVENTS)
    const library = (await timeRounds(await Crew.line(SIFTCAST), events)).rounds
    const node = siftcast(['node', '--listen', '127.0.0.1:0'])
    const [, address] = await node.says(/--bootstrap (\S+)/)
    await pipeThrough(address, 'warm-up', events)
    const rounds = await repeat(ROUNDS, async (round) => ({
      events,
      startUpSeconds: await pipeThrough(address, `one${round}`, 1),
      seconds: await pipeThrough(address, `flights${round}`, events),
    }))
    await node.stop()
    return { library, rounds }
  },

  report({ library, rounds }) {
    const startUpSeconds = median(rounds.map((round) => round.startUpSeconds))
    const running = rounds.map(({ events, seconds }) => ({ events, seconds: seconds - startUpSeconds }))
    return {
      targets: [
        atLeast("events/s after start-up, against the library's", rateOf(running) / rateOf(library), 0.5, times),
        atLeast("events/s with start-up, against the library's", rateOf(rounds) / rateOf(library), 0.5, times),
      ],
      tables: [
        [
          ['through', 'events a round', 'events/s', 'range'],
          ['the library', ...rateCells(library)],
          [`the commands, less ${milliseconds(1000 * startUpSeconds)} of start-up`, ...rateCells(running)],
          ['the commands, with start-up', ...rateCells(rounds)],
        ],
      ],
    }
  },
}

async function timeReady(address) {
  const node = siftcast(['node', '--listen', '127.0.0.1:0', '--bootstrap', address])
  await node.says(/^ready/m)
  const tookMs = nowMs() - node.startMs
  await node.stop()
  return tookMs
}

/** A network of one release, with a `sub` that must have printed each of `count` events by the time of `stop`. */
async function greetings(contender, count) {
  const release = contender.options?.release
  const crew = await Crew.mesh(contender, { kind: 'broadcast', peers: 20 })
  const readyMs = contender === SIFTCAST ? await repeat(JOINS, () => timeReady(crew.address)) : undefined
  const sub = await startSubscriber(crew.address, 'greetings', count, release)
  let expected = ''
  return {
    readyMs,
    async timePub(n) {
      expected += `{"n":${n}}\n`
      const pub = siftcast(['pub', 'greetings', `n=${n}`, '--bootstrap', crew.address], release)
      return (await pub.succeeded()).exitMs - pub.startMs
    },
    async stop() {
      if ((await sub.succeeded()).text !== expected) throw new Error('sub did not print each event once')
      await crew.stop()
    },
  }
}

export const joining = {
  async run({ scale }) {
    const [ours, first] = await raceInTurns(
      [SIFTCAST, firstRelease('first release')],
      scale(PUBS),
      async (contender) => {
        const crew = await greetings(contender, 1 + scale(PUBS))
        // Untimed, so that neither release's files come from a cold disk.
        await crew.timePub(0)
        return { crew, readyMs: crew.readyMs }
      },
      (crew, round) => crew.timePub(1 + round),
    )
    return { readyMs: ours.readyMs, pubMs: ours.rounds, firstReleasePubMs: first.rounds }
  },

  report({ readyMs, pubMs, firstReleasePubMs = [] }) {
    const [node, pub] = ['`siftcast node`, from start to `ready`', 'a one-shot `siftcast pub`, from start to exit']
    const rows = [
      [node, readyMs],
      [pub, pubMs],
      ["the first release's one-shot `pub`", firstReleasePubMs],
    ].filter(([, ms]) => ms.length > 0)
    return {
      targets: [
        atMost(node, median(readyMs), 2000, milliseconds),
        atMost(pub, median(pubMs), 1500, milliseconds),
        atMost("a one-shot `pub`, against the first release's", median(pubMs) / median(firstReleasePubMs), 0.6, times),
      ],
      tables: [
        [['command', 'median', 'range'], ...rows.map(([what, ms]) => [what, milliseconds(median(ms)), spread(ms)])],
      ],
    }
  },
}
