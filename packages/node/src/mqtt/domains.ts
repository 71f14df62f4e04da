import {
  checkDomainName,
  defineSchema,
  describeType,
  type Attribute,
  type DefinedSchema,
  type Schema,
} from '@siftcast/schema'
import { SchemaConflictError } from '../api/errors.js'
import type { BulkDomain, LaunchedPeer } from '../api/internal.js'
import { UsageError } from '../base/input-errors.js'

export interface GatewayDomains {
  messages: BulkDomain
  retained: BulkDomain
  sessions: BulkDomain
}

interface Need {
  schema: DefinedSchema
  /** The attribute that every event has, as text. */
  key: string
  /** The others that the gateway writes, and that a schema must leave alone. */
  own: readonly string[]
  latestByKey: boolean
}

/** An owner stays at the end of a name. */
function needsOf(name: string): Record<keyof GatewayDomains, Need> {
  const { owner } = checkDomainName(name)
  const beside = (suffix: string): string => (owner === undefined ? name + suffix : name.replace('@', `${suffix}@`))
  const topical = { key: 'topic', own: ['qos', 'receipt'] }
  const attributes = { topic: { type: 'path', required: true } } as const
  return {
    messages: {
      ...topical,
      schema: defineSchema({ name, attributes, history: { age: '7d', bytes: '256MiB' } }),
      latestByKey: false,
    },
    retained: {
      ...topical,
      schema: defineSchema({
        name: beside('/$retained'),
        attributes,
        history: { bytes: '128MiB', latestBy: ['topic'] },
      }),
      latestByKey: true,
    },
    sessions: {
      key: 'client',
      own: ['connection', 'session'],
      schema: defineSchema({
        name: beside('/$sessions'),
        attributes: { client: 'string', claim: 'string' },
        history: { bytes: '256MiB', latestBy: ['client'] },
      }),
      latestByKey: true,
    },
  }
}

/** Throws what is wrong with the name, before there is a network. */
export function checkGatewayDomain(name: string): void {
  needsOf(name)
}

function faultOfAttribute(attribute: Attribute, { key, own }: Need): string | undefined {
  const { name, path, type, required } = attribute
  if (own.includes(path[0])) return `it declares ${name}, which the gateway writes`
  if ((name === key || (name === 'claim' && key === 'client')) && type !== 'string' && type !== 'path')
    return `${name} is of type ${describeType(attribute)}`
  // A claim has no client.
  const isAlwaysThere = name === 'topic' && key === 'topic'
  return required && !isAlwaysThere ? `it requires ${name}, which not every event has` : undefined
}

function faultOf({ history, attributes }: Schema, need: Need): string | undefined {
  if (history === undefined) return 'it has no history'
  if (need.latestByKey && history.latestBy.join() !== need.key) return `its history needs latestBy: [${need.key}]`
  if (!need.latestByKey && history.latestBy.length > 0 && history.ageMs === undefined)
    return 'its history has latestBy and no age, so it would drop messages that sessions have yet to get'
  return attributes.map((attribute) => faultOfAttribute(attribute, need)).find((fault) => fault !== undefined)
}

function checkStanding({ name, schema }: BulkDomain, need: Need): void {
  const fault = schema && faultOf(schema, need)
  if (fault === undefined) return
  const remedy = 'announce a higher version that does, or give another --mqtt-domain'
  throw new UsageError(`the schema of ${name} does not suit MQTT: ${fault}; ${remedy}`)
}

/** Announces a schema only where none stands, and only if all that stand will do. */
export async function openDomains(peer: LaunchedPeer, name: string, signal: AbortSignal): Promise<GatewayDomains> {
  const needs = needsOf(name)
  const open = async (need: Need): Promise<BulkDomain> => {
    const domain = await peer.domain(need.schema.name, { signal })
    checkStanding(domain, need)
    return domain
  }
  const announce = async (domain: BulkDomain, need: Need): Promise<void> => {
    if (domain.schema !== undefined) return
    await peer.domain(need.schema, { signal }).catch((error: unknown) => {
      // Another came first.
      if (!(error instanceof SchemaConflictError)) throw error
    })
    await open(need)
  }
  const [messages, retained, sessions] = await Promise.all([
    open(needs.messages),
    open(needs.retained),
    open(needs.sessions),
  ])
  await Promise.all([
    announce(messages, needs.messages),
    announce(retained, needs.retained),
    announce(sessions, needs.sessions),
  ])
  return { messages, retained, sessions }
}
