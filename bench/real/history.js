import { atLeast, milliseconds, repeat, ROUNDS, times } from '../figures.js'
import { temporaryFolder } from '../processes.js'
import { JETSTREAM, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { race, rateCells, rateOf, tableOf } from './race.js'
import { STREAM_EVENTS } from './throughput.js'

/** Each round has a topic of its own, and the first is not timed. */
async function eachTopic(crew, step, events) {
  const rounds = await repeat(1 + ROUNDS, (round) => crew[step](`flights${round}`, events))
  await crew.stop()
  return rounds.slice(1)
}

export const history = {
  run: ({ scale }) =>
    race([SIFTCAST, JETSTREAM], async (plain) => {
      const contender = { ...plain, options: { history: true } }
      const folder = temporaryFolder()
      const stores = await eachTopic(await Crew.line(contender, folder), 'store', scale(STREAM_EVENTS))
      // New processes, so that what is replayed has been on disk.
      const crew = await Crew.line(contender, folder)
      return { stores, restartMs: crew.middleStartMs, replays: await eachTopic(crew, 'replay', scale(STREAM_EVENTS)) }
    }),

  report(results) {
    const [ours, jetStream] = results
    const head = ['events a round', 'published/s', 'range', 'restart', 'replayed/s', 'range']
    const cellsOf = ({ stores, restartMs, replays }) => [
      ...rateCells(stores),
      milliseconds(restartMs),
      ...rateCells(replays).slice(1),
    ]
    return {
      targets: [
        atLeast('publishing to disk, against JetStream', rateOf(ours.stores) / rateOf(jetStream.stores), 2, times),
        atLeast('replaying, against JetStream', rateOf(ours.replays) / rateOf(jetStream.replays), 2, times),
      ],
      tables: [tableOf(results, head, cellsOf)],
    }
  },
}
