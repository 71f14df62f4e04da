import { ClassicLevel } from 'classic-level'
import { codeOf } from '../base/input-errors.js'

/** A process loses its lock on a file when it closes any descriptor of it, as LevelDB does if it is asked twice. */
const heldHere = new Set<string>()

/**
 * Takes a lock that the system frees however the process ends, and gives what unlocks it; or undefined if it is taken.
 * Node.js has no call for that, so the lock is that of an empty LevelDB.
 */
export async function tryLock(path: string): Promise<(() => Promise<void>) | undefined> {
  if (heldHere.has(path)) return undefined
  heldHere.add(path)
  const level = new ClassicLevel(path)
  try {
    await level.open()
    return () => level.close().finally(() => heldHere.delete(path))
  } catch (error) {
    heldHere.delete(path)
    const cause = (error instanceof Error ? error.cause : undefined) ?? error
    if (codeOf(cause) === 'LEVEL_LOCKED') return undefined
    throw cause
  }
}
