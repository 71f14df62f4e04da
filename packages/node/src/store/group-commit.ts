import type { FileChange, StoreRecord } from '@siftcast/multicast'
import type { PeerStore } from './store.js'

/** A larger group would hardly be faster, and its first commit would wait for all the rest. */
const FULL_GROUP_BYTES = 1024 * 1024

interface Group {
  readonly records: StoreRecord[]
  readonly files: FileChange[]
  bytes: number
}

/**
 * Writes to a store one group at a time: whatever arrives during one sync shares the next. After a failure every later
 * commit fails too, because records written past a torn one might not be read back.
 */
export class GroupCommit {
  private gathering: Group | undefined
  private lastGroup: Promise<void> = Promise.resolve()

  constructor(private readonly store: Pick<PeerStore, 'write' | 'close'>) {}

  /** Commits settle in the order of their calls. No bytes are copied, so they must not change until then. */
  commit(records: readonly StoreRecord[], files: readonly FileChange[] = []): Promise<void> {
    const group =
      this.gathering !== undefined && this.gathering.bytes < FULL_GROUP_BYTES ? this.gathering : this.begin()
    for (const record of records) {
      group.records.push(record)
      group.bytes += record.value?.length ?? 0
    }
    for (const file of files) {
      group.files.push(file)
      group.bytes += file.bytes?.length ?? 0
    }
    return this.lastGroup
  }

  /** Closes the store once the commits so far have settled. */
  async close(): Promise<void> {
    await Promise.allSettled([this.lastGroup])
    await this.store.close()
  }

  private begin(): Group {
    const group: Group = { records: [], files: [], bytes: 0 }
    this.lastGroup = this.lastGroup
      .finally(() => {
        if (this.gathering === group) this.gathering = undefined
      })
      .then(() => this.store.write(group.records, group.files))
    return (this.gathering = group)
  }
}
