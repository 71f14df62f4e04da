// One seeded run in which all peers publish to one domain. It finds the load that they carry, and who is the root for it.
import { Tree } from '../../packages/multicast/dist/tree/tree.js'
import { eventsCarriedBy } from '../../test/simulator/world/capacity.js'
import { homeRootsOf } from '../../test/simulator/world/splits.js'
import { findCarriedLoad } from './carried-load.js'
import { stageLoad } from './steady-load.js'

/** In copies a second. A small one keeps a run short. */
const CAPACITY = 50
const WINDOW_MS = 10_000

export function experiment(setUp) {
  const { world, peers, publish, markOwed, awaitDeliveries } = stageLoad(setUp, () => CAPACITY)
  const rooted = countAtRoots()
  const countShards = () => homeRootsOf(world).reduce((sum, { log }) => sum + log.sharding.shards, 0)
  const onWindow = (step) => {
    step.rootShare = Math.max(...rooted.values()) / ((step.eventsPerSecond * WINDOW_MS) / 1000)
    step.shards = countShards()
    step.links = Math.max(...peers.map(({ process }) => process.core.overlay.view.size))
    rooted.clear()
  }
  const { carried } = findCarriedLoad(world, { publish, markOwed, from: setUp.from, windowMs: WINDOW_MS, onWindow })
  const endMs = world.nowMs
  awaitDeliveries()
  world.reaches(() => countShards() === 0, { withinMs: 60_000, everyMs: 500 })
  const after = { shardsLeft: countShards(), mergedAfterMs: world.nowMs - endMs }
  peers.forEach(publish)
  awaitDeliveries()
  return { carried, ...after }
}

/** By peer, the events that enter a tree there: from its log, or from the home trees into an index tree. */
function countAtRoots() {
  const rooted = new Map()
  const { spread } = Tree.prototype
  Tree.prototype.spread = function (log, span, progress) {
    const { peer } = this.context
    const isOwnTap = this.cell.tapped && this.cell.index === 'home'
    if (this.isRoot && !isOwnTap) rooted.set(peer, (rooted.get(peer) ?? 0) + eventsCarriedBy({ span }))
    spread.call(this, log, span, progress)
  }
  return rooted
}
