import { access, constants, mkdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { describeFileFault } from '../base/file-faults.js'
import { UsageError } from '../base/input-errors.js'

const REMEDY = 'give a directory with --data-dir'

/** Where this user's durable positions and outbox are kept when there is no `--data-dir`. */
export function userDirectory(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env
  if (XDG_STATE_HOME !== undefined && isAbsolute(XDG_STATE_HOME)) return join(XDG_STATE_HOME, 'siftcast')
  if (process.platform === 'win32') return join(LOCALAPPDATA ?? home(), 'siftcast')
  if (process.platform === 'darwin') return join(home(), 'Library', 'Application Support', 'siftcast')
  return join(home(), '.local', 'state', 'siftcast')
}

/** The same, made if need be. A service's user often has a home that is not there, or is not its own. */
export async function writableUserDirectory(): Promise<string> {
  const path = userDirectory()
  try {
    await mkdir(path, { recursive: true, mode: 0o700 })
    await access(path, constants.W_OK)
    return path
  } catch (cause) {
    throw new UsageError(`cannot use this user's directory ${path}: ${describeFileFault(cause)}, or ${REMEDY}`, {
      cause,
    })
  }
}

function home(): string {
  try {
    const path = homedir()
    if (path !== '') return path
  } catch {
    // There is no HOME, and no entry in the user database.
  }
  throw new UsageError(`this user has no home directory to keep durable positions and the outbox in; ${REMEDY}`)
}
