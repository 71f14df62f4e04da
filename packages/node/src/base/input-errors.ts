import { EventError, messageOf } from '@siftcast/schema'
import { UsageError } from '../api/errors.js'

export { messageOf, UsageError }
export { describeValue as quote } from '@siftcast/schema'

/** Input that cannot be read on from here, or only by guessing. */
export class InputError extends Error {
  override readonly name = 'InputError'
  readonly code = 'ERR_INPUT'
}

/** The `code` of one of our errors or of the system's. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** Whether an event was refused for its size or its depth, so that less of it may do. */
export function isOverEventLimit(error: unknown): error is EventError {
  return error instanceof EventError && /\((eventBytes|eventDepth)\)/.test(error.message)
}

const FILE_FAULTS = new Map([
  ['ENOENT', 'there is no such file; check the path'],
  ['ENOTDIR', 'there is no such file; check the path'],
  ['EISDIR', 'it is a folder; name a file in it'],
  ['EACCES', 'permission denied; check who may read it'],
  ['ENAMETOOLONG', 'the name is too long; give the path of a file'],
])

/** Says why a file that the user named could not be opened. */
export function unreadableFile(path: string, error: unknown): UsageError {
  return new UsageError(`cannot read ${path}: ${FILE_FAULTS.get(codeOf(error) ?? '') ?? messageOf(error)}`)
}
