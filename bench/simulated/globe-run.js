// One seeded run with peers on five continents, which times each delivery.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { anywhere, Journeys } from '../../test/simulator/journeys.js'
import { sabotage } from '../../test/simulator/sabotage.js'
import { countFalseRoots } from '../../test/simulator/oracle/false-roots.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { copiesSentBy, measureTrees, summarise } from './census.js'
import { Deliveries } from './deliveries.js'
import { finish, grow } from './experiment.js'
import { WORKLOADS } from './workloads.js'

/** Time for the last peers to find near neighbours. */
const SCOUTING_MS = 45_000
const SETTLING_MS = 2000
const EVENTS_PER_MS = 0.2
/** The first publish to a cell also waits for its log to open, so these are not timed. */
const OPENING_EVENTS = 100

export function experiment({ seed, workload, replicas, ignoresDistance, peers: peerCount, subscriptions, events }) {
  if (ignoresDistance) sabotage('proximity')
  const random = new Random(`workload ${seed}`)
  const { rows, schema, draw } = WORKLOADS[workload](random)
  const world = new World({ seed, wire: 'direct', keepsEvents: false })
  const peers = grow(world, peerCount, random, { place: () => anywhere(random), wave: 1 })
  world.run(SCOUTING_MS)
  world.wait(peers[0].open(schema.name, schemaOf(defineSchema({ ...schema, replicas }))))
  finish(
    world,
    peers.map((peer) => peer.open(schema.name)),
  )
  const wanted = Array.from({ length: subscriptions }, () => ({ peer: random.pick(peers), ...draw() }))
  const handles = wanted.map(({ peer, filter }) => peer.subscribe(schema.name, filter))
  finish(world, handles)
  world.run(SETTLING_MS)

  const deliveries = new Deliveries(world, { rows, events: OPENING_EVENTS + events, wanted, handles })
  const publish = (from, to) => {
    for (let n = from; n < to; n++) {
      random.pick(peers).publish(schema.name, [{ ...rows[n % rows.length], n }])
      world.run(1 / EVENTS_PER_MS)
    }
  }
  publish(0, OPENING_EVENTS)
  world.run(2000)
  const journeys = new Journeys(world)
  publish(OPENING_EVENTS, OPENING_EVENTS + events)
  world.reaches(() => deliveries.missing === 0, { everyMs: 100 })

  const statuses = peers.map(summarise)
  return {
    ...deliveries.summary(),
    ...journeys.medians(),
    ...measureTrees(statuses),
    copies: statuses.reduce((total, { counters }) => total + copiesSentBy(counters), 0),
    links: Math.max(...statuses.map(({ links }) => links)),
    falseRoots: countFalseRoots(world),
  }
}
