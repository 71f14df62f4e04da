import type { Schema } from '@siftcast/schema'
import type { Batch } from './batch.js'
import type { BatchEvent } from './event.js'
import { keyReaderOf } from './latest-key.js'

interface Stamp {
  timeMs: number
  source: string
  sequence: number
}

/** The newest event per `latestBy` value: by its publisher's clock, with ties broken alike at every peer. */
export class LatestValues<T> {
  private readonly newest = new Map<string, Stamp & { value: T }>()
  readonly keyOf: (event: BatchEvent) => string | undefined

  constructor({ history }: Pick<Schema, 'history'>) {
    this.keyOf = keyReaderOf(history?.latestBy ?? [])
  }

  /** Keeps `value` if the event is the newest of its key so far. Returns the value that loses, if there were two. */
  offer(key: string, batch: Batch, event: BatchEvent, value: T): T | undefined {
    const stamp = {
      timeMs: batch.header.timeMs,
      source: batch.source,
      sequence: batch.header.first + event.place,
      value,
    }
    const current = this.newest.get(key)
    if (current !== undefined && compareStamps(stamp, current) <= 0) return value
    this.newest.set(key, stamp)
    return current?.value
  }

  /** The value kept for this very event, if it is the newest of its key. */
  valueOf(key: string, batch: Batch, event: BatchEvent): T | undefined {
    const current = this.newest.get(key)
    const isNewest = current?.source === batch.source && current.sequence === batch.header.first + event.place
    return isNewest ? current.value : undefined
  }

  forget(key: string): void {
    this.newest.delete(key)
  }

  oldestFirst(): T[] {
    return [...this.newest.values()].sort(compareStamps).map((stamp) => stamp.value)
  }
}

function compareStamps(a: Stamp, b: Stamp): number {
  return a.timeMs - b.timeMs || (a.source === b.source ? a.sequence - b.sequence : a.source < b.source ? -1 : 1)
}
