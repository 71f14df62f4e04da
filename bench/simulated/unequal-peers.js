// One seeded run in which a tenth of the peers have ten times the capacity. It finds the load that they carry.
import { findCarriedLoad } from './carried-load.js'
import { measureTrees } from './census.js'
import { stageLoad } from './steady-load.js'

/** In copies a second. Only their ratio matters, and small ones keep a run short. */
const CAPACITY = { weak: 100, strong: 1000 }
const STRONG_EVERY = 10

export function experiment(setUp) {
  const capacityOf = (number) => (number % STRONG_EVERY === STRONG_EVERY - 1 ? CAPACITY.strong : CAPACITY.weak)
  const { world, peers, publish, markOwed, awaitDeliveries } = stageLoad(setUp, capacityOf)
  const { carried, steps } = findCarriedLoad(world, { publish, markOwed, from: setUp.from })
  awaitDeliveries()
  return { carried, steps, ...measureTrees(peers.map((peer) => peer.status())) }
}
