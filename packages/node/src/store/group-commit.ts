import type { StoreRecord } from '@siftcast/multicast'
import type { Store } from './store.js'

/** A larger group would hardly be faster, and the store needs free space of three times its size. */
const FULL_GROUP_BYTES = 256 * 1024

/**
 * Writes to a store one group at a time: whatever arrives during one sync shares the next. After a failure every later
 * commit fails too, because records written past a torn one might not be read back.
 */
export class GroupCommit {
  private gathering: StoreRecord[] | undefined
  private gatheredBytes = 0
  private lastGroup: Promise<void> = Promise.resolve()

  constructor(private readonly store: Store) {}

  /** Commits settle in the order of their calls. */
  commit(records: readonly StoreRecord[]): Promise<void> {
    if (this.gathering === undefined || this.gatheredBytes >= FULL_GROUP_BYTES) {
      const group: StoreRecord[] = []
      this.gathering = group
      this.gatheredBytes = 0
      this.lastGroup = this.lastGroup
        .finally(() => {
          if (this.gathering === group) this.gathering = undefined
        })
        .then(() => this.store.write(group))
    }
    for (const record of records) {
      this.gathering.push(record)
      this.gatheredBytes += record.value?.length ?? 0
    }
    return this.lastGroup
  }

  /** Closes the store once the commits so far have settled. */
  async close(): Promise<void> {
    await Promise.allSettled([this.lastGroup])
    await this.store.close()
  }
}
