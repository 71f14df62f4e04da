import type { Replay } from '@siftcast/multicast'
import { parseDuration, parseTimestamp, printable } from '@siftcast/schema'
import type { FetchOptions } from '../api/domain.js'
import { UsageError } from '../api/errors.js'

export const ALL_HISTORY: Replay = { type: 'since', sinceMs: 0 }

function momentOf(since: Date | number | string): number {
  if (typeof since !== 'string') return Number(since)
  if (since === 'all') return 0
  try {
    return /^[\d.]+[a-z]+$/i.test(since) ? Date.now() - parseDuration(since) : parseTimestamp(since)
  } catch (cause) {
    const detail = cause instanceof Error ? ` (${cause.message})` : ''
    throw new UsageError(
      printable(`since takes an age such as 10m, a date-time such as 2024-05-01T12:00Z, or all${detail}`),
      { cause },
    )
  }
}

export function replayOf({ since, latest }: FetchOptions): Replay | undefined {
  if (since === undefined) return latest ? { type: 'latest' } : undefined
  if (latest) throw new UsageError('since and latest cannot be combined; choose one')
  return { type: 'since', sinceMs: sinceMsOf(since) }
}

export function sinceMsOf(since: Date | number | string): number {
  const sinceMs = momentOf(since)
  if (!Number.isFinite(sinceMs)) throw new UsageError('since is not a valid time; give a date or epoch milliseconds')
  return Math.max(0, Math.ceil(sinceMs))
}
