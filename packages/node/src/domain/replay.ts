import { readCursor, type Replay, type Window } from '@siftcast/multicast'
import { parseDuration, parseTimestamp, printable } from '@siftcast/schema'
import type { FetchOptions } from '../api/domain.js'
import { UsageError } from '../api/errors.js'

export const ALL_HISTORY: Replay = { type: 'since', sinceMs: 0 }

const WINDOW_OPTIONS = ['until', 'after', 'before', 'last'] as const

function momentOf(name: 'since' | 'until', time: unknown): number {
  // As a number, `null` or `false` is 1970. That is all of history for `since`, but none for `until`.
  if (name === 'until' && (time === null || typeof time === 'boolean')) return NaN
  if (typeof time !== 'string') return Number(time)
  if (time === 'all' && name === 'since') return 0
  try {
    return /^[\d.]+[a-z]+$/i.test(time) ? Date.now() - parseDuration(time) : parseTimestamp(time)
  } catch (cause) {
    const detail = cause instanceof Error ? ` (${cause.message})` : ''
    const date = 'a date-time such as 2024-05-01T12:00Z'
    const forms = name === 'since' ? `, ${date}, or all` : ` or ${date}`
    throw new UsageError(printable(`${name} takes an age such as 10m${forms}${detail}`), { cause })
  }
}

export function timeMsOf(name: 'since' | 'until', time: Date | number | string): number {
  const timeMs = momentOf(name, time)
  if (!Number.isFinite(timeMs)) throw new UsageError(`${name} is not a valid time; give a date or epoch milliseconds`)
  return Math.min(Math.max(0, Math.ceil(timeMs)), Number.MAX_SAFE_INTEGER)
}

export function replayOf({ since, latest }: FetchOptions): Replay | undefined {
  if (since === undefined) return latest ? { type: 'latest' } : undefined
  if (latest) throw new UsageError('since and latest cannot be combined; choose one')
  return { type: 'since', sinceMs: sinceMsOf(since) }
}

export function sinceMsOf(since: Date | number | string): number {
  return timeMsOf('since', since)
}

export function windowOf(domain: string, options: FetchOptions): Window {
  const { until, after, before, last, latest } = options
  const given = WINDOW_OPTIONS.find((name) => options[name] !== undefined)
  if (latest && given !== undefined) throw new UsageError(`${given} and latest cannot be combined; choose one`)
  if (last !== undefined && !(Number.isSafeInteger(last) && last > 0))
    throw new UsageError('last must be a whole number above 0')
  const placeOf = (name: string, cursor: unknown): Window['after'] => {
    const place = typeof cursor === 'string' ? readCursor(domain, cursor) : undefined
    if (place !== undefined || cursor === undefined) return place
    throw new UsageError(`${name} is not a cursor of ${domain}; give the whole "cursor" of one of its events`)
  }
  const untilMs = until === undefined ? undefined : timeMsOf('until', until)
  return { untilMs, after: placeOf('after', after), before: placeOf('before', before), last }
}
