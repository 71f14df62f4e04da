import { atLeast, milliseconds, repeat, times } from '../figures.js'
import { temporaryFolder } from '../processes.js'
import { JETSTREAM, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { raceInTurns, rateCells, rateOf, tableOf } from './race.js'
import { STREAM_EVENTS } from './throughput.js'

/** Each round has a topic of its own, and is read once. A first one is not timed. */
const ROUNDS = 7

async function prepare(plain, events) {
  const contender = { ...plain, options: { history: true } }
  const folder = temporaryFolder()
  const writers = await Crew.line(contender, folder)
  const [, ...stores] = await repeat(1 + ROUNDS, (round) => writers.store(`flights${round}`, events))
  await writers.stop()
  // New processes, so that what is replayed has been on disk.
  const crew = await Crew.line(contender, folder)
  await crew.replay('flights0', events)
  return { crew, stores, restartMs: crew.middleStartMs }
}

export const history = {
  run: ({ scale }) =>
    raceInTurns(
      [SIFTCAST, JETSTREAM],
      ROUNDS,
      (contender) => prepare(contender, scale(STREAM_EVENTS)),
      (crew, round) => crew.replay(`flights${1 + round}`, scale(STREAM_EVENTS)),
    ),

  report(results) {
    const [ours, jetStream] = results
    const head = ['events a round', 'published/s', 'range', 'restart', 'replayed/s', 'range']
    const cellsOf = ({ stores, restartMs, rounds }) => [
      ...rateCells(stores),
      milliseconds(restartMs),
      ...rateCells(rounds).slice(1),
    ]
    return {
      targets: [
        atLeast('publishing to disk, against JetStream', rateOf(ours.stores) / rateOf(jetStream.stores), 4, times),
        atLeast('replaying, against JetStream', rateOf(ours.rounds) / rateOf(jetStream.rounds), 2, times),
      ],
      tables: [tableOf(results, head, cellsOf)],
    }
  },
}
