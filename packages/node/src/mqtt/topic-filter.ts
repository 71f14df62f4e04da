import {
  bindFilter,
  EVERYTHING,
  filter,
  FilterError,
  parseFilter,
  topicFault,
  type Filter,
  type Schema,
} from '@siftcast/schema'
import { quote, UsageError } from '../base/input-errors.js'

/** What a SUBSCRIBE asks for: `[$share/GROUP/][$where/CONDITION/]TOPIC`. */
export interface TopicFilter {
  readonly text: string
  /** The name of its group in the network. MQTT tells shares apart by their topics too. */
  readonly group: string | undefined
  readonly pattern: string
  readonly condition: Filter | undefined
  /** The pattern and the condition together, in the language of filters. */
  readonly filter: string
}

/** The level after `prefix`, if the text begins with that, and the rest. */
function splitOff(text: string, prefix: string, name: string): [level: string | undefined, rest: string] {
  if (text !== prefix && !text.startsWith(`${prefix}/`)) return [undefined, text]
  const [, level = '', ...rest] = text.split('/')
  if (level === '' || rest.length === 0) throw new UsageError(`write ${prefix}/${name}/TOPIC, where TOPIC may be #`)
  if (/[+#]/.test(level)) {
    const remedy = name === 'GROUP' ? 'choose another name' : 'write them as %2B and %23'
    throw new UsageError(`${name} cannot have + or #; ${remedy}`)
  }
  return [level, rest.join('/')]
}

function decoded(condition: string): string {
  try {
    return decodeURIComponent(condition)
  } catch {
    throw new UsageError(`a % in ${quote(condition)} begins no escape of UTF-8; write % itself as %25`)
  }
}

/** Throws a `UsageError` or a `FilterError` that names the cause. */
export function readTopicFilter(text: string, schema: Schema | undefined): TopicFilter {
  const [share, unshared] = splitOff(text, '$share', 'GROUP')
  const [where, pattern] = splitOff(unshared, '$where', 'CONDITION')
  const fault = topicFault(pattern)
  if (fault !== undefined) throw new UsageError(fault)
  if (/^\$(share|where)\//.test(pattern)) throw new UsageError('write $share/ first, then $where/, and each only once')
  const condition = where === undefined ? undefined : parseFilter(decoded(where))
  return {
    text,
    group: share === undefined ? undefined : `${share}/${unshared}`,
    pattern,
    condition: condition && bindFilter(condition, schema),
    filter: condition ? `${filterOfTopic(pattern)} AND (${condition.text || 'TRUE'})` : filterOfTopic(pattern),
  }
}

export function filterOfTopic(pattern: string): string {
  return filter`topic MATCHES ${pattern}`
}

/** Matches all that any of these does. Past the limits of a filter it matches everything, so its caller sifts again. */
export function filterOfParts(parts: readonly string[]): Filter {
  try {
    return parseFilter(parts.join(' OR ') || 'FALSE')
  } catch (error) {
    if (error instanceof FilterError) return EVERYTHING
    throw error
  }
}
