/** A store that outlives its peer's processes. Writes are atomic and finish in order. */
export class Disk {
  latencyMs = 2
  failing = false
  #clock
  #values = new Map()
  #busyUntilMs = 0
  #crashes = 0

  constructor(clock) {
    this.#clock = clock
  }

  records() {
    return [...this.#values.keys()].sort().map((key) => ({ key, value: this.#values.get(key) }))
  }

  write(records, done) {
    const crashes = this.#crashes
    this.#busyUntilMs = Math.max(this.#busyUntilMs, this.#clock.nowMs + this.latencyMs)
    this.#clock.at(this.#busyUntilMs, () => {
      if (crashes !== this.#crashes) return
      if (this.failing) return done('no space left on device')
      for (const { key, value } of records) {
        if (value === undefined) this.#values.delete(key)
        else this.#values.set(key, value)
      }
      done(undefined)
    })
  }

  loseUnfinishedWrites() {
    this.#crashes++
    this.#busyUntilMs = 0
  }
}
