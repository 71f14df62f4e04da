import { checkDomainName, parseFilter, type History, type JsonObject } from '@siftcast/schema'
import { ProtocolError } from '../base/errors.js'
import type * as wire from '../format/generated/siftcast.js'

export const GROUP_LIMITS = {
  nameChars: 256,
  ackTimeoutMs: 7 * 24 * 3_600_000,
  maxAttempts: 1_000_000,
  maxPending: 8192,
} as const

/** A cell of groups keeps each one's last checkpoint. A reset gives a group a new `id`, and removes the old one for good. */
export const GROUP_HISTORY: History = { ageMs: undefined, bytes: 64 * 1024 * 1024, latestBy: ['group', 'id'] }

const MAX_SHOWN_FILTER_CHARS = 512
const DEFAULT_TERMS = { ackTimeoutMs: 30_000, maxAttempts: 5 }

/** What a group's first member, or its last reset, has fixed. */
export type Founding = Readonly<wire.Founding>
export type GroupFigures = wire.GroupFigures

/** What a member asks for. An option that it leaves out is the group's, or in a new group the default. */
export interface GroupTerms {
  /** The text as it was given, not bound to a schema. */
  filter: string
  ackTimeoutMs?: number | undefined
  maxAttempts?: number | undefined
  deadLetter?: string | undefined
  /** Only for a new group. */
  sinceMs?: number | undefined
}

/** The event of a signed call. */
export type GroupCall =
  | ({ action: 'attend'; group: string } & GroupTerms)
  | { action: 'reset'; group: string; sinceMs: number }
  | { action: 'remove'; group: string }

export function isId(text: string): boolean {
  return /^[0-9a-f]{16}$/.test(text)
}

export function foundingOf(id: string, terms: GroupTerms, wallMs: number): Founding {
  const { filter, deadLetter, sinceMs } = terms
  const { ackTimeoutMs = DEFAULT_TERMS.ackTimeoutMs, maxAttempts = DEFAULT_TERMS.maxAttempts } = terms
  return { id, filter, ackTimeoutMs, maxAttempts, deadLetter, sinceMs, startedAtMs: Math.floor(wallMs) }
}

/** Two sides of a partition may each found a group. The one that is owed more stands. */
export function outranks(one: Founding, other: Founding): boolean {
  const lead = (other.sinceMs ?? other.startedAtMs) - (one.sinceMs ?? one.startedAtMs)
  return lead === 0 ? one.id < other.id : lead > 0
}

/** How a member's terms differ from the group's, in words. */
export function differenceOf(founding: Founding, terms: GroupTerms): string | undefined {
  const name = (['filter', 'ackTimeoutMs', 'maxAttempts', 'deadLetter'] as const).find(
    (each) => terms[each] !== undefined && terms[each] !== founding[each],
  )
  if (name === undefined) return undefined
  const [fixed, given] = [founding[name], terms[name]].map((value) => String(value ?? '').slice(0, 120) || 'none')
  return `its ${name} is ${fixed ?? ''}, not ${given ?? ''}`
}

export function shortened({ name, filter, ...figures }: GroupFigures): GroupFigures {
  return { name: name.slice(0, GROUP_LIMITS.nameChars), filter: filter.slice(0, MAX_SHOWN_FILTER_CHARS), ...figures }
}

export function checkFounding(founding: Founding): Founding {
  if (!isId(founding.id) || !isCount(founding.startedAtMs, 0) || !areTerms({ ...founding }))
    throw new ProtocolError("a group's terms are malformed")
  return founding
}

/** Undefined if the event is no such call. */
export function groupCallIn(data: JsonObject | undefined): GroupCall | undefined {
  const { action, group, sinceMs } = data ?? {}
  if (data === undefined || typeof group !== 'string' || group.length > GROUP_LIMITS.nameChars) return undefined
  if (action === 'remove') return { action, group }
  if (action === 'reset') return isCount(sinceMs, 0) ? { action, group, sinceMs } : undefined
  return action === 'attend' && areTerms(data) ? { ...data, action, group } : undefined
}

function isCount(value: unknown, least: number, most = Number.MAX_SAFE_INTEGER): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most
}

function areTerms<Given extends Record<string, unknown>>(given: Given): given is Given & GroupTerms {
  const { filter, ackTimeoutMs = 1, maxAttempts = 1, deadLetter, sinceMs = 0 } = given
  if (typeof filter !== 'string' || (deadLetter !== undefined && typeof deadLetter !== 'string')) return false
  try {
    parseFilter(filter)
    if (deadLetter !== undefined) checkDomainName(deadLetter)
  } catch {
    return false
  }
  const areInRange =
    isCount(ackTimeoutMs, 1, GROUP_LIMITS.ackTimeoutMs) && isCount(maxAttempts, 1, GROUP_LIMITS.maxAttempts)
  return areInRange && isCount(sinceMs, 0)
}
