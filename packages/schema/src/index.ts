export { createCache, obtain, type Cache } from './base/cache.js'
export { counted, describeValue, grouped, printable } from './base/display.js'
export {
  EventError,
  FilterError,
  messageOf,
  QueryFullError,
  SchemaError,
  SiftcastError,
  type ErrorCode,
} from './base/errors.js'
export { hashText } from './base/hash.js'
export type { Json, JsonObject } from './base/json.js'
export { LIMITS } from './base/limits.js'
export { formatBytes, formatDuration, parseBytes, parseDuration } from './base/quantity.js'
export { firstWhere, insertBefore } from './base/sorted.js'
export { closestName } from './base/spelling.js'
export { utf8, utf8Length } from './base/utf8.js'

export {
  ATTRIBUTE_TYPES,
  describeType,
  type Attribute,
  type AttributeType,
  type ScalarType,
} from './event/attribute.js'
export { readPath, type Path } from './event/path.js'
export { endOfString, endOfValue, findMember, textAt } from './event/splice.js'
export { normaliseTimestamp, parseTimestamp, YEAR_LAST_DATE } from './event/timestamp.js'

export { filterBeyond, filterOfAny, filterOfRows } from './filter/combine.js'
export { compileFilter, EVERYTHING, parseFilter, readsOnly, type CompiledFilter, type Filter } from './filter/filter.js'
export { nameOfPath, pathOfName, spellPath } from './filter/names.js'
export { filter, type FilterValue } from './filter/template.js'
export { topicFault } from './filter/topic.js'

export { joinRanges, mayMatchWithin, rangesOf, type Ranges } from './region/ranges.js'

export type { Index } from './cells/grid.js'
export { HOME_CELLS, HOME_DEFINITION, homeCellOf, keyMaterial } from './cells/keys.js'

export { joinSchema, splitSchema } from './schema/additions.js'
export { defineSchema, schemaOf } from './schema/define.js'
export type { AttributeDefinition, DefinedSchema, EventOf, InputOf, SchemaDefinition } from './schema/definition.js'
export { firstFew, schemaChanges, schemaDifference } from './schema/difference.js'
export { checkDomainName } from './schema/domain-name.js'
export { historyText, readHistoryText, type History } from './schema/history.js'
export { loadSchema, parseSchema } from './schema/load.js'
export { DEFAULT_REPLICAS, type Schema } from './schema/schema.js'
export { surprisesFor } from './schema/typed-readers.js'

export { admitEvent, hasLineBreak, parseEvent, type AdmittedEvent } from './admission/admit.js'

export { bindFilter } from './planning/bind.js'
export { forFirstRelease, parseWant } from './planning/first-release.js'
export { planFilter, rendezvousOf, type Plan } from './planning/planner.js'

export { firstEventWarnings, referencesIn, typeOfValue } from './warnings/first-events.js'
export { dottedNameWarning, lostValues, mayHaveLostValues } from './warnings/published.js'
export { filterWarnings } from './warnings/review.js'

export { valuesFixedBy } from './region/fixed.js'

export { createMatcher, type FilterTest, type Matcher } from './matching/matcher.js'
export { lookUpOf } from './matching/route.js'

export { AnyOrder } from './query/any-order.js'
export { QueryClock } from './query/clock.js'
export { Operators } from './query/operators.js'
export { parseQuery } from './query/parser.js'
export { filterForDomain } from './query/plan.js'
export { filterToReview } from './query/review.js'
export { domainsOf, usesTime, type Query as ParsedQuery } from './query/syntax.js'
export type { Schemas } from './query/terms.js'

export { filterCovers } from './covering/cover.js'
export { CoverSet, filterCovering } from './covering/cover-set.js'
export type { CoverChanges } from './covering/tops.js'
