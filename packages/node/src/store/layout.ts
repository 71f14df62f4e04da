/** What a data directory holds. docs/history.md describes each. */
export const NAMES = {
  format: 'format',
  identity: 'identity.key',
  addresses: 'addresses',
  /** Both releases lock this LevelDB. In format 1 it holds all that a peer stores, and in format 2 nothing. */
  peer: 'peer',
  records: 'records',
  history: 'history',
  /** While it is there, the stores of both formats may exist, and `format` says which one counts. */
  upgrading: 'upgrading',
  durable: 'durable',
  outbox: 'outbox',
} as const

/** The keys of a peer's records begin with this. */
export const CORE_RECORDS = 'core/'
