import { atMost, median, milliseconds, percentile, spread, times } from '../figures.js'
import { firstRelease, GOSSIPSUB, TUNED_GOSSIPSUB, JETSTREAM, mosquitto, NATS_CORE, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { raceInTurns, resultOf, tableOf } from './race.js'

const ROUNDS = 11
/** The machine's speed drifts within a second, so a round is made up of short turns. */
const TURNS_PER_ROUND = 8
const EVENTS_PER_TURN = 50
const WARM_UP_EVENTS = 1500
const PAUSE_MS = 3

const allOf = (name, { rounds }) => rounds?.map((round) => round[name]) ?? [NaN]

function roundsOf(turns) {
  return Array.from({ length: ROUNDS }, (_, round) => {
    const latenciesMs = turns.slice(round * TURNS_PER_ROUND, (round + 1) * TURNS_PER_ROUND).flat()
    return { p50: median(latenciesMs), p99: percentile(latenciesMs, 0.99) }
  })
}

export const latency = {
  async run({ scale }) {
    const results = await raceInTurns(
      [SIFTCAST, firstRelease('first release'), GOSSIPSUB, TUNED_GOSSIPSUB, JETSTREAM, NATS_CORE, mosquitto(1)],
      ROUNDS * TURNS_PER_ROUND,
      async (contender) => {
        const crew = await Crew.line(contender)
        await crew.subscribe('flights')
        await crew.latencies(scale(WARM_UP_EVENTS), 1)
        return { crew }
      },
      (crew) => crew.latencies(scale(EVENTS_PER_TURN), PAUSE_MS),
    )
    return results.map((result) => ({ ...result, rounds: result.rounds && roundsOf(result.rounds) }))
  },

  report(results) {
    const figureOf = (name, { label }) => median(allOf(name, resultOf(results, label)))
    const targetOf = (name, rival, most) =>
      atMost(`${name} against ${rival.label}'s`, figureOf(name, SIFTCAST) / figureOf(name, rival), most, times)
    const cellsOf = (result) =>
      ['p50', 'p99'].flatMap((name) => [milliseconds(median(allOf(name, result))), spread(allOf(name, result))])
    return {
      targets: [targetOf('p50', GOSSIPSUB, 1), targetOf('p99', GOSSIPSUB, 1), targetOf('p50', JETSTREAM, 2)],
      tables: [tableOf(results, ['p50', 'range', 'p99', 'range'], cellsOf)],
    }
  },
}
