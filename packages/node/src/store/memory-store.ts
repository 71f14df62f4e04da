import type { StoreRecord } from '@siftcast/multicast'
import type { Store } from './store.js'

/** The store contract at its plainest, with nothing on disk. */
export class MemoryStore implements Store {
  private readonly values = new Map<string, Uint8Array>()

  get(key: string): Promise<Uint8Array | undefined> {
    return Promise.resolve(this.values.get(key))
  }

  *pages(prefix: string): Iterable<StoreRecord[]> {
    const keys = [...this.values.keys()].filter((key) => key.startsWith(prefix)).sort()
    if (keys.length > 0) yield keys.map((key) => ({ key, value: this.values.get(key) }))
  }

  write(records: readonly StoreRecord[]): Promise<void> {
    for (const { key, value } of records) {
      if (value === undefined) this.values.delete(key)
      else this.values.set(key, new Uint8Array(value))
    }
    return Promise.resolve()
  }

  close(): Promise<void> {
    return Promise.resolve()
  }
}
