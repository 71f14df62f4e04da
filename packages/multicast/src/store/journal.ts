import type { Context } from '../runtime/context.js'
import type { FileChange } from '../runtime/inputs.js'
import { withChecksum } from './checksum.js'

/** Far more than the windows of honest publishers and roots let wait for the disk. */
const MAX_UNSYNCED_BYTES = 256 * 1024 * 1024
const RECORD_OVERHEAD_BYTES = 256

/** Gathers the changes of one input into one write, and tells when they are on disk. */
export class Journal {
  /** Why the store stopped taking writes. It stays so until a restart, since later records would follow a hole. */
  failure: string | undefined
  private changes = new Map<string, Uint8Array | undefined>()
  private files: FileChange[] = []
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
    if (this.enabled) this.change(key, withChecksum(this.context.cryptography, body))
  }

  delete(key: string): void {
    if (this.enabled) this.change(key, undefined)
  }

  changeFile(change: FileChange): void {
    if (this.failure !== undefined) return
    this.files.push(change)
    this.context.defer('writeJournal', this.flush)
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

  private change(key: string, value: Uint8Array | undefined): void {
    if (this.failure !== undefined) return
    this.changes.set(key, value)
    this.context.defer('writeJournal', this.flush)
  }

  private readonly flush = (): void => {
    const { files, callbacks } = this
    const records = Array.from(this.changes, ([key, value]) => ({ key, value }))
    if (records.length + files.length + callbacks.length === 0) return
    this.changes = new Map()
    this.files = []
    this.callbacks = []
    const write = this.context.nextId()
    const values = [...records.map(({ value }) => value), ...files.map(({ bytes }) => bytes)]
    const bytes = values.reduce((sum, value) => sum + RECORD_OVERHEAD_BYTES + (value?.length ?? 0), 0)
    this.unsyncedBytes += bytes
    this.writes.set(write, { callbacks, bytes })
    this.context.emit({ type: 'store', write, records, files })
  }
}
