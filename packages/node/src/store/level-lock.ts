import { existsSync, fstatSync, readdirSync, statSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { ClassicLevel } from 'classic-level'
import { codeOf } from '../base/input-errors.js'

const OPEN_FILES = '/dev/fd'
const STAND_IN = 'reopening'

const claimed = new Set<string>()

/**
 * Comes before a LevelDB is opened, and gives what ends the claim; or undefined if this process has it open. LevelDB
 * would refuse too, but it closes the lock file as it does, and with that the process loses the lock that it had.
 */
export function claimInProcess(path: string): (() => void) | undefined {
  if (claimed.has(path)) return undefined
  claimed.add(path)
  let isOver = false
  return () => {
    if (!isOver) claimed.delete(path)
    isOver = true
  }
}

/** Another thread, or another copy of this module, has claims of its own. Its lock file shows among the open files. */
export function isOpenInProcess(path: string): boolean {
  const identityOf = (stat: () => { dev: bigint; ino: bigint }): string | undefined => {
    try {
      const { dev, ino } = stat()
      return `${dev}/${ino}`
    } catch {
      return undefined
    }
  }
  const lock = identityOf(() => statSync(join(path, 'LOCK'), { bigint: true }))
  if (lock === undefined || !existsSync(OPEN_FILES)) return false
  return readdirSync(OPEN_FILES).some((fd) => identityOf(() => fstatSync(Number(fd), { bigint: true })) === lock)
}

/**
 * Takes a lock that the system frees however the process ends, and gives what unlocks it; or undefined if it is taken.
 * Node.js has no call for that, so the lock is that of an empty LevelDB.
 */
export async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  const unclaim = claimInProcess(path)
  if (unclaim === undefined) return undefined
  const level = new ClassicLevel(path)
  try {
    await level.open()
    return () => level.close().finally(unclaim)
  } catch (error) {
    unclaim()
    const cause = (error instanceof Error ? error.cause : undefined) ?? error
    if (codeOf(cause) === 'LEVEL_LOCKED') return undefined
    throw cause
  }
}

/**
 * A LevelDB lets go of its lock while it is closed and opened again, so a second lock stands in for that moment. The
 * first release heeds it too. False if it was taken, and nothing was done.
 */
export async function reopenLocked(
  level: ClassicLevel<string, Buffer>,
  whileClosed?: (path: string) => Promise<void>,
): Promise<boolean> {
  const path = join(level.location, STAND_IN)
  const unlock = await tryLock(path)
  if (unlock === undefined) return false
  try {
    await level.close()
    await whileClosed?.(level.location)
    await level.open()
    return true
  } finally {
    await unlock()
    await rm(path, { recursive: true, force: true })
  }
}

/** Empties a LevelDB's folder. With a new lock file, two processes could each hold one. */
export async function deleteAllButLocks(path: string): Promise<void> {
  for (const name of await readdir(path)) {
    if (name !== 'LOCK' && name !== STAND_IN) await rm(join(path, name), { recursive: true, force: true })
  }
}

/** Whether another process is in `reopenLocked`. What a crash left of that is cleared away. */
export async function isReopening(store: string): Promise<boolean> {
  const path = join(store, STAND_IN)
  if (!existsSync(path)) return false
  // If it is too damaged to lock, nobody holds it.
  const unlock = await tryLock(path).catch(() => () => Promise.resolve())
  if (unlock === undefined) return true
  await unlock()
  await rm(path, { recursive: true, force: true })
  return false
}

/** Deletes a LevelDB's files under its lock, without reading them, so they may be damaged. False if the lock is taken. */
export async function destroyUnlessLocked(path: string): Promise<boolean> {
  const unclaim = claimInProcess(path)
  if (unclaim === undefined) return false
  try {
    if (await isReopening(path)) return false
    await ClassicLevel.destroy(path)
    return true
  } catch (error) {
    if (codeOf(error) === 'LEVEL_LOCKED') return false
    throw error
  } finally {
    unclaim()
  }
}
