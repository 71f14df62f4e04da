// From format 1 to 2. The old store is only read until the new one is whole and synced, and one rename of `format` then
// changes over. So after a crash or a failure, either release can use the directory, and the next attempt starts anew.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { StoreFormatError, Upgrade, type StoreRecord } from '@siftcast/multicast'
import { StoreError } from '../api/errors.js'
import { syncFolder } from './folders.js'
import { FIRST_FORMAT, formatOf, raiseFormat } from './format-file.js'
import { CORE_RECORDS, NAMES } from './layout.js'
import { damagedStore, type LevelStore } from './level-store.js'
import { bytesInSlots, slottedPages } from './slots.js'
import type { PeerStore, PeerStoreOptions } from './store.js'

const NEW_STORES = [NAMES.records, NAMES.history]
const MOST_BEFORE_THE_END = 0.99

/** Brings a directory to the present format, if need be. `old` is its open `peer/`, and is left empty. */
export async function migrate(
  root: string,
  old: LevelStore,
  openNew: () => Promise<PeerStore>,
  options: PeerStoreOptions,
): Promise<void> {
  const note = join(root, NAMES.upgrading)
  // Another peer may have done it before this one got the lock.
  if ((await formatOf(root)) === FIRST_FORMAT) {
    if (!existsSync(note) && NEW_STORES.some((name) => existsSync(join(root, name)))) throw mixedFormats(root)
    await writeFile(note, '')
    await syncFolder(root)
    await deleteNewStores(root)
    try {
      const fresh = await openNew()
      await copy(old, fresh, options).finally(() => fresh.close())
    } catch (error) {
      // A full disk gets its room back.
      await deleteNewStores(root)
      await rm(note)
      throw error instanceof StoreFormatError ? damagedStore(old.path, error) : error
    }
    await raiseFormat(root)
  }
  if (existsSync(note) && (await old.empty())) {
    await rm(note)
    await syncFolder(root)
  }
}

function mixedFormats(root: string): StoreError {
  const remedy = `put "siftcast 2" back in its ${NAMES.format} file, or move ${NEW_STORES.join('/ and ')}/ aside`
  return new StoreError(`${root} says that it has format 1, but holds a store of format 2; ${remedy}`)
}

async function deleteNewStores(root: string): Promise<void> {
  for (const name of NEW_STORES) await rm(join(root, name), { recursive: true, force: true })
  await syncFolder(root)
}

async function copy(old: LevelStore, fresh: PeerStore, options: PeerStoreOptions): Promise<void> {
  const upgrade = new Upgrade(options.cryptography, randomUUID())
  const convert = (page?: StoreRecord[]): Promise<void> => {
    const { records, files } = upgrade.convert(page)
    return fresh.write(records, files)
  }
  const totalBytes = (await bytesInSlots(old)) + (await old.diskBytes(CORE_RECORDS))
  let slotBytes = 0
  let share: number | undefined
  for await (const page of slottedPages(old, CORE_RECORDS)) {
    options.signal?.throwIfAborted()
    const doneBytes = slotBytes + (await old.diskBytes(CORE_RECORDS, page.records[0]?.key))
    // LevelDB's sizes are rough, and change as it compacts.
    share = share === undefined ? 0 : Math.max(share, Math.min(doneBytes / (totalBytes + 1), MOST_BEFORE_THE_END))
    options.onUpgrade?.(share)
    await convert(page.records)
    slotBytes += page.slotBytes
  }
  await convert()
  if (share !== undefined) options.onUpgrade?.(1)
}
