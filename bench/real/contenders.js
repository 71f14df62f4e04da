// How each system is run. `client` is a file in systems/. A publisher keeps at most `window` events unanswered or,
// for a system that is `pacedByDelivery`, undelivered. It may name a `workload` for `Crew.line`, and a `station`.
import { firstReleaseFolder } from '../../test/support/first-release.js'

export const SIFTCAST = { label: 'siftcast', client: 'siftcast', window: 16_384 }

/** `options` are those of systems/siftcast.js. */
export const siftcastWith = (label, options) => ({ ...SIFTCAST, label, options })

export const firstRelease = (label, options) => siftcastWith(label, { ...options, release: firstReleaseFolder() })

export const GOSSIPSUB = { label: 'gossipsub', client: 'gossipsub', window: 256, pacedByDelivery: true, settleMs: 3000 }

/** With the two changes that siftcast makes to its own libp2p node, which gossipsub's users could copy. */
export const TUNED_GOSSIPSUB = { ...GOSSIPSUB, label: 'gossipsub, tuned', options: { tuned: true } }

export const JETSTREAM = { label: 'NATS JetStream', client: 'jetstream', server: 'nats-server', window: 1024 }

export const NATS_CORE = { label: 'NATS core', client: 'nats', server: 'nats-server', window: 16_384 }

export const mosquitto = (qos) => ({
  label: `mosquitto, QoS ${qos}`,
  client: 'mqtt',
  server: 'mosquitto',
  window: 1024,
  options: { qos },
})
