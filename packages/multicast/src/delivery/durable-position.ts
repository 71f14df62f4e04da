import { Position } from '../format/generated/siftcast.js'
import { bookmarkOf } from './bookmark.js'
import type { KeptCursor } from './cursor.js'
import { SeenEvents } from './seen-events.js'

/** Enough for the events of the pages that were part consumed, and for a publisher's resends. */
const SEEN_WORDS = 16_384

type Item =
  | { type: 'event'; source: string; sequence: number }
  | { type: 'gap' }
  | { type: 'cursor'; cell: number; cursors: KeptCursor }
  | { type: 'latestDone' }

/** Where a durable subscription would resume. It follows what the application has consumed, not what was delivered. */
export class DurablePosition {
  private queue: Item[] = []
  private readonly cursors: Map<number, KeptCursor>
  private readonly consumed = new SeenEvents(SEEN_WORDS)
  private latestPending: boolean
  /** Events have been consumed that the cursors do not account for yet. */
  private isMidPage = false

  constructor(readonly start: Position) {
    this.cursors = new Map(start.cells.map(({ number, ...kept }) => [number, kept]))
    this.latestPending = start.latestPending
    this.consumed.load(start.seen)
  }

  noteEvent(source: string, sequence: number): void {
    this.queue.push({ type: 'event', source, sequence })
  }

  noteGap(): void {
    this.queue.push({ type: 'gap' })
  }

  /** The cursor holds once all that was delivered before it has been consumed. */
  noteCursor(cell: number, cursors: KeptCursor, hasDelivered: boolean): void {
    // A cell's first cursors say where it began, and none of its events comes before that.
    if (!this.latestPending && !(hasDelivered && this.cursors.has(cell))) return void this.cursors.set(cell, cursors)
    for (let index = this.queue.length - 1; index >= 0; index--) {
      const item = this.queue[index]
      if (item?.type !== 'cursor') break
      if (item.cell === cell) return void (item.cursors = cursors)
    }
    this.queue.push({ type: 'cursor', cell, cursors })
    this.consume(0)
  }

  noteLatestDone(): void {
    this.queue.push({ type: 'latestDone' })
    this.consume(0)
  }

  consume(items: number): void {
    let passed = 0
    for (const item of this.queue) {
      if ((item.type === 'event' || item.type === 'gap') && items-- <= 0) break
      if (item.type === 'event') this.consumed.mark(item.source, item.sequence)
      else if (item.type === 'cursor') this.cursors.set(item.cell, item.cursors)
      else if (item.type === 'latestDone') this.latestPending = false
      if (item.type !== 'gap') this.isMidPage = item.type === 'event'
      passed++
    }
    if (passed > 0) this.queue = this.queue.slice(passed)
  }

  encode(): Uint8Array {
    return Position.encode({ ...this.standing(), seen: this.consumed.save() })
  }

  /** Undefined where the cursors alone would repeat what was consumed. */
  bookmark(): Uint8Array | undefined {
    return this.isMidPage ? undefined : bookmarkOf(this.standing())
  }

  private standing(): Position {
    const cells = Array.from(this.cursors, ([number, kept]) => ({ number, ...kept }))
    return { ...this.start, latestPending: this.latestPending, cells }
  }
}
