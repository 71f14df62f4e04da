import { describeValue, messageOf, parseBytes, parseDuration } from '@siftcast/schema'
import type { Limits } from '../../api/peer.js'
import { UsageError } from '../../base/input-errors.js'
import { checkLimitName } from '../../base/limits.js'

/** Reads the values of `--peer-limit`. A limit's name says its unit. */
export function readPeerLimits(given: readonly string[] = []): Limits {
  const limits: Limits = {}
  for (const pair of given.flatMap((text) => text.split(','))) {
    const [, name, value] = /^\s*(\w+)\s*=(.*)$/s.exec(pair) ?? []
    if (name === undefined || value === undefined)
      throw new UsageError(`--peer-limit takes NAME=VALUE, as in maxHistoryBytes=20GiB, not ${describeValue(pair)}`)
    checkLimitName(name)
    try {
      limits[name] = amountOf(name, value.trim())
    } catch (error) {
      throw new UsageError(`--peer-limit ${name}: ${messageOf(error)}`)
    }
  }
  return limits
}

function amountOf(name: keyof Limits, text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  if (name.includes('Bytes')) return parseBytes(text)
  if (name.endsWith('Ms')) return parseDuration(text)
  throw new UsageError(`${describeValue(text)} is not a whole number`)
}
