import { equals } from 'uint8arrays/equals'
import { GroupCommit } from '../store/group-commit.js'
import type { Store } from '../store/store.js'

const KEY = 'position'

/** Where a durable subscription stands. Its name is taken for as long as this is open. */
export class SavedPosition {
  static async open(store: Store): Promise<SavedPosition> {
    try {
      return new SavedPosition(new GroupCommit(store), await store.get(KEY))
    } catch (error) {
      await store.close()
      throw error
    }
  }

  private saved: Promise<void> = Promise.resolve()

  private constructor(
    private readonly commits: GroupCommit,
    public position: Uint8Array | undefined,
  ) {}

  /** Resolves once this position is on disk. Undefined leaves the last one standing. */
  save(position: Uint8Array | undefined): Promise<void> {
    if (position === undefined || (this.position !== undefined && equals(position, this.position))) return this.saved
    this.position = position
    this.saved = this.commits.commit([{ key: KEY, value: position }])
    return this.saved
  }

  close(): Promise<void> {
    return this.commits.close()
  }
}
