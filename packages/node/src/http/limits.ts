const KiB = 1024
const MiB = 1024 * KiB

export const HTTP_LIMITS = {
  connections: 1024,
  /** Each may hold `maxSubscriptionBytes` of unread events. */
  streams: 128,
  /** Over the peer's whole life, because it never stops following the schema of a domain that it has opened. */
  domains: 1024,
  /** Room for the longest filter with every byte percent-encoded. */
  headerBytes: 208 * KiB,
  headerTimeoutMs: 20_000,
  /** The text of events that have begun to arrive and not ended, in all requests together. */
  unfinishedChars: 64 * MiB,
  /** Bad rows that one answer describes. All are counted. */
  reportedRows: 100,
} as const
