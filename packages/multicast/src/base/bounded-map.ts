/** A cache that forgets its least recently used half when it is full, which needs no bookkeeping per read. */
export class BoundedMap<K, V> {
  private young = new Map<K, V>()
  private old = new Map<K, V>()

  constructor(private readonly capacity: number) {}

  get(key: K): V | undefined {
    const young = this.young.get(key)
    if (young !== undefined) return young
    const old = this.old.get(key)
    if (old !== undefined) this.set(key, old)
    return old
  }

  set(key: K, value: V): void {
    this.young.set(key, value)
    if (this.young.size * 2 < this.capacity) return
    this.old = this.young
    this.young = new Map()
  }
}
