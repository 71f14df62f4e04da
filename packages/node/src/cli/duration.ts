import { parseDuration } from '@siftcast/schema'
import { InvalidArgumentError } from 'commander'

/** Reads a flag's duration as milliseconds. */
export function parseDurationFlag(text: string): number {
  try {
    return parseDuration(text)
  } catch {
    throw new InvalidArgumentError('Write a duration like 500ms, 30s, 10m, 2h or 7d')
  }
}
