import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { link, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { STORE_FORMAT } from '@siftcast/multicast'
import { DurableInUseError, StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { codeOf } from '../base/input-errors.js'
import { decodeKey, encodeKey, newSecret } from '../base/key-format.js'
import { DurableFolder } from './durable-folder.js'
import { makeFolder, syncFolder } from './folders.js'
import { HistoryFolder } from './history-folder.js'
import { LastPorts } from './last-ports.js'
import { damagedStore } from './level-store.js'
import { OutboxFolder } from './outbox-folder.js'
import { PeerFolders } from './peer-folders.js'
import { SlottedStore } from './slotted-store.js'
import type { DataDirectory } from './store.js'

const FORMAT_FILE = 'format'
const IDENTITY_FILE = 'identity.key'
const ADDRESSES_FILE = 'addresses'
const PEER_STORE = 'peer'
const HISTORY = 'history'
export const POSITION_STORES = 'durable'
const OUTBOXES = 'outbox'

/** Reads a file, creating it first if need be. It appears whole, and of two processes that race, one wins. */
async function readOrCreate(path: string, content: string | Uint8Array): Promise<Buffer> {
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

async function checkFormat(root: string): Promise<void> {
  const path = join(root, FORMAT_FILE)
  const used = [PEER_STORE, POSITION_STORES].some((name) => existsSync(join(root, name)))
  if (used && !existsSync(path)) throw damagedStore(root)
  const text = (await readOrCreate(path, `siftcast ${STORE_FORMAT}\n`)).toString()
  const format = Number(/^siftcast (\d+)\s*$/.exec(text)?.[1])
  if (format > STORE_FORMAT) {
    throw new StoreError(`${root} has format ${format}, and this release reads ${STORE_FORMAT}; upgrade siftcast`)
  }
  if (format !== STORE_FORMAT) throw damagedStore(root)
}

async function explained<Result>(path: string, operation: () => Promise<Result>): Promise<Result> {
  try {
    return await operation()
  } catch (cause) {
    if (cause instanceof StoreError || cause instanceof DurableInUseError) throw cause
    throw new StoreError(`cannot use the data directory ${path}: ${describeFileFault(cause)}`, { cause })
  }
}

export async function openDataDirectory(path: string): Promise<DataDirectory> {
  const root = await explained(path, async () => {
    await makeFolder(path)
    await checkFormat(path)
    // Within one process, LevelDB knows a lock by the spelling of its path.
    return realpath(path)
  })
  const durables = new DurableFolder(join(root, POSITION_STORES))

  return {
    path,
    lastPorts: new LastPorts(join(root, ADDRESSES_FILE)),

    async identity() {
      const file = join(root, IDENTITY_FILE)
      const bytes = await explained(path, () => readOrCreate(file, encodeKey('identity', newSecret())))
      return decodeKey('identity', bytes, file)
    },

    async openPeerStore() {
      const message = `the data directory ${path} is in use by another peer; stop that one, or choose another directory`
      const records = await SlottedStore.open(join(root, PEER_STORE), () => new StoreError(message))
      try {
        return new PeerFolders(records, await explained(path, () => HistoryFolder.open(join(root, HISTORY))))
      } catch (error) {
        await records.close()
        throw error
      }
    },

    outbox: (publisher, networkSecret) => new OutboxFolder(join(root, OUTBOXES), publisher, networkSecret),

    durables: {
      has: (domain, name) => durables.has(domain, name),
      open: (domain, name, remedy) => durables.open(domain, name, remedy),
      list: () => explained(path, () => durables.list()),
      remove: (domain, name) => explained(path, () => durables.remove(domain, name)),
    },
  }
}
