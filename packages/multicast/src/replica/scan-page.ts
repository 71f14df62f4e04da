import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import { BlockWalk, type Shelf } from '../log/block-walk.js'
import { Batch } from '../model/batch.js'
import { Course, placeOf, type Place } from '../model/place.js'
import type { Context } from '../runtime/context.js'
import { select } from '../tree/sieve.js'
import type { Entry, Scan, Span } from '../wire/messages.js'
import { costFactorOf } from './pages.js'

const KiB = 1024
/** A page is closed once this much of it is sure to be in order, and never has more than the second. */
const ENOUGH_REACH = 128 * KiB
const MAX_REACH = 1024 * KiB
/** Once a page has got anywhere, it is closed after this much more reading, or this many blocks. */
const MAX_SCANNED_BYTES = 4096 * KiB
const MAX_BLOCKS = 4096

/** A log, as a scan reads it. */
export interface ScanSource {
  /** In order of epoch and position. */
  readonly shelves: readonly Shelf[]
  /** The filter is for another peer, which sifts again. */
  readonly isRemote: boolean
  /** Gives the stored events of the first part of a range. It need not call `done` if the scan is given up. */
  read: (range: Omit<Span, 'entries'>, done: (span: Span, scannedBytes: number) => void) => void
}

interface Spot {
  readonly epoch: string
  readonly position: number
}

interface Item extends Spot, Readonly<Entry> {
  readonly place: Place
}

export interface Gathered {
  entries: Entry[]
  rest: Place | undefined
  /** The log's first entry that the rest may need or, going backwards, that this page has. */
  unread: Spot | undefined
  /** What it cost, in bytes sifted with an ordinary filter. */
  workBytes: number
}

/**
 * Gathers the next batches of a log in order of place. Blocks overlap, so it reads them nearest first, and gives only
 * what comes before the next unread one. The remainder is read again for a later page, which needs no state here.
 */
export class ScanPage {
  private readonly course: Course
  private readonly walk: BlockWalk
  private readonly costFactor: number
  /** The nearest first. */
  private readonly items: Item[] = []
  private reach = 0
  /** From here on there was no room. */
  private cutOff: Place | undefined
  private scannedBytes = 0
  /** What it had to read to get anywhere. The next page will read about as much again, so then few and long ones are best. */
  private entryBytes: number | undefined
  private blocks = 0

  constructor(
    private readonly context: Context,
    private readonly source: ScanSource,
    private readonly scan: Scan,
    private readonly done: (page: Gathered) => void,
  ) {
    this.course = new Course(scan.last !== undefined)
    this.walk = new BlockWalk(this.course, scan.places, source.shelves)
    this.costFactor = costFactorOf(scan.filter)
  }

  gather(): void {
    while (!this.isFull) {
      const { shelf, block } = this.walk.take() ?? {}
      if (shelf === undefined || block === undefined) break
      this.blocks++
      if (!block.summary.rulesOut(this.scan))
        return this.read(shelf.epoch, block.from, Math.min(block.to, shelf.length))
    }
    this.finish()
  }

  /** All before this point has been gathered. Undefined if that is all there is. */
  private get rest(): Place | undefined {
    const { cutOff, walk } = this
    const { next } = walk
    return next === undefined || (cutOff !== undefined && this.course.precedes(cutOff, next)) ? cutOff : next
  }

  private get isFull(): boolean {
    const { rest, scan } = this
    if (rest === this.cutOff) return true
    if (rest === this.course.startOf(scan.places)) return false
    this.entryBytes ??= this.scannedBytes
    if (this.scannedBytes - this.entryBytes >= MAX_SCANNED_BYTES || this.blocks >= MAX_BLOCKS) return true
    let [reach, events] = [0, 0]
    for (const { batch } of this.itemsBefore(rest)) [reach, events] = [reach + batch.reach, events + batch.length]
    const isEnough = reach * this.costFactor >= Math.max(ENOUGH_REACH, this.entryBytes / 2)
    return isEnough || (scan.filter.text === '' && events >= (scan.last ?? Infinity))
  }

