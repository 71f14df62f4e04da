/** The store contract at its plainest, with nothing on disk. */
export class MemoryStore {
  values = new Map()
  get(key) {
    return Promise.resolve(this.values.get(key))
  }
  *pages(prefix) {
    const keys = [...this.values.keys()].filter((key) => key.startsWith(prefix)).sort()
    if (keys.length > 0) yield keys.map((key) => ({ key, value: this.values.get(key) }))
  }
  write(records) {
    for (const { key, value } of records) {
      if (value === undefined) this.values.delete(key)
      else this.values.set(key, new Uint8Array(value))
    }
    return Promise.resolve()
  }
  close() {
    return Promise.resolve()
  }
}
