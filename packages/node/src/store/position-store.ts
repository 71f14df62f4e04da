import { existsSync } from 'node:fs'
import { readdir, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { StoreRecord } from '@siftcast/multicast'
import { syncFolder, unlessGone } from './folders.js'
import { damagedStore, LevelStore } from './level-store.js'
import { keysOfSlots, slottedPages } from './slots.js'
import type { Store } from './store.js'

/** Says that a position was saved here. A store that has lost its only record would look like a new one. */
export const SAVED_FILE = 'saved'

/** The store of one durable name, which the first release can read and write too. */
export class PositionStore implements Store {
  /** Throws what `inUse` gives if the store is open elsewhere, in this process or another. */
  static async open(path: string, inUse: () => Error): Promise<PositionStore> {
    // The first release leaves no such note, and opening deletes a journal that has nothing left to read.
    if (await hasBeenWritten(path).catch(() => false)) await noteSaved(path)
    return new PositionStore(await LevelStore.open(path, inUse))
  }

  private hasWritten = false

  private constructor(private readonly level: LevelStore) {}

  async get(key: string): Promise<Uint8Array | undefined> {
    const { level } = this
    for await (const { records } of slottedPages(level, key)) if (records[0]?.key === key) return records[0].value
    if (existsSync(join(level.path, SAVED_FILE))) throw damagedStore(level.path)
    return undefined
  }

  async write(records: readonly StoreRecord[]): Promise<void> {
    if (this.hasWritten) return this.level.write(records)
    // The first release would prefer what it left in a slot.
    const outdated = await keysOfSlots(this.level)
    await this.level.write([...outdated.map((key) => ({ key, value: undefined })), ...records])
    this.hasWritten = true
    await noteSaved(this.level.path)
  }

  close(): Promise<void> {
    return this.level.close()
  }
}

async function hasBeenWritten(path: string): Promise<boolean> {
  for (const name of await readdir(path)) {
    if (/\.(log|ldb)$/.test(name) && (await unlessGone(stat(join(path, name))))?.size) return true
  }
  return false
}

/** A subscription goes on without it. */
async function noteSaved(path: string): Promise<void> {
  await writeFile(join(path, SAVED_FILE), '', { flag: 'wx' })
    .then(() => syncFolder(path))
    .catch(() => undefined)
}
