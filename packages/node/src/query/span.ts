import { pathOfName, type ParsedQuery, type Path } from '@siftcast/schema'
import { UsageError } from '../api/errors.js'
import type { QueryOptions } from '../api/query.js'
import { timeMsOf } from '../domain/replay.js'

const DEFAULT_LATENESS_MS = 10_000

/** Which events a query reads, and how it tells their time. */
export interface Span {
  readonly sinceMs: number | undefined
  readonly untilMs: number | undefined
  readonly time: Path | undefined
  readonly latenessMs: number
}

export function spanOf({ since, until, time, latenessMs = DEFAULT_LATENESS_MS }: QueryOptions): Span {
  if (time !== undefined && (typeof time !== 'string' || time === ''))
    throw new UsageError('time must be the name of an attribute')
  if (!Number.isFinite(latenessMs) || latenessMs < 0)
    throw new UsageError('latenessMs must be a number of milliseconds, 0 or more')
  return {
    sinceMs: since === undefined ? undefined : timeMsOf('since', since),
    untilMs: until === undefined ? undefined : timeMsOf('until', until),
    time: time === undefined ? undefined : pathOfName(time),
    latenessMs,
  }
}

export function checkGroupsEnd({ grouping }: ParsedQuery, { untilMs }: Span): void {
  if (grouping === undefined || grouping.window !== undefined || untilMs !== undefined) return
  const remedy = 'add a WINDOW such as WINDOW 1m, or end the input with until (--until 0s is now)'
  throw new UsageError(`the groups of this query would never be complete; ${remedy}`)
}
