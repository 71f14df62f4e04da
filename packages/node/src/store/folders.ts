import { mkdir, open } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { codeOf } from '../base/input-errors.js'

/** Windows cannot open a folder, some file systems cannot sync one, and the one above ours may be closed to us. */
const CANNOT_SYNC = new Set(['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EACCES'])

/** Makes the names that were added to a folder, or taken from it, survive a power cut. */
export async function syncFolder(path: string): Promise<void> {
  try {
    const folder = await open(path)
    await folder.sync().finally(() => folder.close())
  } catch (error) {
    if (!CANNOT_SYNC.has(codeOf(error) ?? '')) throw error
  }
}

/** Makes a folder and those above it, if need be, so that they survive a power cut. */
export async function makeFolder(path: string): Promise<void> {
  const whole = resolve(path)
  const first = await mkdir(whole, { recursive: true, mode: 0o700 })
  if (first === undefined) return
  for (let made = whole; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made))
}

/** Other processes may be at work in a folder. */
export async function unlessGone<Result>(operation: Promise<Result>): Promise<Result | undefined> {
  try {
    return await operation
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
}
