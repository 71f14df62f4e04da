/** Lets something happen at most once in `intervalMs` for each key. */
export class Throttle<Key extends object> {
  private readonly lastMs = new WeakMap<Key, number>()

  constructor(private readonly intervalMs: number) {}

  allows(key: Key, nowMs: number): boolean {
    if (nowMs - (this.lastMs.get(key) ?? -Infinity) < this.intervalMs) return false
    this.lastMs.set(key, nowMs)
    return true
  }
}
