import { atLeast, atMost, median, rounded, times } from '../figures.js'
import { flightsSchema, loadFlights } from '../../test/support/flights.js'
import { GOSSIPSUB, TUNED_GOSSIPSUB, JETSTREAM, mosquitto, NATS_CORE, SIFTCAST } from './contenders.js'
import { Crew } from './crew.js'
import { barsOf, race, rateCells, rateOf, tableOf, timeRounds } from './race.js'

export const STREAM_EVENTS = 200_000
const PEERS = 20
const HEAD = ['events a round', 'events/s', 'range']

const indexed = () => ({ ...SIFTCAST, options: { schema: flightsSchema(loadFlights()) } })
const copiesPer = (unit, { rounds }) => median(rounds.map((round) => round.copies / round[unit]))

export const stream = {
  run: ({ scale }) =>
    race(
      [
        { ...SIFTCAST, events: STREAM_EVENTS },
        { ...GOSSIPSUB, events: 10_000 },
        { ...TUNED_GOSSIPSUB, events: 10_000 },
        { ...JETSTREAM, events: STREAM_EVENTS },
        { ...NATS_CORE, events: STREAM_EVENTS },
        { ...mosquitto(0), events: STREAM_EVENTS },
        { ...mosquitto(1), events: 100_000 },
        { ...indexed(), label: 'siftcast, with two indices', events: 100_000 },
      ],
      async (contender) => timeRounds(await Crew.line(contender), scale(contender.events)),
    ),

  report(results) {
    const [ours, gossipsub, , jetStream] = results.map(({ rounds }) => rateOf(rounds))
    return {
      targets: [
        atLeast('events/s against gossipsub', ours / gossipsub, 30, times),
        atLeast('events/s against NATS JetStream', ours / jetStream, 3, times),
      ],
      tables: [tableOf(results, HEAD, ({ rounds }) => rateCells(rounds))],
      plots: { stream: barsOf(results, 'events a second', ({ rounds }) => rateOf(rounds)) },
    }
  },
}

export const broadcast = {
  run: ({ scale }) =>
    race(
      [
        { ...SIFTCAST, events: 40_000 },
        { ...GOSSIPSUB, events: 200, window: 32 },
      ],
      async (contender) =>
        timeRounds(await Crew.mesh(contender, { kind: 'broadcast', peers: PEERS }), scale(contender.events)),
    ),

  report(results) {
    const [ours, gossipsub] = results.map(({ rounds }) => rateOf(rounds, 'deliveries'))
    const head = ['events a round', 'deliveries/s', 'range', 'copies per delivery']
    return {
      targets: [
        atLeast('deliveries/s against gossipsub', ours / gossipsub, 100, times),
        atMost('copies per delivery', copiesPer('deliveries', results[0]), 1.2),
      ],
      tables: [
        tableOf(results, head, (each) => [
          ...rateCells(each.rounds, 'deliveries'),
          rounded(copiesPer('deliveries', each)),
        ]),
      ],
    }
  },
}

export const selective = {
  run: ({ scale }) =>
    race(
      [
        { ...indexed(), events: 40_000 },
        { ...GOSSIPSUB, label: 'gossipsub, one topic', events: 200, window: 32 },
        { ...GOSSIPSUB, label: 'gossipsub, a topic per origin', events: 2000, options: { topicPerOrigin: true } },
      ],
      async (contender) => {
        const onlyWithOrigin = contender.options?.topicPerOrigin
        const crew = await Crew.mesh(contender, { kind: 'selective', peers: PEERS, subscriptions: 200, onlyWithOrigin })
        return timeRounds(crew, scale(contender.events))
      },
    ),

  report(results) {
    const [ours, oneTopic, perOrigin] = results.map(({ rounds }) => rateOf(rounds))
    const cellsOf = (each) => [...rateCells(each.rounds), rounded(copiesPer('events', each))]
    return {
      targets: [
        atLeast('events/s against gossipsub with one topic', ours / oneTopic, 100, times),
        atLeast('events/s against gossipsub with a topic per origin', ours / perOrigin, 5, times),
      ],
      tables: [tableOf(results, [...HEAD, 'copies per event'], cellsOf)],
    }
  },
}
