import { SiftcastError } from '@siftcast/schema'

/** A call or an option that cannot be followed as given. */
export class UsageError extends SiftcastError {
  override readonly name = 'UsageError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_USAGE', options)
  }
}

/** An address that cannot be read or used. */
export class AddressError extends SiftcastError {
  override readonly name = 'AddressError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_ADDRESS', options)
  }
}

/** A port that is taken, or an address that is not this machine's. */
export class ListenError extends SiftcastError {
  override readonly name = 'ListenError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_LISTEN', options)
  }
}

/** No peer answered in time. */
export class NoNetworkError extends SiftcastError {
  override readonly name = 'NoNetworkError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_NO_NETWORK', options)
  }
}

/** The network did not confirm a call in time. An event that fails so may still have been delivered. */
export class NotAcknowledgedError extends SiftcastError {
  override readonly name = 'NotAcknowledgedError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_NOT_ACKNOWLEDGED', options)
  }
}

/** Too many events wait to be acknowledged. This one was not sent. */
export class QueueFullError extends SiftcastError {
  override readonly name = 'QueueFullError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_QUEUE_FULL', options)
  }
}

/** A view's values would take more than `limits.maxViewBytes`. It has ended. */
export class ViewFullError extends SiftcastError {
  override readonly name = 'ViewFullError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_VIEW_FULL', options)
  }
}

/** The network said no, as to a stranger who publishes to an owned domain. */
export class RefusedError extends SiftcastError {
  override readonly name = 'RefusedError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_REFUSED', options)
  }
}

/** The domain has a different schema under the same version. */
export class SchemaConflictError extends SiftcastError {
  override readonly name = 'SchemaConflictError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_SCHEMA_CONFLICT', options)
  }
}

/** Stored events were asked of a domain that keeps none. */
export class NoHistoryError extends SiftcastError {
  override readonly name = 'NoHistoryError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_NO_HISTORY', options)
  }
}

/** A key is missing, damaged, of the wrong kind, or not the one that was used to encrypt. */
export class KeyFileError extends SiftcastError {
  override readonly name = 'KeyFileError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_KEY_FILE', options)
  }
}

/** The data directory is in use, full, damaged, or from a newer release. */
export class StoreError extends SiftcastError {
  override readonly name = 'StoreError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_STORE', options)
  }
}

/** Another subscription is running under this durable name. */
export class DurableInUseError extends SiftcastError {
  override readonly name = 'DurableInUseError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_DURABLE_IN_USE', options)
  }
}

/** The peer is not running. */
export class StoppedError extends SiftcastError {
  override readonly name = 'StoppedError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_STOPPED', options)
  }
}

/** A subscription with no `onGap` may have missed events. */
export class GapError extends SiftcastError {
  override readonly name = 'GapError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_GAP', options)
  }
}

/** No server in reach has a filter that matches the request. None has been given it. */
export class NoResponderError extends SiftcastError {
  override readonly name = 'NoResponderError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_NO_RESPONDER', options)
  }
}

/** The server's handler threw. The message quotes it. */
export class RemoteError extends SiftcastError {
  override readonly name = 'RemoteError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_REMOTE', options)
  }
}

/** A request's reply is late or lost. A server may still have acted on it. */
export class TimeoutError extends SiftcastError {
  override readonly name = 'TimeoutError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_TIMEOUT', options)
  }
}

/** A piece of an attachment has left the history, or is lost with its holders. */
export class AttachmentGoneError extends SiftcastError {
  override readonly name = 'AttachmentGoneError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, 'ERR_ATTACHMENT_GONE', options)
  }
}
