import { concat } from 'uint8arrays/concat'
import { equals } from 'uint8arrays/equals'
import { StoreFormatError } from '../base/errors.js'
import type { Context } from '../runtime/context.js'
import type { StoreRecord } from '../runtime/inputs.js'
import { bytesOfDigest } from '../model/merkle.js'

const CHECKSUM_BYTES = 4
/** Far more than the windows of honest publishers and roots let wait for the disk. */
const MAX_UNSYNCED_BYTES = 256 * 1024 * 1024
const RECORD_OVERHEAD_BYTES = 256

/** Gathers the changes of one input into one write, and tells when they are on disk. */
export class Journal {
  /** Why the store stopped taking writes. It stays so until a restart, since later records would follow a hole. */
  failure: string | undefined
  private changes = new Map<string, Uint8Array | undefined>()
  private readonly shrunk = new Map<string, Uint8Array>()
  private callbacks: (() => void)[] = []
  private readonly writes = new Map<number, { callbacks: (() => void)[]; bytes: number }>()
  private unsyncedBytes = 0

  constructor(
    private readonly context: Context,
    readonly enabled: boolean,
  ) {}

  get overloaded(): boolean {
    return this.unsyncedBytes > MAX_UNSYNCED_BYTES
  }

  put(key: string, body: Uint8Array): void {
    if (this.enabled) this.change(key, this.sealed(body))
  }

  /**
   * A `put` that only saves room, so a crash may lose it. Each gets a write of its own, after the input's other changes:
   * in one write, a store would need room for all the new values beside all the old.
   */
  shrink(key: string, body: Uint8Array): void {
    if (!this.enabled || this.failure !== undefined || this.changes.has(key)) return this.put(key, body)
    this.shrunk.set(key, this.sealed(body))
    this.context.defer('writeJournal', this.flush)
  }

  delete(key: string): void {
    if (this.enabled) this.change(key, undefined)
  }

  /** Calls back once the changes of this input are on disk, and never if they fail. */
  whenSynced(callback: () => void): void {
    if (this.failure === undefined) this.callbacks.push(callback)
    this.context.defer('writeJournal', this.flush)
  }

  onStored(write: number, error: string | undefined): void {
    const { callbacks = [], bytes = 0 } = this.writes.get(write) ?? {}
    this.unsyncedBytes -= bytes
    this.writes.delete(write)
    if (this.failure !== undefined) return
    if (error === undefined) return callbacks.forEach((callback) => callback())
    this.failure = error
    this.context.warn('store', `this peer holds no more history until it is restarted: ${error}`)
  }

  /** The body of a value that `put` wrote. */
  open(value: Uint8Array): Uint8Array {
    const body = value.subarray(CHECKSUM_BYTES)
    if (!equals(value.subarray(0, CHECKSUM_BYTES), this.checksumOf(body)))
      throw new StoreFormatError('its checksum is wrong')
    return body
  }

  private change(key: string, value: Uint8Array | undefined): void {
    if (this.failure !== undefined) return
    this.shrunk.delete(key)
    this.changes.set(key, value)
    this.context.defer('writeJournal', this.flush)
  }

  private sealed(body: Uint8Array): Uint8Array {
    return concat([this.checksumOf(body), body])
  }

  private checksumOf(body: Uint8Array): Uint8Array {
    return bytesOfDigest(this.context.cryptography.sha256(body)).subarray(0, CHECKSUM_BYTES)
  }

  private readonly flush = (): void => {
    const records = Array.from(this.changes, ([key, value]) => ({ key, value }))
    if (records.length + this.callbacks.length > 0) this.write(records, this.callbacks)
    for (const [key, value] of this.shrunk) this.write([{ key, value }], [])
    this.changes = new Map()
    this.shrunk.clear()
    this.callbacks = []
  }

  private write(records: StoreRecord[], callbacks: (() => void)[]): void {
    const write = this.context.nextId()
    const bytes = records.reduce((sum, { value }) => sum + RECORD_OVERHEAD_BYTES + (value?.length ?? 0), 0)
    this.unsyncedBytes += bytes
    this.writes.set(write, { callbacks, bytes })
    this.context.emit({ type: 'store', write, records, files: [] })
  }
}
