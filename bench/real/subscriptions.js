// 100,000 distinct subscriptions from one light peer.
import { flightsSchema, loadFlights } from '../../test/support/flights.js'
import { atLeast, atMost, median, microseconds, milliseconds, repeat, rounded, times, whole } from '../figures.js'
import { NATS_CORE, siftcastWith } from './contenders.js'
import { drawCrowd } from './crowd-filters.js'
import { awaitArrivals, countFaults, crowdLine, inTime, microsecondsEach } from './crowd.js'
import { CLOSE_ROUNDS, race, rateOf, tableOf } from './race.js'
import { workloadOf } from './workload.js'

const SUBSCRIPTIONS = 100_000
const FIRST = 500
/** The first few hundred are over in an instant, so they are timed on several new domains, after untimed ones. */
const FIRST_ROUNDS = { untimed: 4, timed: 5 }
const STREAM_EVENTS = 100_000
const WITNESSES = 200
const WORKLOAD = { kind: 'trickle' }
const TOPIC = 'flights'
const PEERS = ['light peer', 'full peer']

/** Starts the processes and times the first few. Leaves `TOPIC` open, with no subscription yet. */
async function prepare(contender, crowd) {
  const line = await crowdLine({ ...contender, workload: WORKLOAD })
  const filters = crowd.map(({ filter }) => ({ filter }))
  await line.subscriber.call('loadCrowd', filters)
  const costs = await repeat(FIRST_ROUNDS.untimed + FIRST_ROUNDS.timed, async (round) => {
    await line.crew.open(`first${round}`)
    const groupsMs = await line.subscriber.call('subscribeCrowd', FIRST)
    await line.subscriber.call('closeCrowd')
    return microsecondsEach(groupsMs, FIRST)
  })
  await line.crew.open(TOPIC)
  return { ...line, first: median(costs.slice(FIRST_ROUNDS.untimed)) }
}

async function subscribeAll(subscriber, { length }) {
  const groupsMs = await inTime('subscribing', subscriber.call('subscribeCrowd'))
  return { all: microsecondsEach(groupsMs, length), lastTenth: microsecondsEach(groupsMs, length, 0.9) }
}

/** Publishes the witnesses of a sample of the crowd, and gives what all of the crowd is owed of them. */
async function publishWitnesses(publisher, crowd) {
  const sample = crowd.filter((_, at) => at % Math.ceil(crowd.length / WITNESSES) === 0)
  const events = sample.map(({ witness }, at) => ({ topic: TOPIC, data: { ...witness, n: -1 - at } }))
  await publisher.call('publishEach', events)
  return crowd.flatMap(({ matches }, number) =>
    events.filter(({ data }) => matches(data)).map(({ data }) => `${number}:${data.n}`),
  )
}

async function measure(contender, crowd, events) {
  const { crew, publisher, subscriber, first } = await prepare(contender, crowd)
  const onPeers = (name) => Promise.all([subscriber, crew.middle].map((peer) => peer.call(name)))
  const turnsMs = { subscribing: [0, 0], stream: [0, 0], closing: [0, 0] }
  async function watched(phase, work) {
    await onPeers('watchTurns')
    const result = await work()
    turnsMs[phase] = (await onPeers('longestTurnMs')).map((ms, at) => Math.max(ms, turnsMs[phase][at]))
    return result
  }

  const before = await onPeers('liveBytes')
  const costs = await watched('subscribing', () => subscribeAll(subscriber, crowd))
  const heapBytes = (await onPeers('liveBytes')).map((bytes, at) => (bytes - before[at]) / crowd.length)

  const { crew: bare } = await crowdLine({ ...contender, workload: WORKLOAD })
  for (const each of [crew, bare]) await each.subscribe(TOPIC)
  const [, ...turns] = await repeat(1 + CLOSE_ROUNDS, async () => ({
    crowded: await watched('stream', () => crew.round(events)),
    bare: await bare.round(events),
  }))
  await bare.stop()

  const owed = await publishWitnesses(publisher, crowd)
  await awaitArrivals(subscriber, owed.length)
  const closingMs = await watched('closing', () => inTime('closing', subscriber.call('closeCrowd')))
  const faults = await countFaults(subscriber, owed)
  await crew.stop()
  return {
    costs: { first, ...costs, closing: (1000 * closingMs) / crowd.length },
    heapBytes,
    turnsMs,
    rounds: { crowded: turns.map(({ crowded }) => crowded), bare: turns.map(({ bare }) => bare) },
    deliveries: { owed: owed.length, faults },
  }
}

async function measureBroker(contender, crowd) {
  const { crew, subscriber, first } = await prepare(contender, crowd)
  const costs = await subscribeAll(subscriber, crowd)
  const closing = (1000 * (await subscriber.call('closeCrowd'))) / crowd.length
  await crew.stop()
  return { costs: { first, ...costs, closing } }
}

const bytes = (value) => `${whole(value)} B`

function targetsOf({ label, costs, heapBytes, turnsMs, rounds, deliveries }) {
  const named = (what) => `${label.replace('siftcast, ', '')}: ${what}`
  return [
    atMost(named(`cost of each, against the first ${FIRST}`), costs.all / costs.first, 2, times),
    atMost(named('cost of closing each, against the same'), costs.closing / costs.first, 2, times),
    ...PEERS.map((peer, at) => atMost(named(`heap for each, on the ${peer}`), heapBytes[at], 4000, bytes)),
    atLeast(named('a stream past them, against none'), rateOf(rounds.crowded) / rateOf(rounds.bare), 0.5, times),
    atMost(named('longest turn of the event loop'), Math.max(...Object.values(turnsMs).flat()), 100, milliseconds),
    atMost(named(`lost, repeated or unasked, of ${whole(deliveries.owed)}`), deliveries.faults, 0),
  ]
}

export const subscriptions = {
  async run({ scale }) {
    const crowd = drawCrowd(scale(SUBSCRIPTIONS), workloadOf(WORKLOAD).rows)
    const contenders = [
      siftcastWith('siftcast, no indices'),
      siftcastWith('siftcast, two indices', { schema: flightsSchema(loadFlights()) }),
    ]
    return {
      count: crowd.length,
      ours: await race(contenders, (contender) => measure(contender, crowd, scale(STREAM_EVENTS))),
      brokers: await race([NATS_CORE], (contender) => measureBroker(contender, crowd)),
    }
  },

  report: ({ count, ours, brokers }) => ({
    targets: ours.flatMap(targetsOf),
    tables: [
      tableOf(
        [...ours, ...brokers],
        [
          'subscriptions/s',
          `each of the first ${FIRST}`,
          `of all ${whole(count)}`,
          'of the last tenth',
          'closing each',
        ],
        ({ costs: { first, all, lastTenth, closing } }) => [
          rounded(1e6 / all),
          ...[first, all, lastTenth, closing].map(microseconds),
        ],
      ),
      tableOf(ours, ['events/s past them', 'events/s with none'], ({ rounds }) =>
        [rounds.crowded, rounds.bare].map((each) => rounded(rateOf(each))),
      ),
      [
        ['system', 'peer', 'heap for each', 'longest turn: subscribing', 'in the stream', 'closing'],
        ...ours.flatMap(({ label, heapBytes, turnsMs }) =>
          PEERS.map((peer, at) => [
            label,
            peer,
            bytes(heapBytes[at]),
            ...Object.values(turnsMs).map((each) => milliseconds(each[at])),
          ]),
        ),
      ],
    ],
  }),
}
