import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { link, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises'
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

/** Reads a file, creating it first if need be. It appears whole, and of two processes that race, one wins. */
export async function readOrCreate(path: string, content: string | Uint8Array): Promise<Buffer> {
  if (!existsSync(path)) {
    const draft = `${path}.${randomUUID()}`
    try {
      await writeFile(draft, content, { mode: 0o600, flush: true })
      await link(draft, path).catch(async (error: unknown) => {
        // Some file systems have no hard links.
        if (codeOf(error) !== 'EEXIST') await writeFile(path, content, { flag: 'wx', mode: 0o600, flush: true })
      })
    } finally {
      await rm(draft, { force: true })
    }
    await syncFolder(dirname(path))
  }
  return readFile(path)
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
