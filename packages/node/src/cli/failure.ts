import { debuglog } from 'node:util'
import { codeOf, InputError, messageOf } from '../base/input-errors.js'
import { printFailure } from './status-lines.js'

export const EXIT = { done: 0, badData: 1, badUsage: 2, noNetwork: 3, timedOut: 4, gap: 5 } as const

const EXIT_BY_CODE = new Map<string | undefined, number>([
  ['ERR_EVENT', EXIT.badData],
  ['ERR_INPUT', EXIT.badData],
  ['ERR_REFUSED', EXIT.badData],
  ['ERR_USAGE', EXIT.badUsage],
  ['ERR_FILTER', EXIT.badUsage],
  ['ERR_SCHEMA', EXIT.badUsage],
  ['ERR_SCHEMA_CONFLICT', EXIT.badUsage],
  ['ERR_NO_HISTORY', EXIT.badUsage],
  ['ERR_ADDRESS', EXIT.badUsage],
  ['ERR_KEY_FILE', EXIT.badUsage],
  ['ERR_STORE', EXIT.badUsage],
  ['ERR_DURABLE_IN_USE', EXIT.badUsage],
  ['ERR_NO_NETWORK', EXIT.noNetwork],
  ['ERR_NO_RESPONDER', EXIT.noNetwork],
  ['ERR_LISTEN', EXIT.noNetwork],
  ['ERR_NOT_ACKNOWLEDGED', EXIT.noNetwork],
  ['ERR_QUEUE_FULL', EXIT.noNetwork],
  ['ERR_STOPPED', EXIT.noNetwork],
  ['ERR_TIMEOUT', EXIT.timedOut],
  ['ERR_GAP', EXIT.gap],
])

/** A result has nowhere to go, and no later one would fare better. */
export class OutputError extends InputError {}

const debug = debuglog('siftcast')

/** Prints an error as one line, with a filter's caret below it, and gives its exit code. */
export function reportFailure(error: unknown): number {
  const caret = error instanceof Error && 'caret' in error && typeof error.caret === 'string' ? error.caret : ''
  printFailure(messageOf(error), { code: codeOf(error), caret: caret === '' ? undefined : caret })
  debug('%O', error)
  return EXIT_BY_CODE.get(codeOf(error)) ?? EXIT.badData
}
