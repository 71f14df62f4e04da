import { REMOVAL_MARK, type NewEvent } from '@siftcast/multicast'
import {
  admitEvent,
  describeValue,
  endOfValue,
  EventError,
  findMember,
  pathOfName,
  readPath,
  type AdmittedEvent,
  type Schema,
} from '@siftcast/schema'
import { NoHistoryError } from '../api/errors.js'

/** The schema with only the attributes that lie in its key, which are all that a removal needs. */
export function schemaOfKey(domain: string, schema: Schema | undefined): Schema {
  const paths = schema?.history?.latestBy.map(pathOfName) ?? []
  if (schema === undefined || paths.length === 0) {
    const remedy = schema ? 'add "latestBy" to its history' : 'no schema is announced for it; check the name'
    throw new NoHistoryError(`${domain} keeps no latest values to remove: ${remedy}`)
  }
  const attributes = schema.attributes.filter(({ path }) =>
    paths.some((key) => key.every((step, at) => step === path[at])),
  )
  return { ...schema, attributes }
}

/** The likely mistake is to give the key's value alone. */
function admitKey(given: object | string, schema: Schema | undefined): AdmittedEvent {
  if (typeof given === 'object' || (typeof given === 'string' && given.trimStart().startsWith('{')))
    return admitEvent(given, schema)
  const names = schema?.history?.latestBy.join(', ') ?? 'the latestBy attributes'
  throw new EventError(`the key to remove must be an object with ${names}, not ${describeValue(given)}`)
}

/** The event that removes the key of `given`. Its other attributes are left out, since the event is kept for long. */
export function admitRemoval(domain: string, given: object | string, schema: Schema | undefined): NewEvent {
  const { json, data } = admitKey(given, schemaOfKey(domain, schema))
  const members = new Map<string, string>()
  const latestBy = schema?.history?.latestBy ?? []
  for (const name of latestBy) {
    const path = pathOfName(name)
    if ((readPath(data, path) ?? null) === null) {
      const cause = `${domain} keeps its latest values by ${describeValue(name)}, which the key to remove lacks`
      throw new EventError(`${cause}; give a value for each of: ${latestBy.join(', ')}`)
    }
    // As it is written, since parsing may have rounded a number.
    const start = findMember(json, 0, path[0])
    members.set(path[0], `${JSON.stringify(path[0])}:${json.slice(start, endOfValue(json, start))}`)
  }
  return { json: `${REMOVAL_MARK}{${[...members.values()].join()}}`, data }
}

/** For a domain whose schema is not known yet. It goes through `readmitRemoval` before it is sent. */
export function draftRemoval(given: object | string): NewEvent {
  const { json, data } = admitKey(given, undefined)
  return { json: REMOVAL_MARK + json, data }
}

export function readmitRemoval(domain: string, { json }: { json: string }, schema: Schema | undefined): NewEvent {
  return admitRemoval(domain, json.slice(REMOVAL_MARK.length), schema)
}
