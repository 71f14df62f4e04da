// One seeded run with peers on five continents, which times each delivery.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { anywhere, Journeys } from '../../test/simulator/journeys.js'
import { countFalseRoots } from '../../test/simulator/oracle/false-roots.js'
import { sabotage } from '../../test/simulator/sabotage.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { copiesSentBy, summarise } from './census.js'
import { Deliveries } from './deliveries.js'
import { finish, grow } from './experiment.js'
import { WORKLOADS } from './workloads.js'

/** Time for the last peers to find near neighbours. */
const SCOUTING_MS = 45_000
const SETTLING_MS = 2000
const EVENTS_PER_MS = 0.5
/** The first publish to a cell also waits for its log to open, so these are not timed. */
const OPENING_EVENTS = 100

/** Each of the `workloads` has a domain of its own, in turn. */
export function experiment({ seed, workloads, ignoresDistance, peers: peerCount, ...sizes }) {
  if (ignoresDistance) sabotage('proximity')
  const random = new Random(`workload ${seed}`)
  const world = new World({ seed, wire: 'direct', keepsEvents: false })
  const peers = grow(world, peerCount, random, { place: () => anywhere(random), wave: 1 })
  world.run(SCOUTING_MS)
  const timings = workloads.map((workload) => time(world, peers, random, { ...sizes, workload }))
  return { timings, links: Math.max(...peers.map((peer) => summarise(peer).links)), falseRoots: countFalseRoots(world) }
}

function time(world, peers, random, { workload: domain, subscriptions, events }) {
  const { rows, schema, draw } = WORKLOADS[domain](random)
  world.wait(peers[0].open(domain, schemaOf(defineSchema({ ...schema, name: domain }))))
  finish(
    world,
    peers.map((peer) => peer.open(domain)),
  )
  const wanted = Array.from({ length: subscriptions }, () => ({ peer: random.pick(peers), ...draw() }))
  const handles = wanted.map(({ peer, filter }) => peer.subscribe(domain, filter))
  finish(world, handles)
  world.run(SETTLING_MS)

  const countCopies = () => peers.reduce((total, peer) => total + copiesSentBy(peer.status().counters), 0)
  const copiesBefore = countCopies()
  const deliveries = new Deliveries(world, { rows, events: OPENING_EVENTS + events, wanted, handles })
  const publish = (from, to) => {
    for (let n = from; n < to; n++) {
      random.pick(peers).publish(domain, [{ ...rows[n % rows.length], n }])
      world.run(1 / EVENTS_PER_MS)
    }
  }
  publish(0, OPENING_EVENTS)
  world.run(SETTLING_MS)
  const journeys = new Journeys(world, domain)
  publish(OPENING_EVENTS, OPENING_EVENTS + events)
  world.reaches(() => deliveries.missing === 0, { everyMs: 100 })
  world.removeAllListeners()
  return { workload: domain, ...deliveries.summary(), ...journeys.medians(), copies: countCopies() - copiesBefore }
}
