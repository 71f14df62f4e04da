import { crc32 } from 'node:zlib'
import type { StoreRecord } from '@siftcast/multicast'
import { messageOf } from '@siftcast/schema'
import { ClassicLevel } from 'classic-level'
import { StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { codeOf } from '../base/input-errors.js'
import { makeFolder, syncFolder } from './folders.js'
import { damagedFilesIn } from './level-inspection.js'
import { claimInProcess, deleteAllButLocks, isOpenInProcess, isReopening, reopenLocked } from './level-lock.js'

const CHECKSUM_BYTES = 4
const PAGE_RECORDS = 256
const PAGE_BYTES = 4 * 1024 * 1024
/** A damaged block is lost whole, and an open table is mapped into memory. Both are as few bytes as LevelDB allows. */
export const LEVEL_OPTIONS = { valueEncoding: 'buffer', blockSize: 1024, maxOpenFiles: 74 }
/** LevelDB would keep old values until tens of megabytes had followed. They go once this much has been written… */
const MIN_GARBAGE_BYTES = 512 * 1024
/** …and this share of the store's size, since it is rewritten whole. */
const GARBAGE_SHARE = 1 / 4
const RECORD_OVERHEAD_BYTES = 32
/** Each compaction adds to two of LevelDB's files, which it shortens only as it opens. */
const COMPACTIONS_PER_OPENING = 32
export const LAST_KEY = '\uffff'

export interface FoundRecord {
  key: string
  value: Uint8Array
}

export function damagedStore(path: string, cause?: unknown): StoreError {
  return new StoreError(`the store in ${path} is damaged; restore it from a backup, or move it aside`, { cause })
}

const causeOf = (error: unknown): unknown =>
  error instanceof Error && error.cause instanceof Error ? error.cause : error

function storeFailure(path: string, error: unknown): StoreError {
  if (error instanceof StoreError) return error
  const cause = causeOf(error)
  if (codeOf(cause) === 'LEVEL_CORRUPTION') return damagedStore(path, cause)
  return new StoreError(`cannot use the store in ${path}: ${describeFileFault(cause)}`, { cause })
}

/** Is told what is damaged, and either throws or makes the store fit to open. */
export type DamageHandler = (what: string) => Promise<void>

async function openMended(level: ClassicLevel<string, Buffer>, onDamage: DamageHandler): Promise<void> {
  try {
    await level.open()
  } catch (error) {
    const cause = causeOf(error)
    if (codeOf(cause) !== 'LEVEL_CORRUPTION' && !messageOf(cause).includes('No such file')) throw error
    await onDamage(messageOf(cause))
    await level.open()
  }
}

/** LevelDB does not check its tables as it reads them, so each value ends in a CRC-32 of its key and itself. */
export class LevelStore {
  /** Throws what `inUse` gives if the store is open elsewhere, in this process or another. */
  static async open(
    path: string,
    inUse: () => Error,
    onDamage: DamageHandler = (what) => Promise.reject(damagedStore(path, new Error(what))),
  ): Promise<LevelStore> {
    const unclaim = claimInProcess(path)
    if (unclaim === undefined) throw inUse()
    let level: ClassicLevel<string, Buffer> | undefined
    try {
      await makeFolder(path)
      const damaged = await damagedFilesIn(path)
      if (damaged.length > 0) await onDamage(damaged.join(', '))
      if ((await isReopening(path)) || isOpenInProcess(path)) throw inUse()
      level = new ClassicLevel<string, Buffer>(path, LEVEL_OPTIONS)
      await openMended(level, onDamage)
      await syncFolder(path)
      return new LevelStore(path, level, unclaim)
    } catch (error) {
      await Promise.allSettled([level?.close()])
      unclaim()
      if (codeOf(error) === 'ERR_DURABLE_IN_USE') throw error
      throw codeOf(causeOf(error)) === 'LEVEL_LOCKED' ? inUse() : storeFailure(path, error)
    }
  }

  private garbageBytes = 0
  private maxGarbageBytes = MIN_GARBAGE_BYTES
  private hasDeleted = false
  private compactions = 0

  private constructor(
    readonly path: string,
    private readonly level: ClassicLevel<string, Buffer>,
    private readonly unclaim: () => void,
  ) {}

  async getMany(keys: string[]): Promise<(Uint8Array | undefined)[]> {
    const found = await this.explained(this.level.getMany(keys, { fillCache: false }))
    return keys.map((key, at) => found[at] && (verified(key, found[at]) ?? this.refuse()))
  }

  /** The records whose keys start with `prefix`, in key order. Without `onDamaged`, one that fails its checksum throws. */
  async *pages(prefix: string, onDamaged: (key: string) => void = () => this.refuse()): AsyncIterable<FoundRecord[]> {
    const iterator = this.level.iterator({ gte: prefix, lt: prefix + LAST_KEY, highWaterMarkBytes: PAGE_BYTES })
    try {
      for (;;) {
        const page = await this.explained(iterator.nextv(PAGE_RECORDS))
        if (page.length === 0) return
        yield page.flatMap(([key, stored]) => {
          const value = verified(key, stored)
          if (value === undefined) onDamaged(key)
          return value === undefined ? [] : { key, value }
        })
      }
    } finally {
      await iterator.close()
    }
  }

  /** Applies all the records or none, and resolves once they would survive a power cut. Nothing else may be running. */
  async write(records: readonly StoreRecord[]): Promise<void> {
    if (this.garbageBytes >= this.maxGarbageBytes) await this.explained(this.compact())
    const operations = records.map(({ key, value }) => {
      this.garbageBytes += RECORD_OVERHEAD_BYTES + key.length + (value?.length ?? 0)
      this.hasDeleted ||= value === undefined
      return value === undefined
        ? { type: 'del' as const, key }
        : { type: 'put' as const, key, value: sealed(key, value) }
    })
    await this.explained(this.level.batch(operations, { sync: true }))
  }

  /** The size of the keys from `first` up to `end` in the tables, which leaves out the journal. */
  diskBytes(first: string, end = first + LAST_KEY): Promise<number> {
    return this.explained(this.level.approximateSize(first, end))
  }

  /** Deletes all its files, and keeps the lock. False if another process was in the way. */
  async empty(): Promise<boolean> {
    const isEmpty = await this.explained(reopenLocked(this.level, deleteAllButLocks))
    await this.explained(syncFolder(this.path))
    return isEmpty
  }

  async close(): Promise<void> {
    // A peer that never runs for long would keep a note of each deletion.
    if (this.hasDeleted) await this.level.compactRange('', LAST_KEY).catch(() => undefined)
    await this.explained(this.level.close()).finally(this.unclaim)
  }

  private async compact(): Promise<void> {
    await this.level.compactRange('', LAST_KEY)
    if (++this.compactions % COMPACTIONS_PER_OPENING === 0) await reopenLocked(this.level)
    // The journal is a new file.
    await syncFolder(this.path)
    this.garbageBytes = 0
    this.hasDeleted = false
    this.maxGarbageBytes = MIN_GARBAGE_BYTES + GARBAGE_SHARE * (await this.diskBytes(''))
  }

  private refuse(): never {
    throw damagedStore(this.path)
  }

  private async explained<Result>(operation: Promise<Result>): Promise<Result> {
    try {
      return await operation
    } catch (error) {
      throw storeFailure(this.path, error)
    }
  }
}

function sealed(key: string, value: Uint8Array): Buffer {
  const stored = Buffer.allocUnsafe(value.length + CHECKSUM_BYTES)
  stored.set(value)
  stored.writeUInt32LE(crc32(stored.subarray(0, value.length), crc32(key)), value.length)
  return stored
}

function verified(key: string, stored: Buffer): Uint8Array | undefined {
  const length = stored.length - CHECKSUM_BYTES
  if (length < 0 || crc32(stored.subarray(0, length), crc32(key)) !== stored.readUInt32LE(length)) return undefined
  return new Uint8Array(stored.buffer, stored.byteOffset, length)
}
