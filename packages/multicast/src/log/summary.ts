import type { Schema } from '@siftcast/schema'
import type { StoredSummary } from '../format/generated/siftcast.js'
import type { Batch } from '../model/batch.js'

/** What a block of entries may hold, so that a reader can pass over it. */
export class Summary {
  events = 0
  leastTimeMs = Infinity
  greatestTimeMs = -Infinity

  static load(stored: StoredSummary): Summary {
    return Object.assign(new Summary(), stored)
  }

  add(batch: Batch, _schema: Schema | undefined): void {
    this.events += batch.length
    this.leastTimeMs = Math.min(this.leastTimeMs, batch.header.timeMs)
    this.greatestTimeMs = Math.max(this.greatestTimeMs, batch.header.timeMs)
  }

  /** Only once a batch has been added. */
  save(): StoredSummary {
    const { events, leastTimeMs, greatestTimeMs } = this
    return { events, leastTimeMs, greatestTimeMs }
  }
}
