import { atMost, median, milliseconds, percentile, spread, times } from '../figures.js'
import { GOSSIPSUB, GOSSIPSUB_WHOLE_WRITES, JETSTREAM, mosquitto, NATS_CORE, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { raceInTurns, tableOf } from './race.js'

const ROUNDS = 11
const EVENTS = 400
const WARM_UP_EVENTS = 1500
const PAUSE_MS = 3

const allOf = (name, { rounds }) => rounds.map((round) => round[name])

export const latency = {
  run: ({ scale }) =>
    raceInTurns(
      [SIFTCAST, GOSSIPSUB, GOSSIPSUB_WHOLE_WRITES, JETSTREAM, NATS_CORE, mosquitto(1)],
      ROUNDS,
      async (contender) => {
        const crew = await Crew.line(contender)
        await crew.subscribe('flights')
        await crew.latencies(scale(WARM_UP_EVENTS), 1)
        return { crew }
      },
      async (crew) => {
        const latenciesMs = await crew.latencies(scale(EVENTS), PAUSE_MS)
        return { p50: median(latenciesMs), p99: percentile(latenciesMs, 0.99) }
      },
    ),

  report(results) {
    const [ours, gossipsub] = results
    const targetOf = (name) =>
      atMost(`${name} against gossipsub's`, median(allOf(name, ours)) / median(allOf(name, gossipsub)), 1, times)
    const cellsOf = (result) =>
      ['p50', 'p99'].flatMap((name) => [milliseconds(median(allOf(name, result))), spread(allOf(name, result))])
    return {
      targets: ['p50', 'p99'].map(targetOf),
      tables: [tableOf(results, ['p50', 'range', 'p99', 'range'], cellsOf)],
    }
  },
}
