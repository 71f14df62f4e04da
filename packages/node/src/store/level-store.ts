import { mkdir, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import type { StoreRecord } from '@siftcast/multicast'
import { ClassicLevel } from 'classic-level'
import { StoreError } from '../api/errors.js'
import { describeFileFault, systemCode } from './file-faults.js'
import { isJournalSound } from './level-journal.js'
import { Reclaimer } from './level-reclaimer.js'
import type { Store } from './store.js'

const CHECKSUM_BYTES = 4
const PAGE_RECORDS = 256
const PAGE_BYTES = 4 * 1024 * 1024

export function damagedStore(path: string, cause?: unknown): StoreError {
  return new StoreError(`the store in ${path} is damaged; restore it from a backup, or move it aside`, { cause })
}

function storeFailure(path: string, error: unknown): StoreError {
  if (error instanceof StoreError) return error
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
  if (systemCode(cause) === 'LEVEL_CORRUPTION') return damagedStore(path, cause)
  return new StoreError(`cannot use the store in ${path}: ${describeFileFault(cause)}`, { cause })
}

/** Refuses what LevelDB would "repair" by dropping data. */
async function inspect(path: string): Promise<void> {
  const files = await readdir(path)
  const journals = files.filter((file) => file.endsWith('.log'))
  const holdsData = journals.length > 0 || files.some((file) => file.endsWith('.ldb'))
  if (holdsData && !files.includes('CURRENT')) throw damagedStore(path)
  // Only a store that is still being made has a list of files and no journal.
  const isMade = files.some((file) => file.startsWith('MANIFEST-') && file !== 'MANIFEST-000001')
  if (isMade && journals.length === 0) throw damagedStore(path)
  for (const file of journals) {
    const journal = await readFile(join(path, file)).catch((error: unknown) => {
      // A process that has the store open may have just retired this journal. The lock will tell.
      if (systemCode(error) === 'ENOENT') return Buffer.alloc(0)
      throw error
    })
    if (!isJournalSound(journal)) throw damagedStore(path)
  }
}

/** LevelDB does not check its tables as it reads them, so each value ends in a CRC-32 of its key and itself. */
export class LevelStore implements Store {
  /** Throws what `inUse` gives if the store is open elsewhere, in this process or another. */
  static async open(path: string, inUse: () => Error): Promise<LevelStore> {
    try {
      await mkdir(path, { recursive: true })
      await inspect(path)
      const level = new ClassicLevel<string, Buffer>(path, { valueEncoding: 'buffer' })
      await level.open()
      return new LevelStore(path, level)
    } catch (error) {
      throw error instanceof Error && systemCode(error.cause) === 'LEVEL_LOCKED' ? inUse() : storeFailure(path, error)
    }
  }

  private readonly reclaimer: Reclaimer

  private constructor(
    private readonly path: string,
    private readonly level: ClassicLevel<string, Buffer>,
  ) {
    this.reclaimer = new Reclaimer(level)
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const stored = await this.explained(this.level.get(key))
    return stored === undefined ? undefined : this.verified(key, stored)
  }

  async *pages(prefix: string): AsyncIterable<StoreRecord[]> {
    const iterator = this.level.iterator({ gte: prefix, lt: `${prefix}\uffff`, highWaterMarkBytes: PAGE_BYTES })
    try {
      for (;;) {
        const page = await this.explained(iterator.nextv(PAGE_RECORDS))
        if (page.length === 0) return
        yield page.map(([key, stored]) => ({ key, value: this.verified(key, stored) }))
      }
    } finally {
      await iterator.close()
    }
  }

  async write(records: readonly StoreRecord[]): Promise<void> {
    const operations = records.map(({ key, value }) => {
      if (value === undefined) return { type: 'del' as const, key }
      const stored = Buffer.allocUnsafe(value.length + CHECKSUM_BYTES)
      stored.set(value)
      stored.writeUInt32LE(crc32(stored.subarray(0, value.length), crc32(key)), value.length)
      return { type: 'put' as const, key, value: stored }
    })
    await this.explained(this.level.batch(operations, { sync: true }))
    await this.reclaimer.note(records)
  }

  async close(): Promise<void> {
    await this.reclaimer.stop()
    await this.explained(this.level.close())
  }

  private verified(key: string, stored: Buffer): Uint8Array {
    const length = stored.length - CHECKSUM_BYTES
    if (length < 0 || crc32(stored.subarray(0, length), crc32(key)) !== stored.readUInt32LE(length)) {
      throw damagedStore(this.path)
    }
    return new Uint8Array(stored.buffer, stored.byteOffset, length)
  }

  private async explained<Result>(operation: Promise<Result>): Promise<Result> {
    try {
      return await operation
    } catch (error) {
      throw storeFailure(this.path, error)
    }
  }
}
