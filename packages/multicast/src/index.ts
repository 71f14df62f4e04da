export type { CoreInit } from './runtime/context.js'
export { Core } from './peer/core.js'
export type { Cryptography, Digest } from './base/cryptography.js'
export type { DeliveredEvent, Effect, Failure, SignedEvent, ValueChange, Warning } from './runtime/effects.js'
export type { DomainInfo } from './runtime/info.js'
export { ProtocolError, StoreFormatError } from './base/errors.js'
export type { FileChange, FoundFile, Input, Now, Replay, StoreRecord, Window } from './runtime/inputs.js'
export { DEFAULT_SETTINGS, WIRE_LIMITS, type Settings } from './base/settings.js'
export type {
  CellStatus,
  Counters,
  LinkStatus,
  LogStatus,
  Status,
  SubscriptionStatus,
  TreeStatus,
} from './runtime/status.js'
export { isBookmark } from './delivery/bookmark.js'
export { SeenEvents } from './delivery/seen-events.js'
export { positionSince } from './delivery/subscriptions.js'
export type { Attachment, BatchId } from './model/batch.js'
export { GROUP_LIMITS, type Founding, type GroupFigures, type GroupTerms } from './model/group.js'
export type { Ticket } from './model/job-sets.js'
export { pieceCell, pieceCountOf } from './model/piece.js'
export { areAlike, isRemoval, REMOVAL_MARK, type NewEvent } from './model/event.js'
export { keyOfNewEvent } from './model/latest-key.js'
export { MAX_SET_BACK_MS, orderOfCursor, readCursor } from './model/place.js'
export { Upgrade } from './log/upgrade.js'
export { STORE_FORMAT } from './store/keys.js'
export { Codec } from './wire/codec.js'
export { Deframer } from './wire/deframer.js'
export type { Contact, Message } from './wire/messages.js'
export { SendQueue } from './wire/send-queue.js'
