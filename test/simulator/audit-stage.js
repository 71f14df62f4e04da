import { schemaOf } from './domain.js'
import { Trial } from './trial.js'

/**
 * Eight full peers, and a light publisher and subscriber that audit. The gateway of those two holds none of the
 * publisher's events. `holders` has the root first.
 */
export function stage({ peers = 8, schema, wire = 'direct' } = {}) {
  const trial = new Trial({ wire })
  const full = trial.grow(peers)
  const scout = trial.join({ name: 'scout', signer: 'publisher', light: true })
  trial.open([scout], schemaOf({ replicas: 3, ...schema }))
  trial.publish(scout)
  const holders = trial.holdersOf(scout)
  const gateway = full.find((peer) => !holders.includes(peer)) ?? holders[0]
  const [publisher, subscriber] = ['publisher', 'subscriber'].map((name) =>
    trial.join({ name, light: true, bootstrap: [gateway], settings: { audit: true } }),
  )
  trial.open([publisher, subscriber])
  return { trial, full, holders, gateway, publisher, subscriber }
}

export const auditWarnings = ({ process }) =>
  process.warnings.flatMap(({ kind, message }) => (kind === 'audit' ? message : []))
export const suspectsOf = (peer) => [
  ...new Set(auditWarnings(peer).map((message) => message.split('the suspect is ')[1])),
]
