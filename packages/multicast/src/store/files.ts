import { firstWhere, obtain } from '@siftcast/schema'
import { concat } from 'uint8arrays/concat'
import type { Context } from '../runtime/context.js'
import type { Input } from '../runtime/inputs.js'
import type { Journal } from './journal.js'

const READ_AGAIN_MS = 1000
const WARN_AGAIN_MS = 10 * 60_000

/** Where history lies. Callbacks come at once or later. */
export interface Files {
  /** The caller does not change `bytes` afterwards. */
  append: (name: string, bytes: Uint8Array) => void
  delete: (name: string) => void
  /** Gives fewer bytes if the rest is not there. */
  read: (name: string, offset: number, length: number, done: (bytes: Uint8Array) => void) => void
  /** Calls back once all changes so far, the journal's too, would outlast a crash. After a failure it never does. */
  whenSynced: (done: () => void) => void
}

/** Files that the world keeps, and that the core reaches through effects. */
export class DiskFiles implements Files {
  private readonly reads = new Map<number, { done: (bytes: Uint8Array) => void; again: () => void }>()
  private warnedMs = -Infinity

  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
  ) {}

  append(name: string, bytes: Uint8Array): void {
    this.journal.changeFile({ name, bytes })
  }

  delete(name: string): void {
    this.journal.changeFile({ name, bytes: undefined })
  }

  read(file: string, offset: number, length: number, done: (bytes: Uint8Array) => void): void {
    const read = this.context.nextId()
    this.reads.set(read, { done, again: () => this.read(file, offset, length, done) })
    this.context.emit({ type: 'read', read, file, offset, length })
  }

  whenSynced(done: () => void): void {
    this.journal.whenSynced(done)
  }

  onRead({ read, bytes, error }: Extract<Input, { type: 'read' }>): void {
    const waiting = this.reads.get(read)
    if (waiting === undefined) return
    this.reads.delete(read)
    if (error === undefined) return waiting.done(bytes)
    const { context } = this
    context.after('readAgain', READ_AGAIN_MS, waiting.again)
    if (context.nowMs - this.warnedMs < WARN_AGAIN_MS) return
    this.warnedMs = context.nowMs
    context.warn('store', `readers and rewrites of history wait until the disk can be read again: ${error}`)
  }
}

/** The files of a peer with no data directory. */
export class MemoryFiles implements Files {
  private readonly files = new Map<string, { bytes: Uint8Array; end: number }[]>()

  append(name: string, bytes: Uint8Array): void {
    const pieces = obtain(this.files, name, () => [])
    pieces.push({ bytes, end: (pieces.at(-1)?.end ?? 0) + bytes.length })
  }

  delete(name: string): void {
    this.files.delete(name)
  }

  read(name: string, offset: number, length: number, done: (bytes: Uint8Array) => void): void {
    const pieces = this.files.get(name) ?? []
    const first = firstWhere(pieces, ({ end }) => end > offset)
    const last = firstWhere(pieces, ({ end }) => end >= offset + length)
    const parts = pieces.slice(first, last + 1).map(({ bytes, end }) => {
      const start = end - bytes.length
      return bytes.subarray(Math.max(0, offset - start), offset + length - start)
    })
    done(concat(parts))
  }

  whenSynced(done: () => void): void {
    done()
  }
}
