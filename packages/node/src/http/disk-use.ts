import { lstat, readdir, realpath, statfs } from 'node:fs/promises'
import { join } from 'node:path'
import { codeOf } from '../base/input-errors.js'

/** The unit of `Stats.blocks`. */
const BLOCK_BYTES = 512

export interface DiskUse {
  usedBytes: number
  freeBytes: number
}

async function bytesUnder(path: string): Promise<number> {
  try {
    const stats = await lstat(path)
    // Some file systems count no blocks.
    let bytes = stats.blocks * BLOCK_BYTES || stats.size
    if (stats.isDirectory()) for (const name of await readdir(path)) bytes += await bytesUnder(join(path, name))
    return bytes
  } catch (error) {
    // Retention deletes files all the time, and a mount point has a `lost+found` that only root may read.
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EACCES') return 0
    throw error
  }
}

/** Measures a data directory. Calls that overlap share one walk, and a disk that has failed gives undefined. */
export function diskMeter(dataDir: string): () => Promise<DiskUse | undefined> {
  let measuring: Promise<DiskUse | undefined> | undefined
  async function measure(): Promise<DiskUse> {
    const { bavail, bsize } = await statfs(dataDir)
    return { usedBytes: await bytesUnder(await realpath(dataDir)), freeBytes: bavail * bsize }
  }
  return () =>
    (measuring ??= measure()
      .catch(() => undefined)
      .finally(() => (measuring = undefined)))
}
