import { readFile, stat, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import type { StoreRecord } from '@siftcast/multicast'
import { ClassicLevel } from 'classic-level'
import { StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { codeOf } from '../base/input-errors.js'
import { makeFolder, syncFolder } from './folders.js'
import { isStoreSound } from './level-inspection.js'
import { claimInProcess, isOpenInProcess, isReopening, reopenLocked } from './level-lock.js'

const CHECKSUM_BYTES = 4
const PAGE_RECORDS = 256
const PAGE_BYTES = 4 * 1024 * 1024
/** The least that LevelDB allows. It rewrites a table whole to drop one record. */
const TABLE_BYTES = 1024 * 1024
const MAX_NOTES_BYTES = 32 * 1024
const MAX_MANIFEST_GROWTH_BYTES = 128 * 1024

/** From `first` to `last`, both included. */
export interface KeyRange {
  first: string
  last: string
}

export interface FoundRecord {
  key: string
  value: Uint8Array
}

export function damagedStore(path: string, cause?: unknown): StoreError {
  return new StoreError(`the store in ${path} is damaged; restore it from a backup, or move it aside`, { cause })
}

function storeFailure(path: string, error: unknown): StoreError {
  if (error instanceof StoreError) return error
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
  if (codeOf(cause) === 'LEVEL_CORRUPTION') return damagedStore(path, cause)
  return new StoreError(`cannot use the store in ${path}: ${describeFileFault(cause)}`, { cause })
}

/** LevelDB does not check its tables as it reads them, so each value ends in a CRC-32 of its key and itself. */
export class LevelStore {
  /** Throws what `inUse` gives if the store is open elsewhere, in this process or another. */
  static async open(path: string, inUse: () => Error): Promise<LevelStore> {
    const unclaim = claimInProcess(path)
    if (unclaim === undefined) throw inUse()
    try {
      await makeFolder(path)
      if (!(await isStoreSound(path))) throw damagedStore(path)
      if ((await isReopening(path)) || isOpenInProcess(path)) throw inUse()
      const level = new ClassicLevel<string, Buffer>(path, { valueEncoding: 'buffer', maxFileSize: TABLE_BYTES })
      await level.open()
      await syncFolder(path)
      return new LevelStore(path, level, unclaim)
    } catch (error) {
      unclaim()
      if (codeOf(error) === 'ERR_DURABLE_IN_USE') throw error
      throw error instanceof Error && codeOf(error.cause) === 'LEVEL_LOCKED' ? inUse() : storeFailure(path, error)
    }
  }

  private openedManifestBytes: number | undefined

  private constructor(
    private readonly path: string,
    private readonly level: ClassicLevel<string, Buffer>,
    private readonly unclaim: () => void,
  ) {}

  async getMany(keys: string[]): Promise<(Uint8Array | undefined)[]> {
    const found = await this.explained(this.level.getMany(keys))
    return keys.map((key, at) => found[at] && this.verified(key, found[at]))
  }

  async firstOf({ first, last }: KeyRange, limit: number): Promise<FoundRecord[]> {
    const found = await this.explained(this.level.iterator({ gte: first, lte: last, limit }).all())
    return found.map(([key, stored]) => ({ key, value: this.verified(key, stored) }))
  }

  async *pages(prefix: string): AsyncIterable<FoundRecord[]> {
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
  }

  /** The size of a range in the tables, which leaves out the journal. */
  diskBytes({ first, last }: KeyRange): Promise<number> {
    return this.explained(this.level.approximateSize(first, last))
  }

  /** Turns the journal into a table, and rewrites the tables that overlap the range without what was deleted. */
  compact({ first, last }: KeyRange): Promise<void> {
    return this.explained(this.level.compactRange(first, last))
  }

  /** LevelDB adds to two files at each compaction, and shortens neither while it is open. Nothing else may be running. */
  async trimBookkeeping(): Promise<void> {
    const notes = join(this.path, 'LOG')
    if (512 * (await stat(notes)).blocks > MAX_NOTES_BYTES) await truncate(notes)
    const manifest = (await readFile(join(this.path, 'CURRENT'), 'utf8')).trim()
    const { size } = await stat(join(this.path, manifest))
    this.openedManifestBytes ??= size
    if (size < 2 * this.openedManifestBytes + MAX_MANIFEST_GROWTH_BYTES) return
    this.openedManifestBytes = undefined
    await reopenLocked(this.level)
  }

  async close(): Promise<void> {
    await this.explained(this.level.close()).finally(this.unclaim)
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
