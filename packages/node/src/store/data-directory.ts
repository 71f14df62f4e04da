import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { DurableInUseError, StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { decodeKey, encodeKey, newSecret } from '../base/key-format.js'
import { DurableFolder } from './durable-folder.js'
import { makeFolder, readOrCreate } from './folders.js'
import { formatOf } from './format-file.js'
import { LastPorts } from './last-ports.js'
import { NAMES } from './layout.js'
import { OutboxFolder } from './outbox-folder.js'
import { openPeerStore } from './peer-folders.js'
import type { DataDirectory } from './store.js'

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
    await formatOf(path)
    // Within one process, LevelDB knows a lock by the spelling of its path.
    return realpath(path)
  })
  const durables = new DurableFolder(join(root, NAMES.durable))

  return {
    path,
    lastPorts: new LastPorts(join(root, NAMES.addresses)),

    async identity() {
      const file = join(root, NAMES.identity)
      const bytes = await explained(path, () => readOrCreate(file, encodeKey('identity', newSecret())))
      return decodeKey('identity', bytes, file)
    },

    openPeerStore(options) {
      const message = `the data directory ${path} is in use by another peer; stop that one, or choose another directory`
      return explained(path, () => openPeerStore(root, () => new StoreError(message), options)).catch(
        (error: unknown) => {
          options.signal?.throwIfAborted()
          throw error
        },
      )
    },

    outbox: (publisher, networkSecret) => new OutboxFolder(join(root, NAMES.outbox), publisher, networkSecret),

    durables: {
      has: (domain, name) => durables.has(domain, name),
      open: (domain, name, remedy) => durables.open(domain, name, remedy),
      list: () => explained(path, () => durables.list()),
      remove: (domain, name) => explained(path, () => durables.remove(domain, name)),
    },
  }
}
