import { stat, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import type { StoreRecord } from '@siftcast/multicast'
import type { ClassicLevel } from 'classic-level'

/**
 * It clears once this share of the store's size has been written again, or a while after a deletion. Clearing may
 * rewrite the whole store, so a smaller share would cost speed.
 */
const SLACK = 1 / 4
const MIN_SLACK_BYTES = 256 * 1024
const DELAY_MS = 60_000
const MAX_NOTES_BYTES = 32 * 1024

interface KeyRange {
  first: string
  last: string
}

/** Compacting it only turns the journal, which is not compressed, into a table. */
const NO_KEYS: KeyRange = { first: ' ', last: ' ' }

/** Gives back the space of deleted records. Left alone, LevelDB keeps it until tens of megabytes have followed. */
export class Reclaimer {
  /** By the keys' common start, which for history is one segment of a log. */
  private deleted = new Map<string, KeyRange>()
  private writtenBytes = 0
  private slackBytes = MIN_SLACK_BYTES
  private timer: NodeJS.Timeout | undefined
  private running: Promise<void> = Promise.resolve()

  constructor(private readonly level: ClassicLevel<string, Buffer>) {}

  /** Call it after each write. It resolves when the next may begin, so that garbage cannot outrun the clearing. */
  async note(records: readonly StoreRecord[]): Promise<void> {
    for (const { key, value } of records) {
      if (value === undefined) this.noteDeleted(key)
      else this.writtenBytes += value.length
    }
    const hasGarbage = this.deleted.size > 0
    if (this.writtenBytes < this.slackBytes) {
      if (hasGarbage) this.timer ??= setTimeout(this.begin, DELAY_MS).unref()
      return
    }
    if (hasGarbage) await this.running
    this.begin()
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer)
    await this.running
  }

  private noteDeleted(key: string): void {
    const group = key.slice(0, key.lastIndexOf('/') + 1)
    const range = this.deleted.get(group)
    if (range === undefined) this.deleted.set(group, { first: key, last: key })
    else if (key < range.first) range.first = key
    else if (key > range.last) range.last = key
  }

  private readonly begin = (): void => {
    const ranges = this.deleted.size > 0 ? [...this.deleted.values()] : [NO_KEYS]
    clearTimeout(this.timer)
    this.timer = undefined
    this.deleted = new Map()
    this.writtenBytes = 0
    // A disk that fails here fails the next write too, which reports it.
    this.running = this.running.then(() => this.clear(ranges)).catch(() => undefined)
  }

  private async clear(ranges: KeyRange[]): Promise<void> {
    const { level } = this
    for (const { first, last } of ranges) await level.compactRange(first, last)
    this.slackBytes = Math.max(MIN_SLACK_BYTES, SLACK * (await level.approximateSize('', '\uffff')))
    // LevelDB notes each compaction in a text file that it never reads or shortens.
    const notes = join(level.location, 'LOG')
    if (512 * (await stat(notes)).blocks > MAX_NOTES_BYTES) await truncate(notes)
  }
}
