// A simulated network whose peers have subscribed, ready for a load whose every delivery is checked.
import { defineSchema, schemaOf } from '@siftcast/schema'
import { sabotage } from '../../test/simulator/sabotage.js'
import { Random } from '../../test/simulator/world/random.js'
import { World } from '../../test/simulator/world/world.js'
import { finish, grow } from './experiment.js'
import { WORKLOADS } from './workloads.js'

const LATENCY_MS = 0.25

/**
 * With no number of `subscriptions`, each peer has one. `without` names the mechanisms to take out, and `capacityOf` is
 * given each peer's number. `publish` sends one event from any peer.
 */
export function stageLoad({ seed, workload, peers: peerCount, subscriptions, without = [] }, capacityOf) {
  for (const mechanism of without) sabotage(mechanism)
  const random = new Random(`workload ${seed}`)
  const { rows, schema, draw } = WORKLOADS[workload](random)
  const domain = schema?.name ?? 'everything'
  const world = new World({ seed, wire: 'direct', keepsEvents: false })
  const place = () => ({ latencyMs: LATENCY_MS, capacity: capacityOf(world.peers.size) })
  const peers = grow(world, peerCount, random, { place })
  if (schema !== undefined) world.wait(peers[0].open(domain, schemaOf(defineSchema(schema))))
  const opens = peers.map((peer) => peer.open(domain))
  finish(world, opens)
  const subscribers =
    subscriptions === undefined ? peers : Array.from({ length: subscriptions }, () => random.pick(peers))
  const wanted = subscribers.map((peer) => ({ peer, ...draw() }))
  const handles = wanted.map((each) => (each.handle = each.peer.subscribe(domain, each.filter)))
  finish(world, handles)

  const debts = new Debts(world, wanted)
  let published = 0
  const publish = () => {
    const row = rows[published % rows.length]
    debts.add(published, row)
    random.pick(peers).publish(domain, [{ ...row, n: published++ }])
  }
  const markOwed = () => debts.markBelow(published)
  const awaitDeliveries = () => world.until(markOwed(), { what: 'all is delivered', everyMs: 100 })
  return { world, peers, publish, markOwed, awaitDeliveries }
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
