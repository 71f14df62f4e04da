import { concat } from 'uint8arrays/concat'
import { equals } from 'uint8arrays/equals'
import type { Context } from '../core/context.js'
import { StoreFormatError } from '../core/errors.js'

const CHECKSUM_BYTES = 4
/** Far more than the windows of honest publishers and roots let wait for the disk. */
const MAX_UNSYNCED_BYTES = 256 * 1024 * 1024
const RECORD_OVERHEAD_BYTES = 256

/** Gathers the changes of one input into one write, and tells when they are on disk. */
export class Journal {
  /** Why the store stopped taking writes. It stays so until a restart, since later records would follow a hole. */
  failure: string | undefined
  private changes = new Map<string, Uint8Array | undefined>()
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
    if (this.enabled) this.change(key, concat([this.checksumOf(body), body]))
  }

  delete(key: string): void {
    if (this.enabled) this.change(key, undefined)
  }

  /** Calls back once the changes of this input are on disk, and never if they fail. */
  whenSynced(callback: () => void): void {
    if (this.failure === undefined) this.callbacks.push(callback)
    this.context.defer(this.flush)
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
    this.changes.set(key, value)
    this.context.defer(this.flush)
  }

  private checksumOf(body: Uint8Array): Uint8Array {
    const digest = this.context.cryptography.sha256(body)
    return Uint8Array.from({ length: CHECKSUM_BYTES }, (_, at) => digest.charCodeAt(at))
  }

  private readonly flush = (): void => {
    if (this.changes.size + this.callbacks.length === 0) return
    const write = this.context.nextId()
    let bytes = 0
    for (const value of this.changes.values()) bytes += RECORD_OVERHEAD_BYTES + (value?.length ?? 0)
    this.unsyncedBytes += bytes
    this.writes.set(write, { callbacks: this.callbacks, bytes })
    this.context.emit({ type: 'store', write, records: Array.from(this.changes, ([key, value]) => ({ key, value })) })
    this.changes = new Map()
    this.callbacks = []
  }
}
