const KiB = 1024
const MiB = 1024 * KiB

export const HTTP_LIMITS = {
  connections: 1024,
  /** Subscriptions, views and fetches. Each keeps about a megabyte for a client that does not read. */
  streams: 128,
  /** Each has pages of all eight logs in memory. */
  fetches: 32,
  /** What waits for all clients together, past which no read of the latest values begins, since those come all at once. */
  unsentBytes: 128 * MiB,
  /** Over the peer's whole life, because it never stops following the schema of a domain that it has opened. */
  domains: 1024,
  /** Room for the longest filter with every byte percent-encoded. */
  headerBytes: 208 * KiB,
  headerTimeoutMs: 20_000,
  /** The text of events that have begun to arrive and not ended, in all requests together. */
  unfinishedChars: 64 * MiB,
  /** How long a POST may go on with a row that is already over `eventBytes`. */
  skipMs: 3000,
  /** Bad rows that one answer describes. All are counted. */
  reportedRows: 100,
  idempotencyKeyChars: 255,
  idempotencyKeyMs: 10 * 60_000,
  /** A key counts once more for each bad row that its answer describes. */
  idempotencyKeys: 100_000,
} as const
