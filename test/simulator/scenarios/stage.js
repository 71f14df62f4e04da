import { schemaOf } from '../domain.js'
import { Trial } from '../trial.js'

/** Some full peers, and a light publisher and subscriber that have the domain open. `schema` is for `schemaOf`. */
export function stage({ peers = 6, schema, disk = false, ...options } = {}) {
  const trial = new Trial(options)
  const full = trial.grow(peers, { disk })
  const publisher = trial.join({ name: 'publisher', light: true })
  const subscriber = trial.join({ name: 'subscriber', light: true, bootstrap: [full.at(-1)] })
  trial.open([publisher, subscriber], schema && schemaOf(schema))
  return { trial, full, publisher, subscriber }
}

/** Restarts a peer from the other full peers, with empty memory, and waits until it is ready. */
export function restart(trial, peer) {
  if (peer.alive) peer.crash()
  peer.start(trial.livePeers.filter((other) => other.routes))
  trial.until(() => peer.process.ready)
}
