import { open, readdir, stat, unlink, type FileHandle } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileChange, FoundFile } from '@siftcast/multicast'
import { codeOf } from '../base/input-errors.js'
import { allFinished, Limiter } from '../base/waiting.js'
import { makeFolder, syncFolder, unlessGone } from './folders.js'

const FILE_NAME = /^[0-9a-f]{16}$/
/** Files stay open between appends, the most recently written of them. */
const MAX_IDLE_FILES = 64
const MAX_WRITES = 16
/** Node.js has four threads for files, and a long fetch must leave some to the syncs. */
const MAX_READS = 2
/** What a bad sector takes with it. */
const PAGE_BYTES = 4096
/** No later attempt will read these bytes. File systems with checksums of their own give the last two. */
const LOST_FOR_GOOD = new Set(['ENOENT', 'EISDIR', 'EIO', 'EBADMSG', 'EUCLEAN'])

/** The files that the core keeps its history in. What they hold is its business. */
export class HistoryFolder {
  static async open(path: string): Promise<HistoryFolder> {
    await makeFolder(path)
    // A killed process may have left names that are not on the disk yet.
    await syncFolder(path)
    return new HistoryFolder(path)
  }

  private readonly idle = new Map<string, FileHandle>()
  private readonly writes = new Limiter(MAX_WRITES)
  private readonly reads = new Limiter(MAX_READS)

  private constructor(readonly path: string) {}

  async list(): Promise<FoundFile[]> {
    const names = (await readdir(this.path)).filter((name) => FILE_NAME.test(name)).sort()
    return Promise.all(names.map(async (name) => ({ name, size: (await stat(this.pathOf(name))).size })))
  }

  /** Resolves once all the changes are synced. Files are deleted last, and only if `alongside` has succeeded too. */
  async write(changes: readonly FileChange[], alongside?: Promise<void>): Promise<void> {
    const appended = new Map<string, Uint8Array[]>()
    const deleted = new Set<string>()
    for (const { name, bytes } of changes) {
      if (bytes === undefined) {
        appended.delete(name)
        deleted.add(name)
      } else if (appended.get(name)?.push(bytes) === undefined) appended.set(name, [bytes])
    }
    const startsAnew = new Set([...appended.keys()].filter((name) => deleted.delete(name)))
    const mayBeNew = [...appended.keys()].some((name) => startsAnew.has(name) || !this.idle.has(name))
    const append = async (name: string, chunks: Uint8Array[]): Promise<void> => {
      if (startsAnew.has(name)) await this.delete(name)
      await this.append(name, chunks)
    }
    const appends = Array.from(appended, ([name, chunks]) => this.writes.run(() => append(name, chunks)))
    await allFinished([alongside, ...appends])
    await allFinished(Array.from(deleted, (name) => this.writes.run(() => this.delete(name))))
    if (mayBeNew || deleted.size > 0) await syncFolder(this.path)
  }

  /**
   * Gives fewer bytes if the rest is not there, and zeros for a page that cannot be read for good. Throws if a later
   * attempt may do better.
   */
  read(name: string, offset: number, length: number): Promise<Uint8Array> {
    return this.reads.run(async () => {
      const file = await open(this.pathOf(name)).catch(unlessLost)
      return file === undefined ? new Uint8Array() : readAround(file, offset, length).finally(() => file.close())
    })
  }

  /** No write may be running. */
  async close(): Promise<void> {
    await allFinished([...this.idle.keys()].map((name) => this.takeIdle(name)?.close()))
  }

  private async append(name: string, chunks: Uint8Array[]): Promise<void> {
    const file = this.takeIdle(name) ?? (await open(this.pathOf(name), 'a', 0o600))
    try {
      const { bytesWritten } = await file.writev(chunks)
      // A full disk takes what fits, and fails only the next attempt.
      if (bytesWritten < chunks.reduce((sum, { length }) => sum + length, 0))
        await file.appendFile(Buffer.concat(chunks).subarray(bytesWritten))
      await file.datasync()
    } finally {
      this.idle.set(name, file)
    }
    const [oldest = name] = this.idle.keys()
    if (this.idle.size > MAX_IDLE_FILES) await this.takeIdle(oldest)?.close()
  }

  private async delete(name: string): Promise<void> {
    await this.takeIdle(name)?.close()
    await unlessGone(unlink(this.pathOf(name)))
  }

  private takeIdle(name: string): FileHandle | undefined {
    const file = this.idle.get(name)
    this.idle.delete(name)
    return file
  }

  private pathOf(name: string): string {
    return join(this.path, name)
  }
}

async function readAround(file: FileHandle, offset: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(Buffer.allocUnsafeSlow(length).buffer)
  let filled = 0
  let goesByPages = false
  for (let at = 0; at < length;) {
    const pageEnd = at + PAGE_BYTES - ((offset + at) % PAGE_BYTES)
    const wanted = Math.min(length, goesByPages ? pageEnd : length) - at
    const { bytesRead } = (await file.read(bytes, at, wanted, offset + at).catch(unlessLost)) ?? {}
    if (bytesRead === 0) break
    if (bytesRead !== undefined) {
      bytes.fill(0, filled, at)
      filled = at += bytesRead
    } else if (goesByPages) at = pageEnd
    else goesByPages = true
  }
  return bytes.subarray(0, filled)
}

function unlessLost(error: unknown): undefined {
  if (!LOST_FOR_GOOD.has(codeOf(error) ?? '')) throw error
}
