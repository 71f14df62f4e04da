// One seeded run in which a tenth of the peers have ten times the capacity. It finds the load that they carry.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { sabotage } from '../../test/simulator/sabotage.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { findCarriedLoad } from './carried-load.js'
import { measureTrees } from './census.js'
import { finish, grow } from './experiment.js'
import { WORKLOADS } from './workloads.js'

/** In copies a second. Only their ratio matters, and small ones keep a run short. */
const CAPACITY = { weak: 100, strong: 1000 }
const STRONG_EVERY = 10
const LATENCY_MS = 0.25

/** With no number of `subscriptions`, each peer has one. `without` names the mechanisms to take out. */
export function experiment({ seed, workload, peers: peerCount, subscriptions, from, without = [] }) {
  for (const mechanism of without) sabotage(mechanism)
  const random = new Random(`workload ${seed}`)
  const { rows, schema, draw } = WORKLOADS[workload](random)
  const domain = schema?.name ?? 'everything'
  const world = new World({ seed, wire: 'direct', keepsEvents: false })
  const place = () => ({
    latencyMs: LATENCY_MS,
    capacity: world.peers.size % STRONG_EVERY === STRONG_EVERY - 1 ? CAPACITY.strong : CAPACITY.weak,
  })
  const peers = grow(world, peerCount, random, { place })
  if (schema !== undefined) world.wait(peers[0].open(domain, schemaOf(defineSchema(schema))))
  finish(
    world,
    peers.map((peer) => peer.open(domain)),
  )
  const subscribers =
    subscriptions === undefined ? peers : Array.from({ length: subscriptions }, () => random.pick(peers))
  const wanted = subscribers.map((peer) => ({ peer, ...draw() }))
  for (const each of wanted) each.handle = each.peer.subscribe(domain, each.filter)
  finish(
    world,
    wanted.map(({ handle }) => handle),
  )

  const debts = new Debts(world, wanted)
  let published = 0
  const publish = () => {
    const row = rows[published % rows.length]
    debts.add(published, row)
    random.pick(peers).publish(domain, [{ ...row, n: published++ }])
  }
  const markOwed = () => debts.markBelow(published)
  const { carried, steps } = findCarriedLoad(world, { publish, markOwed, from })
  world.until(markOwed(), { what: 'all is delivered', everyMs: 100 })
  return { carried, steps, ...measureTrees(peers.map((peer) => peer.status())) }
}

/** The subscriptions that each event has yet to reach, by brute force. A gap, a repeat or a stray event ends the run. */
class Debts {
  #wanted
  #owed = new Map()

  constructor(world, wanted) {
    this.#wanted = wanted
    world.on('gap', (_, reason) => {
      throw new Error(`a subscription had a gap: ${reason}`)
    })
    world.on('event', (subscription, { data: { n } }) => {
      const owed = this.#owed.get(n)
      if (!owed?.delete(subscription)) throw new Error(`event ${n} came twice or unasked`)
      if (owed.size === 0) this.#owed.delete(n)
    })
  }

  add(n, row) {
    const owed = new Set()
    for (const { matches, handle } of this.#wanted) if (matches(row)) owed.add(handle)
    if (owed.size > 0) this.#owed.set(n, owed)
  }

  markBelow(end) {
    return () => ![...this.#owed.keys()].some((n) => n < end)
  }
}
