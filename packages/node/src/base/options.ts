import { closestName, formatDuration, LIMITS, printable } from '@siftcast/schema'
import type {
  AbortOptions,
  DomainOptions,
  FetchOptions,
  InfoOptions,
  PublishOptions,
  RemoveOptions,
  SubscribeOptions,
  ViewOptions,
} from '../api/domain.js'
import { UsageError } from '../api/errors.js'
import type { PeerOptions, SiftcastInit } from '../api/peer.js'
import type { QueryOptions } from '../api/query.js'
import type { ConsumeOptions, RequestOptions, ResetGroupOptions, RetryOptions, ServeOptions } from '../api/work.js'
import { LIMIT_NAMES } from './limits.js'

const MAX_QUOTED_CHARS = 64
const KEY_OPTIONS = ['networkKey', 'payloadKey', 'identity']

/** The compiler sees to it that none is left out. */
const namesOf = <Options>(all: Record<keyof Options, true>): string[] => Object.keys(all)

const ABORT = { signal: true } as const
const FETCH = { ...ABORT, since: true, latest: true, onGap: true } as const
const SERVICE = {
  bootstrap: true,
  dataDir: true,
  onUpgrade: true,
  connectTimeoutMs: true,
  waitForNetwork: true,
  audit: true,
  limits: true,
} as const
const NODE = { listen: true, announce: true, identity: true, networkKey: true, discover: true } as const

const OPTIONS = {
  createPeer: namesOf<PeerOptions>({ ...ABORT, ...SERVICE, ...NODE }),
  siftcast: namesOf<SiftcastInit>(SERVICE),
  domain: namesOf<DomainOptions>({ ...ABORT, payloadKey: true, validator: true }),
  publish: namesOf<PublishOptions>({ ...ABORT, payload: true, attachment: true, outbox: true, ttlMs: true }),
  remove: namesOf<RemoveOptions>({ ...ABORT, outbox: true }),
  subscribe: namesOf<SubscribeOptions>({ ...FETCH, ordered: true, durable: true }),
  fetch: namesOf<FetchOptions>({ ...FETCH, until: true, after: true, before: true, last: true }),
  view: namesOf<ViewOptions>({ ...ABORT, onGap: true }),
  request: namesOf<RequestOptions>({ ...ABORT, payload: true, timeoutMs: true }),
  serve: namesOf<ServeOptions>({ ...ABORT, maxPending: true }),
  consume: namesOf<ConsumeOptions>({
    ...ABORT,
    group: true,
    since: true,
    ackTimeoutMs: true,
    maxAttempts: true,
    deadLetter: true,
    maxPending: true,
    onGap: true,
  }),
  retry: namesOf<RetryOptions>({ delayMs: true }),
  groups: namesOf<AbortOptions>(ABORT),
  resetGroup: namesOf<ResetGroupOptions>({ ...ABORT, since: true }),
  removeGroup: namesOf<AbortOptions>(ABORT),
  stream: namesOf<AbortOptions>(ABORT),
  setFilter: namesOf<AbortOptions>(ABORT),
  query: namesOf<QueryOptions>({ ...ABORT, since: true, until: true, time: true, latenessMs: true, onGap: true }),
  info: namesOf<InfoOptions>({ ...ABORT, next: true }),
  close: namesOf<AbortOptions>(ABORT),
  stop: namesOf<AbortOptions>(ABORT),
}
const ALL_NAMES = [...Object.values(OPTIONS).flat(), ...LIMIT_NAMES]

export type Call = keyof typeof OPTIONS
/** Warns of what a call ignores in its options. */
export type OptionCheck = (call: Call, options: unknown) => void

/** Text such as `'false'` would otherwise count as on. */
export function resolveSwitch(name: string, given: unknown, byDefault: boolean): boolean {
  const value = given ?? byDefault
  if (typeof value === 'boolean') return value
  throw new UsageError(`${name} must be true or false`)
}

export function resolveTtl(given: unknown): number | undefined {
  return given === undefined ? undefined : resolveDuration('ttlMs', given, LIMITS.ttlMs)
}

export function resolveDuration(name: string, given: unknown, maxMs: number): number {
  if (typeof given === 'number' && given > 0 && given <= maxMs) return Math.ceil(given)
  throw new UsageError(`${name} must be a number of milliseconds above 0, and ${formatDuration(maxMs)} at most`)
}

export function resolveCount(name: string, given: unknown, most: number): number {
  if (typeof given === 'number' && Number.isInteger(given) && given > 0 && given <= most) return given
  throw new UsageError(`${name} must be a whole number from 1 to ${most}`)
}

export function resolveCallback<Callback>(name: string, given: Callback): Callback {
  if (given === undefined || typeof given === 'function') return given
  throw new UsageError(`${name} must be a function`)
}

/** A line for each option that `call` ignores. A misspelt key throws, since to carry on would leave things open. */
export function ignoredOptions(call: Call, options: unknown): string[] {
  if (options === undefined || options === null) return []
  const known = OPTIONS[call]
  if (typeof options !== 'object' || Symbol.iterator in options || options instanceof AbortSignal) {
    return [`${call}() ignores options that are not in an object; write them as { ${known.join(', ')} }`]
  }
  const given = options as Record<string, unknown>
  const unknown = Object.keys(given).filter((name) => !known.includes(name) && given[name] !== undefined)
  return unknown.map((name) => {
    const quoted = printable(JSON.stringify(name.slice(0, MAX_QUOTED_CHARS)))
    const key = misspeltKey(name, given)
    if (key !== undefined) throw new UsageError(`${call}() has no option ${quoted}; ${advice(call, name, key)}`)
    if (call === 'fetch' && name === 'limit') return `fetch() ignores the option ${quoted}; use last, or leave the loop`
    const meant = ALL_NAMES.includes(name) ? name : (closestName(name, known) ?? closestName(name, ALL_NAMES))
    return `${call}() ignores the option ${quoted}; ${advice(call, name, meant ?? unabridged(name, known))}`
  })
}

/** The key option that is missing because its key was given under this name. */
function misspeltKey(name: string, given: Record<string, unknown>): string | undefined {
  const value = given[name]
  if (ALL_NAMES.includes(name) || !(typeof value === 'string' || value instanceof Uint8Array)) return undefined
  // A program may pass its whole configuration, so `entity`, `identify` or `networkKeyId` must not count.
  const key = closestName(name.replace(/(?<=key)[_-]?(?:file|path)$/i, ''), KEY_OPTIONS, 1)
  return key !== undefined && name.toLowerCase() !== 'identify' && given[key] === undefined ? key : undefined
}

/** `connectTimeout` for `connectTimeoutMs`, or `bootstrapPeers` for `bootstrap`. */
function unabridged(name: string, known: readonly string[]): string | undefined {
  return known.find((other) => name.startsWith(other) || other.startsWith(name))
}

function advice(call: Call, name: string, meant: string | undefined): string {
  if (meant === undefined) return `it takes ${OPTIONS[call].join(', ')}`
  if (OPTIONS[call].includes(meant)) return `did you mean ${meant}?`
  const place = placeOf(call, meant)
  return meant === name ? `it belongs ${place}` : `did you mean ${meant}, which belongs ${place}?`
}

function placeOf(call: Call, name: string): string {
  if (LIMIT_NAMES.includes(name)) return "in the peer's limits"
  if (call === 'siftcast' && name in NODE) return 'to createPeer(); a service leaves that to its libp2p node'
  const owners = Object.entries(OPTIONS).filter(([, names]) => names.includes(name))
  return `to ${owners.map(([owner]) => `${owner}()`).join(' or ')}`
}
