export type { CoreInit } from './core/context.js'
export { Core } from './core/core.js'
export type { Cryptography, Digest } from './core/cryptography.js'
export type { DeliveredEvent, Effect, Failure, Warning } from './core/effects.js'
export { ProtocolError, StoreFormatError } from './core/errors.js'
export type { Input, NewEvent, Now, Replay, StoreRecord } from './core/inputs.js'
export { DEFAULT_SETTINGS, WIRE_LIMITS, type Settings } from './core/settings.js'
export type {
  CellStatus,
  Counters,
  LinkStatus,
  LogStatus,
  Status,
  SubscriptionStatus,
  TreeStatus,
} from './core/status.js'
export { STORE_FORMAT } from './store/keys.js'
export { Codec } from './wire/codec.js'
export { Deframer } from './wire/deframer.js'
export type { Contact, Message } from './wire/messages.js'
export { Outbox } from './wire/outbox.js'
