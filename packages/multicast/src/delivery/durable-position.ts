import { Position, type CellPosition } from '../format/generated/siftcast.js'
import { bookmarkOf } from './bookmark.js'
import { SeenEvents } from './seen-events.js'

/** Enough for the events of the pages that were part consumed, and for a publisher's resends. */
const SEEN_WORDS = 16_384

type Item =
  | { type: 'event'; source: string; sequence: number }
  | { type: 'gap' }
  | { type: 'cursor'; cell: CellPosition }
  | { type: 'latestDone' }

/** Where a durable subscription would resume. It follows what the application has consumed, not what was delivered. */
export class DurablePosition {
  private queue: Item[] = []
  private readonly cursors: Map<number, CellPosition>
  private readonly consumed = new SeenEvents(SEEN_WORDS)
  private latestPending: boolean
  /** Events have been consumed that the cursors do not account for yet. */
  private isMidPage = false

  constructor(readonly start: Position) {
    this.cursors = new Map(start.cells.map((cell) => [cell.number, cell]))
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
  noteCursor(cell: CellPosition, hasDelivered: boolean): void {
    const { number, generation } = cell
    const kept = this.cursors.get(number)
    // A new generation speaks for the cell's shards too.
    const waits = kept !== undefined && (hasDelivered || generation !== kept.generation)
    // A cell's first cursors say where it began, and none of its events comes before that.
    if (!this.latestPending && !waits) return void this.cursors.set(number, cell)
    for (let index = this.queue.length - 1; index >= 0; index--) {
      const item = this.queue[index]
      if (item?.type !== 'cursor') break
      if (item.cell.number === number) return void (item.cell = cell)
    }
    this.queue.push({ type: 'cursor', cell })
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
      else if (item.type === 'cursor') this.cursors.set(item.cell.number, item.cell)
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
    return { ...this.start, latestPending: this.latestPending, cells: [...this.cursors.values()] }
  }
}
