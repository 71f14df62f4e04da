import type { FileChange, FoundFile, StoreRecord } from '@siftcast/multicast'
import { StoreError } from '../api/errors.js'
import { describeFileFault } from '../base/file-faults.js'
import { allFinished } from '../base/waiting.js'
import type { HistoryFolder } from './history-folder.js'
import type { PeerStore, Store } from './store.js'

const CORE_RECORDS = 'core/'

/** The store of a peer that listens: its small records, and its files of history. */
export class PeerFolders implements PeerStore {
  constructor(
    private readonly records: Store,
    private readonly history: HistoryFolder,
  ) {}

  pages(): AsyncIterable<StoreRecord[]> | Iterable<StoreRecord[]> {
    return this.records.pages(CORE_RECORDS)
  }

  files(): Promise<FoundFile[]> {
    return this.explained(this.history.list())
  }

  write(records: readonly StoreRecord[], files: readonly FileChange[]): Promise<void> {
    return this.explained(this.history.write(files, records.length === 0 ? undefined : this.records.write(records)))
  }

  read(file: string, offset: number, length: number): Promise<Uint8Array> {
    return this.explained(this.history.read(file, offset, length))
  }

  close(): Promise<void> {
    return allFinished([this.history.close(), this.records.close()])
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
