import { messageOf } from '@siftcast/schema'
import { codeOf } from './input-errors.js'

const FAULTS = new Map([
  ['ENOENT', 'there is no such file or folder; check the path'],
  ['ENOTDIR', 'part of the path is a file; check the path'],
  ['EEXIST', 'a file is in the way; check the path'],
  ['EISDIR', 'it is a folder; name a file'],
  ['EACCES', 'permission denied; check who owns it'],
  ['EPERM', 'permission denied; check who owns it'],
  ['EROFS', 'the disk is read-only; choose another place'],
  ['ENOSPC', 'the disk is full; free some space and start again'],
  ['EDQUOT', 'the disk quota is used up; free some space and start again'],
])

/** The cause of a failed file operation, with its remedy. */
export function describeFileFault(error: unknown): string {
  const message = messageOf(error)
  // LevelDB passes on the system's words without its code.
  const code = message.includes('No space left on device') ? 'ENOSPC' : codeOf(error)
  return FAULTS.get(code ?? '') ?? message
}
