import type { Failure } from '@siftcast/multicast'
import { printable } from '@siftcast/schema'
import {
  AttachmentGoneError,
  NoHistoryError,
  NoResponderError,
  NotAcknowledgedError,
  QueueFullError,
  RefusedError,
  RemoteError,
  SchemaConflictError,
  StoppedError,
  StoreError,
  TimeoutError,
  UsageError,
  ViewFullError,
} from '../api/errors.js'

const ERRORS: Record<Failure['kind'], new (message: string) => Error> = {
  unanswered: NotAcknowledgedError,
  refused: RefusedError,
  schemaConflict: SchemaConflictError,
  noHistory: NoHistoryError,
  badPosition: StoreError,
  viewFull: ViewFullError,
  queueFull: QueueFullError,
  noResponder: NoResponderError,
  remote: RemoteError,
  timeout: TimeoutError,
  gone: AttachmentGoneError,
  noGroup: UsageError,
  stopped: StoppedError,
}

/** The message may quote another peer. */
export function errorOf({ kind, message }: Failure): Error {
  return new ERRORS[kind](printable(message))
}
