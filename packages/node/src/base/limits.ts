import { DEFAULT_SETTINGS, type Settings } from '@siftcast/multicast'
import { closestName } from '@siftcast/schema'
import { UsageError } from '../api/errors.js'
import type { Limits } from '../api/peer.js'

const MiB = 1024 * 1024
const DEFAULT_CONNECT_TIMEOUT_MS = 10_000

export type AllLimits = Record<keyof Limits, number>

const DEFAULT_LIMITS: AllLimits = {
  maxQueuedBytes: 256 * MiB,
  maxOfflineBytes: 16 * MiB,
  maxOutboxBytes: 1024 * MiB,
  maxQueryBytes: 512 * MiB,
  drainTimeoutMs: 10_000,
  validatorTimeoutMs: 5000,
  maxRelayBytesPerSecond: 64 * MiB,
  maxSubscriptionBytes: DEFAULT_SETTINGS.maxSubscriptionBytes,
  maxViewBytes: DEFAULT_SETTINGS.maxViewBytes,
  maxLogBytes: DEFAULT_SETTINGS.maxLogBytes,
  maxHistoryBytes: DEFAULT_SETTINGS.maxHistoryBytes,
  maxKeyIndexBytes: DEFAULT_SETTINGS.maxKeyIndexBytes,
  maxReplicas: DEFAULT_SETTINGS.maxReplicas,
  maxLightPeers: DEFAULT_SETTINGS.maxLightPeers,
  maxCopiesPerSecond: DEFAULT_SETTINGS.maxCopiesPerSecond,
  acknowledgeTimeoutMs: DEFAULT_SETTINGS.acknowledgeTimeoutMs,
}

export const LIMIT_NAMES = Object.keys(DEFAULT_LIMITS)

function positive(name: string, value: unknown): number {
  if (typeof value === 'number' && value > 0) return value
  throw new UsageError(`${name} must be a number above 0`)
}

export function checkLimitName(name: string): asserts name is keyof Limits {
  if (Object.hasOwn(DEFAULT_LIMITS, name)) return
  const closest = closestName(name, LIMIT_NAMES)
  throw new UsageError(`there is no limit named ${name}${closest === undefined ? '' : `; did you mean ${closest}?`}`)
}

export function resolveLimits(given: Limits = {}): AllLimits {
  const limits = { ...DEFAULT_LIMITS }
  for (const [name, value] of Object.entries(given)) {
    checkLimitName(name)
    if (value !== undefined) limits[name] = positive(`limits.${name}`, value)
  }
  return limits
}

/** The limits that the core enforces. */
export function settingsOf(limits: AllLimits): Partial<Settings> {
  return Object.fromEntries(Object.entries(limits).filter(([name]) => Object.hasOwn(DEFAULT_SETTINGS, name)))
}

export function resolveConnectTimeout(givenMs: number | undefined): number {
  return positive('connectTimeoutMs', givenMs ?? DEFAULT_CONNECT_TIMEOUT_MS)
}
