import { LIMITS } from '@siftcast/schema'

const KiB = 1024
const MiB = 1024 * KiB

export const MQTT_LIMITS = {
  connections: 16_384,
  /** From a new socket to its CONNECT. */
  connectTimeoutMs: 10_000,
  connectBytes: 128 * KiB,
  packetBytes: LIMITS.eventBytes,
  clientIdBytes: 1024,
  /** Packets that have begun to arrive and not ended, in all connections together. */
  unfinishedBytes: 128 * MiB,
  /** Messages that wait for the network's acknowledgement: of one client, and of all. */
  clientIntakeBytes: 1 * MiB,
  intakeBytes: 16 * MiB,
  /** Messages that wait for any client. One that many wait for counts once. */
  backlogBytes: 48 * MiB,
  /** The messages that a client is sent from its oldest unacknowledged one on. */
  window: 1024,
  /** Topic filters, each with 64 bytes more, and 8 for each level: of one client, and of all. */
  clientFilterBytes: 512 * KiB,
  filterBytes: 16 * MiB,
  /** `$share/` subscriptions of all clients. */
  shares: 1024,
} as const