  private itemsBefore(point: Place | undefined): Item[] {
    const { items, course } = this
    return point === undefined
      ? items
      : items.slice(
          0,
          firstWhere(items, ({ place }) => !course.precedes(place, point)),
        )
  }

  private read(epoch: string, from: number, to: number): void {
    this.source.read({ epoch, from, to }, (span, scannedBytes) => {
      for (const entry of span.entries) this.add(epoch, entry)
      this.scannedBytes += scannedBytes
      // A read may end at once, and there may be thousands.
      this.context.defer('scanOn', () => (span.to < to ? this.read(epoch, span.to, to) : this.gather()))
    })
  }

  private add(epoch: string, entry: Entry): void {
    const { batch: found } = entry
    const { items, course, cutOff } = this
    const { places, sinceMs, untilMs = Infinity } = this.scan
    const { timeMs } = found.header
    const place = placeOf(found.header, entry.stamp)
    if (place < places.from || place >= places.to || timeMs < sinceMs || timeMs >= untilMs) return
    if (cutOff !== undefined && !course.precedes(place, cutOff)) return
    const at = firstWhere(items, (other) => !course.precedes(other.place, place))
    // A resend is stored twice, and one copy may be down to its latest values.
    const twin = items[at]?.place === place ? items[at].batch : undefined
    if (twin !== undefined && twin.length >= found.length) return
    // A few batches from each of very many blocks must not keep them all in memory.
    const isPinning = this.scannedBytes >= MAX_SCANNED_BYTES
    const batch = isPinning ? Batch.readTrusted(this.context.cryptography, new Uint8Array(found.bytes)) : found
    items.splice(at, twin === undefined ? 0 : 1, { ...entry, epoch, place, batch })
    this.reach += batch.reach - (twin?.reach ?? 0)
    this.makeRoom()
  }

  private makeRoom(): void {
    const { items } = this
    while (
      items.length > WIRE_LIMITS.entriesPerMessage ||
      (items.length > 1 && this.reach * this.costFactor > MAX_REACH)
    ) {
      const farthest = items.pop()
      if (farthest === undefined) return
      this.reach -= farthest.batch.reach
      this.cutOff = this.course.pointBefore(farthest.place)
    }
  }

  private finish(): void {
    const { scan, course, source } = this
    let { rest } = this
    let { last: lacking = Infinity } = scan
    let siftedBytes = 0
    const given: Item[] = []
    for (const item of this.itemsBefore(rest)) {
      if (lacking <= 0) {
        rest = course.pointBefore(item.place)
        break
      }
      siftedBytes += item.batch.size
      const batch = select(item.batch, scan.filter, source.isRemote)
      if (batch !== undefined) given.push({ ...item, batch })
      lacking -= batch?.length ?? 0
    }
    this.done({
      entries: given.map(({ position, ageMs, batch, stamp, late }) => ({ position, ageMs, batch, stamp, late })),
      rest,
      unread: course.isBackward ? earliestOf(given) : this.firstBlockBeyond(rest),
      // Reading a block again costs far less than sifting it.
      workBytes: Math.max(siftedBytes * this.costFactor, this.scannedBytes / 4),
    })
  }

  private firstBlockBeyond(rest: Place | undefined): Spot | undefined {
    if (rest === undefined) return undefined
    const { course } = this
    const places = course.beyond(this.scan.places, rest)
    for (const { epoch, length, stretches, blocks } of this.source.shelves) {
      if (course.entryInto(stretches, places) === undefined) continue
      const block = blocks.find(({ summary }) => course.entryInto(summary.stretches, places) !== undefined)
      if (block !== undefined && block.from < length) return { epoch, position: block.from }
    }
    return undefined
  }
}

function earliestOf(spots: readonly Spot[]): Spot | undefined {
  let earliest: Spot | undefined
  for (const { epoch, position } of spots) if (isEarlier({ epoch, position }, earliest)) earliest = { epoch, position }
  return earliest
}

export function isEarlier(one: Spot, other: Spot | undefined): boolean {
  return other === undefined || one.epoch < other.epoch || (one.epoch === other.epoch && one.position < other.position)
}
