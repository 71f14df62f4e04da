import { DAMAGES } from './damage.js'
import { StoredFile } from './stored-file.js'

const FULL = 'no space left on device'

/** Records and files that outlive a peer's processes. Writes finish in order, and reads in any. */
export class Disk {
  latencyMs = 2
  readLatencyMs = 0.5
  /** It is full: a write that adds anything fails, some way into its files. */
  failing = false
  /** Reads fail for now. */
  unreadable = false
  wasDamaged = false
  /** By name. */
  files = new Map()
  values = new Map()
  #clock
  #random
  #unfinished = []
  /** Files whose deletion is not synced. */
  #unlinked = new Map()
  #busyUntilMs = 0
  #exits = 0
  /** After a failed write, a store takes no more until it is opened again. */
  #error

  constructor(clock, random) {
    this.#clock = clock
    this.#random = random
  }

  get hasFailed() {
    return this.#error !== undefined
  }

  records() {
    return [...this.values.keys()].sort().map((key) => ({ key, value: this.values.get(key) }))
  }

  listing() {
    return Array.from(this.files, ([name, { size }]) => ({ name, size }))
  }

  /** Whether a power cut would leave this text in some file. */
  hasSynced(text) {
    return [...this.files.values()].some((file) => file.hasSynced(text))
  }

  /** Does one of `DAMAGES` to the file that has `text` in it, or else to any. */
  damage(kind, text = '') {
    const names = [...this.files].flatMap(([name, file]) => (file.size > 0 && file.hasSynced(text) ? name : []))
    if (names.length === 0) return
    this.wasDamaged = true
    DAMAGES[kind](this, this.#random.pick(names), this.#random)
  }

  write(write, done) {
    this.#unfinished.push(write)
    this.#busyUntilMs = Math.max(this.#busyUntilMs, this.#clock.nowMs + this.latencyMs)
    this.#at(this.#busyUntilMs, () => done(this.writeNow(this.#unfinished.shift())))
  }

  /** Returns the error, if there is one. */
  writeNow(write) {
    if (this.#error !== undefined) return this.#error
    if (this.failing && adds(write)) {
      this.#applyInPart(write)
      return (this.#error = FULL)
    }
    this.#applyRecords(write.records)
    for (const { name, bytes } of write.files) {
      this.#change(name, bytes)
      this.files.get(name)?.sync()
      this.#unlinked.delete(name)
    }
    return undefined
  }

  read(read, done) {
    this.#at(this.#clock.nowMs + this.#random.between(0, 2 * this.readLatencyMs), () =>
      done(this.unreadable ? { bytes: new Uint8Array(), error: 'too many open files' } : this.readNow(read)),
    )
  }

  readNow({ file, offset, length }) {
    return { bytes: this.files.get(file)?.bytes.slice(offset, offset + length) ?? new Uint8Array() }
  }

  /** The process is gone. What it wrote and did not sync is still there, until the power fails. */
  onExit() {
    // Writes that wait together share a sync.
    const begun = this.#unfinished.splice(0).slice(0, this.#random.pick([1, 2, Infinity]))
    const [records, files] = [begun.flatMap((write) => write.records), begun.flatMap((write) => write.files)]
    if (begun.length > 0 && this.#error === undefined) this.#applyInPart({ records, files }, this.#random.chance(0.1))
    this.#exits++
    this.#busyUntilMs = 0
    this.#error = undefined
  }

  losePower() {
    for (const [name, file] of this.#unlinked) if (this.#random.chance(0.5)) this.files.set(name, file)
    this.#unlinked.clear()
    for (const [name, file] of this.files) if (!file.losePower(this.#random)) this.files.delete(name)
  }

  #at(atMs, task) {
    const exits = this.#exits
    this.#clock.at(atMs, () => exits === this.#exits && task())
  }

  /** Files are deleted last, once all else is synced. */
  #applyInPart({ records, files }, reachesDeletions = false) {
    const random = this.#random
    if (reachesDeletions || random.chance(0.5)) this.#applyRecords(records)
    const interrupted = new Set()
    for (const { name, bytes } of files) {
      if (bytes === undefined || interrupted.has(name)) continue
      const isWhole = reachesDeletions || random.chance(0.5)
      if (!isWhole) interrupted.add(name)
      if (isWhole || random.chance(0.5))
        this.#change(name, isWhole ? bytes : bytes.subarray(0, random.integer(0, bytes.length)))
      if (reachesDeletions) this.files.get(name).sync()
    }
    for (const { name, bytes } of files)
      if (reachesDeletions && bytes === undefined && random.chance(0.5)) this.#change(name)
  }

  #applyRecords(records) {
    for (const { key, value } of records) {
      if (value === undefined) this.values.delete(key)
      else this.values.set(key, value)
    }
  }

  #change(name, bytes) {
    const file = this.files.get(name)
    if (bytes !== undefined) {
      if (file === undefined) this.files.set(name, new StoredFile())
      this.#unlinked.delete(name)
      this.files.get(name).append(bytes)
    } else if (this.files.delete(name)) {
      this.#unlinked.set(name, file)
    }
  }
}

function adds({ records, files }) {
  return records.some(({ value }) => value !== undefined) || files.some(({ bytes }) => bytes?.length > 0)
}
