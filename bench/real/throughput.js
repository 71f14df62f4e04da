import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { atLeast, atMost, median, rounded, times } from '../figures.js'
import { flightsSchema, loadFlights } from '../../test/support/flights.js'
import {
  firstRelease,
  GOSSIPSUB,
  TUNED_GOSSIPSUB,
  JETSTREAM,
  mosquitto,
  NATS_CORE,
  SIFTCAST,
  siftcastWith,
} from './contenders.js'
import { Crew } from './crew.js'
import { barsOf, race, rateCells, rateOf, resultOf, tableOf, timeRounds, timeRoundsInTurns } from './race.js'

export const STREAM_EVENTS = 200_000
const PEERS = 20
const HEAD = ['events a round', 'events/s', 'range']

const INDEXED = 'siftcast, with two indices'
const A_FIFTH = 'siftcast, with two indices, a fifth wanted'
const FORCED = 'siftcast, index trees forced'
const A_FIFTH_FORCED = 'siftcast, a fifth wanted, index trees forced'
const PLAIN = 'siftcast, with no indices'
const FIRST = 'first release'
const FIRST_INDEXED = 'first release, with two indices'
const ONE_TOPIC = 'gossipsub, one topic'
const PER_ORIGIN = 'gossipsub, a topic per origin'

/** Networks as small as these would read the home trees. */
const withIndexTrees = (label, schema) => siftcastWith(label, { schema, settings: { minPeersForIndices: 0 } })

const perRound = (rounds, figureOf) => median(rounds.map(figureOf))
const copiesPer = (unit, { rounds }) => perRound(rounds, (round) => round.copies / round[unit])

/** The target that the contender labelled `ours` is `least` times as fast as the one labelled `theirs`. */
export function outruns(results, what, ours, theirs, least) {
  const [ourRate, theirRate] = [ours, theirs].map((label) => rateOf(resultOf(results, label).rounds))
  return atLeast(what, ourRate / theirRate, least, times)
}

const lineTable = (results) =>
  tableOf(results, [...HEAD, 'deliveries per event'], ({ rounds }) => [
    ...rateCells(rounds),
    rounded(perRound(rounds, ({ deliveries, events }) => deliveries / events)),
  ])

export const stream = {
  async run({ scale }) {
    const schema = flightsSchema(loadFlights())
    const close = await timeRoundsInTurns(
      [
        { ...SIFTCAST, events: STREAM_EVENTS },
        { ...siftcastWith(INDEXED, { schema }), events: STREAM_EVENTS },
        { ...siftcastWith(A_FIFTH, { schema }), events: STREAM_EVENTS, workload: { kind: 'fifth' } },
        { ...withIndexTrees(A_FIFTH_FORCED, schema), events: STREAM_EVENTS, workload: { kind: 'fifth' } },
        { ...firstRelease(FIRST), events: STREAM_EVENTS },
        { ...firstRelease(FIRST_INDEXED, { schema }), events: 60_000 },
        { ...JETSTREAM, events: 100_000 },
        { ...NATS_CORE, events: STREAM_EVENTS },
      ],
      Crew.line,
      scale,
    )
    const distant = await race(
      [
        { ...GOSSIPSUB, events: 10_000 },
        { ...TUNED_GOSSIPSUB, events: 10_000 },
        { ...mosquitto(0), events: STREAM_EVENTS },
        { ...mosquitto(1), events: 100_000 },
      ],
      async (contender) => timeRounds(await Crew.line(contender), scale(contender.events)),
    )
    return [...close, ...distant]
  },

  report: (results) => ({
    targets: [
      ['events/s against gossipsub', SIFTCAST.label, GOSSIPSUB.label, 30],
      ['events/s against NATS JetStream', SIFTCAST.label, JETSTREAM.label, 3],
      ['events/s against NATS core', SIFTCAST.label, NATS_CORE.label, 0.8],
      ['two indices, all wanted, against no indices', INDEXED, SIFTCAST.label, 0.85],
      ['two indices, a fifth wanted, against no indices', A_FIFTH, SIFTCAST.label, 0.7],
      ['two indices, a fifth wanted, against JetStream delivering all', A_FIFTH, JETSTREAM.label, 4],
    ].map((target) => outruns(results, ...target)),
    tables: [lineTable(results)],
    plots: { stream: barsOf(results, 'events a second', ({ rounds }) => rateOf(rounds)) },
  }),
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
  async run({ scale }) {
    const schema = flightsSchema(loadFlights())
    const crewOf = (contender) => {
      const onlyWithOrigin = contender.options?.topicPerOrigin
      return Crew.mesh(contender, { kind: 'selective', peers: PEERS, subscriptions: 200, onlyWithOrigin })
    }
    const close = await timeRoundsInTurns(
      [
        { ...siftcastWith(SIFTCAST.label, { schema }), events: 40_000 },
        { ...siftcastWith(PLAIN), events: 40_000 },
        { ...firstRelease(FIRST, { schema }), events: 40_000 },
      ],
      crewOf,
      scale,
    )
    const distant = await race(
      [
        { ...withIndexTrees(FORCED, schema), events: 40_000 },
        { ...GOSSIPSUB, label: ONE_TOPIC, events: 200, window: 32 },
        { ...GOSSIPSUB, label: PER_ORIGIN, events: 2000, options: { topicPerOrigin: true } },
      ],
      async (contender) => timeRounds(await crewOf(contender), scale(contender.events)),
    )
    return [...close, ...distant]
  },

  report(results) {
    const against = (what, theirs, least) => outruns(results, `events/s against ${what}`, SIFTCAST.label, theirs, least)
    const cellsOf = (each) => [...rateCells(each.rounds), rounded(copiesPer('events', each))]
    return {
      targets: [
        against('gossipsub with one topic', ONE_TOPIC, 100),
        against('gossipsub with a topic per origin', PER_ORIGIN, 5),
        against('the first release', FIRST, 3),
        against('the same with no indices', PLAIN, 0.8),
        atMost('copies per event', copiesPer('events', resultOf(results, SIFTCAST.label)), 3),
      ],
      tables: [tableOf(results, [...HEAD, 'copies per event'], cellsOf)],
    }
  },
}

export const indexed = {
  run({ scale }) {
    const schema = parse(readFileSync(new URL('../../examples/quakes.yaml', import.meta.url), 'utf8'))
    const workload = { kind: 'quakes' }
    return timeRoundsInTurns(
      [
        { ...siftcastWith(SIFTCAST.label, { schema }), events: 100_000, workload },
        { ...withIndexTrees(FORCED, schema), events: 100_000, workload },
        { ...siftcastWith(PLAIN), events: 100_000, workload: { ...workload, wantsAll: true } },
        { ...firstRelease(FIRST, { schema }), events: 30_000, workload },
      ],
      Crew.line,
      scale,
    )
  },

  report: (results) => ({
    targets: [outruns(results, 'earthquakes, three indices, against no indices', SIFTCAST.label, PLAIN, 0.7)],
    tables: [lineTable(results)],
  }),
}
