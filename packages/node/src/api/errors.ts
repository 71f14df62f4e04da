/** A call or an option that cannot be followed as given. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
  readonly code = 'ERR_USAGE'
}

/** An address that cannot be read or used. */
export class AddressError extends Error {
  override readonly name = 'AddressError'
  readonly code = 'ERR_ADDRESS'
}

/** A port that is taken, or an address that is not this machine's. */
export class ListenError extends Error {
  override readonly name = 'ListenError'
  readonly code = 'ERR_LISTEN'
}

/** No peer answered in time. */
export class NoNetworkError extends Error {
  override readonly name = 'NoNetworkError'
  readonly code = 'ERR_NO_NETWORK'
}

/** The network did not confirm a call in time. An event that fails so may still have been delivered. */
export class NotAcknowledgedError extends Error {
  override readonly name = 'NotAcknowledgedError'
  readonly code = 'ERR_NOT_ACKNOWLEDGED'
}

/** Too many events wait to be acknowledged. This one was not sent. */
export class QueueFullError extends Error {
  override readonly name = 'QueueFullError'
  readonly code = 'ERR_QUEUE_FULL'
}

/** The network said no, as to a stranger who publishes to an owned domain. */
export class RefusedError extends Error {
  override readonly name = 'RefusedError'
  readonly code = 'ERR_REFUSED'
}

/** The domain has a different schema under the same version. */
export class SchemaConflictError extends Error {
  override readonly name = 'SchemaConflictError'
  readonly code = 'ERR_SCHEMA_CONFLICT'
}

/** Stored events were asked of a domain that keeps none. */
export class NoHistoryError extends Error {
  override readonly name = 'NoHistoryError'
  readonly code = 'ERR_NO_HISTORY'
}

/** A key is missing, damaged, of the wrong kind, or not the one that was used to encrypt. */
export class KeyFileError extends Error {
  override readonly name = 'KeyFileError'
  readonly code = 'ERR_KEY_FILE'
}

/** The data directory is in use, full, damaged, or from a newer release. */
export class StoreError extends Error {
  override readonly name = 'StoreError'
  readonly code = 'ERR_STORE'
}

/** Another subscription is running under this durable name. */
export class DurableInUseError extends Error {
  override readonly name = 'DurableInUseError'
  readonly code = 'ERR_DURABLE_IN_USE'
}

/** The peer is not running. */
export class StoppedError extends Error {
  override readonly name = 'StoppedError'
  readonly code = 'ERR_STOPPED'
}

/** A subscription with no `onGap` may have missed events. */
export class GapError extends Error {
  override readonly name = 'GapError'
  readonly code = 'ERR_GAP'
}
