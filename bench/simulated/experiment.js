// One seeded run of the real core at default settings: peers join, subscribe and publish, and everything is counted.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { countFalseRoots } from '../../test/simulator/oracle/false-roots.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { copiesSentBy, measureTrees, summarise, Traffic } from './census.js'
import { Deliveries } from './deliveries.js'
import { WORKLOADS } from './workloads.js'

/** A data centre's. Short distances keep a run short in virtual time, where every link has a heartbeat a second. */
const LATENCY_MS = 0.25
/** The share by which the network grows at once. */
const WAVE = 0.1
const EVENTS_PER_MS = 50
const CHECKPOINTS = 8
const POLL = { everyMs: 2 }

/** With no number of `subscriptions`, each peer has one. */
export function experiment({ seed, workload, ranges, peers: peerCount, subscriptions, events }) {
  const random = new Random(`workload ${seed}`)
  const { rows, schema, draw } = WORKLOADS[workload](random, ranges)
  const domain = schema?.name ?? 'everything'
  const world = new World({ seed, wire: 'direct', keepsEvents: false })
  const peers = grow(world, peerCount, random)
  globalThis.gc?.()
  const joinedBytes = process.memoryUsage().heapUsed
  if (schema !== undefined) world.wait(peers[0].open(domain, schemaOf(defineSchema(schema))))
  finish(
    world,
    peers.map((peer) => peer.open(domain)),
  )

  const traffic = new Traffic(world)
  const startMs = world.nowMs
  const subscribers =
    subscriptions === undefined ? peers : Array.from({ length: subscriptions }, () => random.pick(peers))
  const wanted = subscribers.map((peer) => ({ peer, ...draw() }))
  const handles = wanted.map(({ peer, filter }) => peer.subscribe(domain, filter))
  finish(world, handles)
  world.until(() => traffic.quietMs > 20, { what: 'the trees have settled', ...POLL })

  const deliveries = new Deliveries(world, { rows, events, wanted, handles })
  const checkpoints = [{ events: 0, messages: traffic.total }]
  for (let published = 0; published < events;) {
    const calls = []
    for (const end = Math.min(events, published + events / CHECKPOINTS); published < end; published++) {
      calls.push(random.pick(peers).publish(domain, [{ ...rows[published % rows.length], n: published }]))
      world.run(1 / EVENTS_PER_MS)
    }
    finish(world, calls)
    world.until(() => traffic.quietMs > 5, { what: 'the events have landed', ...POLL })
    checkpoints.push({ events: published, messages: traffic.total })
  }
  world.reaches(() => deliveries.missing === 0, { withinMs: 10_000, ...POLL })

  const statuses = peers.map(summarise)
  const copies = statuses.map(({ counters }) => copiesSentBy(counters))
  const sum = (name) => statuses.reduce((total, { counters }) => total + counters[name], 0)
  return {
    ...deliveries.summary(),
    ...measureTrees(statuses),
    copies: copies.reduce((a, b) => a + b),
    copiesOfBusiest: Math.max(...copies),
    links: Math.max(...statuses.map(({ links }) => links)),
    meanLinks: statuses.reduce((total, { links }) => total + links, 0) / peerCount,
    falseRoots: countFalseRoots(world),
    joinedBytes,
    copiesToRoot: sum('copiesToRoot'),
    copiesToHolder: sum('copiesToHolder'),
    messages: traffic.byPurpose,
    checkpoints,
    virtualMs: world.nowMs - startMs,
    peakBytes: 1024 * process.resourceUsage().maxRSS,
  }
}

/** `place` gives each new peer's options. */
export function grow(world, count, random, { place = () => ({ latencyMs: LATENCY_MS }), wave: share = WAVE } = {}) {
  const peers = [world.join(place())]
  while (peers.length < count) {
    const size = Math.min(count - peers.length, Math.ceil(share * peers.length))
    const wave = Array.from({ length: size }, () => world.add({ ...place(), bootstrap: [random.pick(peers)] }))
    world.until(() => wave.every((peer) => peer.process.ready), { what: 'new peers are ready', ...POLL })
    peers.push(...wave)
  }
  return peers
}

export function finish(world, calls) {
  world.until(() => calls.every((call) => call.done), { what: 'all calls are answered', ...POLL })
  for (const call of calls) world.wait(call)
}
