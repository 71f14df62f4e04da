/** What one input may be. Every peer applies the same limits, so they are part of the protocol. */
export const LIMITS = Object.freeze({
  /** The UTF-8 bytes of an event's JSON, plus its payload. */
  eventBytes: 1024 * 1024,
  /** Nested objects and arrays; the event itself is the first level. */
  eventDepth: 64,
  filterBytes: 64 * 1024,
  /** Nested parentheses, NOTs and signs. */
  filterDepth: 128,
  /** ANYs inside each other. */
  anyDepth: 4,
  /** The work for one event of an ANY that goes through a text or an array again for each element. */
  anySteps: 1_000_000,
  schemaBytes: 256 * 1024,
  indices: 8,
  clockSkewMs: 10 * 60 * 1000,
  ttlMs: 3650 * 24 * 60 * 60 * 1000,
  domainNameBytes: 256,
  /** The cells of one index. */
  indexCells: 65_536,
  replicas: 16,
})
