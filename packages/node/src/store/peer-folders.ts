import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { FileChange, FoundFile, StoreRecord } from '@siftcast/multicast'
import { StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { allFinished } from '../base/waiting.js'
import { FIRST_FORMAT, formatOf } from './format-file.js'
import { HistoryFolder } from './history-folder.js'
import { CORE_RECORDS, NAMES } from './layout.js'
import { deleteAllButLocks } from './level-lock.js'
import { repairStore } from './level-repair.js'
import { LevelStore } from './level-store.js'
import { migrate } from './migration.js'
import type { PeerStore, PeerStoreOptions } from './store.js'

const MAX_NAMED_RECORDS = 3

/** Takes the lock of a data directory, and brings it to the present format. */
export async function openPeerStore(root: string, inUse: () => Error, options: PeerStoreOptions): Promise<PeerStore> {
  const lockPath = join(root, NAMES.peer)
  const holdsRecords = (await formatOf(root)) === FIRST_FORMAT
  const lock = await LevelStore.open(lockPath, inUse, holdsRecords ? undefined : () => deleteAllButLocks(lockPath))
  try {
    await migrate(root, lock, () => PeerFolders.open(root, inUse), options)
    return await PeerFolders.open(root, inUse, options.onDamage, lock)
  } catch (error) {
    await Promise.allSettled([lock.close()])
    throw error
  }
}

/** The store of a peer that listens: its small records, and its files of history. */
class PeerFolders implements PeerStore {
  static async open(
    root: string,
    inUse: () => Error,
    onDamage?: PeerStoreOptions['onDamage'],
    lock?: LevelStore,
  ): Promise<PeerFolders> {
    const history = await HistoryFolder.open(join(root, NAMES.history))
    const path = join(root, NAMES.records)
    const report = (what: string): void =>
      onDamage?.(`part of ${path} is damaged or missing (${what}); the peer goes on without the records that it held`)
    if (!existsSync(path)) report('the folder')
    const records = await LevelStore.open(path, inUse, (what) => {
      report(what)
      return repairStore(path)
    })
    return new PeerFolders(records, history, report, lock)
  }

  /** Deletes the damaged records, with the next write. */
  private unwanted: StoreRecord[] = []

  private constructor(
    private readonly records: LevelStore,
    private readonly history: HistoryFolder,
    private readonly report: (what: string) => void,
    private readonly lock: LevelStore | undefined,
  ) {}

  async *pages(): AsyncIterable<StoreRecord[]> {
    const damaged: string[] = []
    yield* this.records.pages(CORE_RECORDS, (key) => damaged.push(key))
    if (damaged.length === 0) return
    this.report(damaged.slice(0, MAX_NAMED_RECORDS).join(', ') + (damaged.length > MAX_NAMED_RECORDS ? ', …' : ''))
    this.unwanted = damaged.map((key) => ({ key, value: undefined }))
  }

  files(): Promise<FoundFile[]> {
    return this.explained(this.history.list())
  }

  write(records: readonly StoreRecord[], files: readonly FileChange[]): Promise<void> {
    const all = [...this.unwanted.splice(0), ...records]
    return this.explained(this.history.write(files, all.length === 0 ? undefined : this.records.write(all)))
  }

  read(file: string, offset: number, length: number): Promise<Uint8Array> {
    return this.explained(this.history.read(file, offset, length))
  }

  close(): Promise<void> {
    return allFinished([this.history.close(), this.records.close()]).finally(() => this.lock?.close())
  }

  private async explained<Result>(operation: Promise<Result>): Promise<Result> {
    try {
      return await operation
    } catch (cause) {
      if (cause instanceof StoreError) throw cause
      throw new StoreError(`cannot use the history in ${this.history.path}: ${describeFileFault(cause)}`, { cause })
    }
  }
}
