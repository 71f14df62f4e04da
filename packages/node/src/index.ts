export { generateKey } from './keys/generate-key.js'
export { createPeer } from './peer/create-peer.js'
export { siftcast } from './peer/service.js'
export { compileFilter, defineSchema, filter } from '@siftcast/schema'

export * from './api/errors.js'
export { EventError, FilterError, QueryFullError, SchemaError, SiftcastError } from '@siftcast/schema'

export type * from './api/domain.js'
export type * from './api/peer.js'
export type * from './api/query.js'
export type * from './api/work.js'
export type * from './api/web-names.js'
export type { SiftcastComponents } from './network/components.js'
export type {
  AttributeDefinition,
  CompiledFilter,
  DefinedSchema,
  ErrorCode,
  EventOf,
  FilterValue,
  InputOf,
  Json,
  JsonObject,
  SchemaDefinition,
} from '@siftcast/schema'
