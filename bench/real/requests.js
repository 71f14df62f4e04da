import { atMost, median, milliseconds, percentile, spread, times } from '../figures.js'
import { NATS_CORE, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { raceInTurns, resultOf, tableOf } from './race.js'

const TURNS = 24
const REQUESTS_PER_TURN = 50
const WARM_UP_REQUESTS = 1000
const PAUSE_MS = 3

async function turn(crew, count) {
  return {
    oneWayMs: await crew.latencies(count, PAUSE_MS),
    tripsMs: await crew.stations[0].call('roundTrips', count, PAUSE_MS),
  }
}

function summaryOf(turns) {
  const [oneWayMs, tripsMs] = ['oneWayMs', 'tripsMs'].map((name) => turns.flatMap((turn) => turn[name]))
  const tripsOfTurns = turns.map((turn) => median(turn.tripsMs))
  return { oneWay: median(oneWayMs), trip: median(tripsMs), tripP99: percentile(tripsMs, 0.99), tripsOfTurns }
}

export const requests = {
  async run({ scale }) {
    const prepare = async (contender) => {
      const crew = await Crew.line({ ...contender, station: 'request-station.js' })
      await crew.subscribe('flights')
      await crew.stations[1].call('serve')
      await turn(crew, scale(WARM_UP_REQUESTS))
      return { crew }
    }
    const results = await raceInTurns([SIFTCAST, NATS_CORE], TURNS, prepare, (crew) =>
      turn(crew, scale(REQUESTS_PER_TURN)),
    )
    return results.map(({ rounds, ...result }) => ({ ...result, ...(rounds && summaryOf(rounds)) }))
  },

  report(results) {
    const ours = resultOf(results, SIFTCAST.label)
    const cellsOf = ({ oneWay, trip, tripP99, tripsOfTurns }) => [
      ...[oneWay, trip].map(milliseconds),
      spread(tripsOfTurns),
      milliseconds(tripP99),
    ]
    return {
      targets: [atMost('request and reply, against one way, p50', ours.trip / ours.oneWay, 2.5, times)],
      tables: [tableOf(results, ['one way, p50', 'request and reply, p50', 'range', 'p99'], cellsOf)],
    }
  },
}
