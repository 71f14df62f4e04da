import { GROUP_LIMITS, type GroupTerms } from '@siftcast/multicast'
import { checkDomainName } from '@siftcast/schema'
import { UsageError } from '../api/errors.js'
import type { ConsumeOptions } from '../api/work.js'
import { resolveCount, resolveDuration } from '../base/options.js'
import { sinceMsOf } from './replay.js'

const DEFAULT_MAX_PENDING = 1024

export function groupNameOf(given: unknown): string {
  if (typeof given === 'string' && given !== '' && given.length <= GROUP_LIMITS.nameChars && given.isWellFormed())
    return given
  throw new UsageError(
    `a group's name must be text of 1 to ${GROUP_LIMITS.nameChars} characters, as in { group: 'resize' }`,
  )
}

export function membershipOf(
  domain: string,
  options: Partial<ConsumeOptions>,
): { group: string; terms: Omit<GroupTerms, 'filter'>; maxPending: number } {
  const { ackTimeoutMs, maxAttempts, maxPending = DEFAULT_MAX_PENDING, deadLetter, since } = options
  const group = groupNameOf(options.group)
  if (deadLetter !== undefined) checkDomainName(deadLetter)
  if (deadLetter === domain)
    throw new UsageError(`the dead letters would be jobs again; name a domain other than ${domain}`)
  const terms = {
    ackTimeoutMs:
      ackTimeoutMs === undefined ? undefined : resolveDuration('ackTimeoutMs', ackTimeoutMs, GROUP_LIMITS.ackTimeoutMs),
    maxAttempts:
      maxAttempts === undefined ? undefined : resolveCount('maxAttempts', maxAttempts, GROUP_LIMITS.maxAttempts),
    deadLetter,
    sinceMs: since === undefined ? undefined : sinceMsOf(since),
  }
  return { group, terms, maxPending: resolveCount('maxPending', maxPending, GROUP_LIMITS.maxPending) }
}
