import { sabotage } from '../sabotage.js'
import { Trial } from '../trial.js'
import { Workshop } from '../workshop.js'

/** Some full peers, and light ones that have the workshop's domain open. `schema` is for the `Workshop`. */
export function workStage({ peers = 5, users = 4, schema, disk = false, ...options } = {}) {
  const trial = new Trial({ wire: 'direct', ...options })
  const full = trial.grow(peers, { disk })
  const light = Array.from({ length: users }, (_, at) =>
    trial.join({ name: `u${at}`, light: true, bootstrap: [full[at % peers]] }),
  )
  const shop = new Workshop(trial, schema)
  shop.open(light)
  return { trial, full, light, shop }
}

/** The root of the first log of that index which has entries, and then its other holders. */
export function holdersIn(trial, index) {
  const isSought = (log) => log.root && log.index === index && log.entries > 0
  const root = trial.livePeers.find((peer) => peer.status().logs.some(isSought))
  const { holders } = root.status().logs.find(isSought)
  return [root, ...holders.map((name) => trial.peers.get(name))]
}

/** What a script gives with all of the product, and then without one mechanism. */
export function withAndWithout(mechanism, script) {
  const whole = script()
  const restore = sabotage(mechanism)
  try {
    return { whole, broken: script() }
  } finally {
    restore()
  }
}
