import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'

/** Where this user's durable positions are kept when there is no `--data-dir`. */
export function userStateDirectory(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env
  if (XDG_STATE_HOME !== undefined && isAbsolute(XDG_STATE_HOME)) return join(XDG_STATE_HOME, 'siftcast')
  if (process.platform === 'win32') return join(LOCALAPPDATA ?? homedir(), 'siftcast')
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'siftcast')
  return join(homedir(), '.local', 'state', 'siftcast')
}
