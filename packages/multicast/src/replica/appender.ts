import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Log } from '../log/log.js'
import type { EntryPlace } from '../log/resends.js'
import { maxSegmentsOf } from '../log/retention.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { epochAfter } from '../model/epoch.js'
import type { Sharding } from '../model/sharding.js'
import type { Context } from '../runtime/context.js'
import type { Tree } from '../tree/tree.js'
import type { Trees } from '../tree/trees.js'
import type { Entry, Head } from '../wire/messages.js'
import type { HolderSet } from './holder-set.js'
import type { TotalOrder } from './total-order.js'

const MIN_PROGRESS_BYTES = 64 * 1024

/**
 * A root's own segment: it appends to it, and shows readers as much as the holders have. In that order, a subscriber
 * never hears of an entry that a crash of the root could take back.
 */
export class Appender {
  open: Segment | undefined
  /** How much of the open segment has gone down the tree. */
  private announced = 0
  private unannounced: (Omit<Entry, 'ageMs'> & { appendedMs: number })[] = []
  /** How much of it a fetch has been told of, which is more if that found the holders absent. */
  private surveyed = 0
  /** How many entries the segments after the open one had when it was last announced. */
  private laterEntries = 0
  private progress: { atMs: number; entries: number; bytes: number }

  constructor(
    private readonly context: Context,
    private readonly trees: Trees,
    private readonly log: Log,
    private readonly holders: HolderSet,
    private readonly order: TotalOrder,
    /** Whether the log must show no heads for now. */
    private readonly isHidden: () => boolean,
    private readonly shardingNow: () => Sharding | undefined,
  ) {
    this.progress = { atMs: context.nowMs, entries: 0, bytes: 0 }
  }

  get tree(): Tree | undefined {
    const tree = this.trees.get(this.log.cell)
    return tree?.isRoot ? tree : undefined
  }

  /** A reader that heard of a segment which no holder has would take this root's crash for a loss. */
  private get isOpenUnheld(): boolean {
    return this.open !== undefined && this.announced === 0 && this.holders.heldLength(this.open) === 0
  }

  /** The newest, as many as fit in a message. */
  heads(shown = this.announced): Head[] {
    if (this.isHidden()) return []
    const { headsPerMessage } = WIRE_LIMITS
    return this.headsOf(this.log.segments.slice(-headsPerMessage - 1), shown).slice(-headsPerMessage)
  }

  headsFrom(asked: string): { from: string; heads: Head[] } {
    const { segments } = this.log
    // A log that is full of segments drops the oldest, and leaves no stub to tell by.
    const oldest = segments.at(-maxSegmentsOf(this.log))?.epoch ?? ''
    const from = oldest > asked ? oldest : asked
    const first = firstWhere(segments, ({ epoch }) => epoch >= from)
    const heads = this.headsOf(
      segments.slice(first, first + WIRE_LIMITS.headsPerMessage + 1),
      this.readableLength(this.open),
    )
    return { from, heads: heads.slice(0, WIRE_LIMITS.headsPerMessage) }
  }

  readableLength(segment: Segment | undefined): number {
    return segment === this.open ? Math.max(this.announced, this.surveyed) : (segment?.length ?? 0)
  }

  /** Lets fetches read entries that will not be announced until the holders are back. */
  showToFetches(length: number): void {
    this.surveyed = Math.max(this.surveyed, length)
  }

  append(batch: Batch, how: { ageMs?: number; stamp?: number | undefined } = {}): EntryPlace {
    // Readers take segments in order of epoch, so a batch must not land in an earlier one than its predecessor.
    if (this.open !== undefined && (this.log.resends.newestOf(batch.source)?.epoch ?? '') > this.open.epoch)
      this.close()
    if (this.open?.isMarker === true) this.close()
    this.open ??= this.begin(this.shardingNow())
    for (const mirror of this.holders.all()) mirror.onGrown(this.open.epoch)
    const stamp = how.stamp ?? this.order.turnFor(batch)
    const entry = this.log.append(this.open, batch, { ...how, stamp })
    this.unannounced.push({
      position: entry.position,
      appendedMs: entry.appendedMs,
      batch,
      stamp,
    })
    return entry
  }

  /**
   * Begins a marker, once the open segment is finished. To a reader that knows no shards, one that `hidesEntries` looks like
   * a loss, which for that reader it is.
   */
  proclaim(sharding: Sharding, hidesEntries: boolean): Segment {
    const { nowMs } = this.context
    const marker = (this.open = this.begin({ ...sharding, marker: true }))
    if (hidesEntries) marker.noteTrim(1, nowMs, nowMs)
    for (const mirror of this.holders.all()) mirror.onGrown(marker.epoch)
    this.log.grow(marker, 1, true)
    return marker
  }

  /** Closes the open segment if readers have been shown all of it, and says whether none is open now. */
  finish(): boolean {
    if (this.open === undefined) return true
    if (this.announced < this.open.length) return false
    this.close()
    this.tree?.setHeads([this.heads()])
    return true
  }

  /** Live readers are not given it: one that began after the original would get it out of order. */
  repeat(batch: Batch, { appendedMs, stamp }: EntryPlace): EntryPlace {
    const entry = this.append(batch, { ageMs: this.context.nowMs - appendedMs, stamp })
    entry.segment.repeats = (entry.segment.repeats ?? new Set<number>()).add(entry.position)
    return entry
  }

  isOpenInBacklog(): boolean {
    return this.open !== undefined && this.holders.isInBacklog(this.open)
  }

  advance(): void {
    if (this.open !== undefined && !this.order.mayContinue(this.open)) this.close()
    this.closeIfCrowdedOut()
    this.announce()
    if (this.open?.isMarker === true) this.finish()
    this.closeIfInBacklog()
  }

  announce(): void {
    this.revealIfOvertaken()
    const held = this.open === undefined ? 0 : this.holders.heldLength(this.open)
    this.announced = Math.max(this.announced, Math.min(held, this.unannounced[0]?.position ?? held))
    this.tree?.setHeads([this.heads()])
    while (this.announced < held) {
      let bytes = 0
      const entries = this.unannounced.slice(0, Math.min(held - this.announced, WIRE_LIMITS.entriesPerMessage))
      const span: Entry[] = []
      // Nothing overtakes a span that has begun to leave, so none is longer than it must be.
      for (const { appendedMs, ...entry } of entries) {
        if (bytes > 0 && bytes + entry.batch.size > WIRE_LIMITS.batchBytes) break
        span.push({ ...entry, ageMs: Math.max(0, Math.floor(this.context.nowMs - appendedMs)) })
        bytes += entry.batch.size
      }
      this.unannounced.splice(0, span.length)
      this.progress.entries += span.length
      this.progress.bytes += bytes
      // A quiet branch must hear of progress before the byte bound trims the log past its cursor.
      this.spread(span, this.progress.bytes > Math.max(MIN_PROGRESS_BYTES, this.log.assuredBytes / 8))
    }
  }

  /** Readers can pull these entries from the log. */
  forgetUnannounced(): void {
    this.unannounced = []
  }

  tick(): void {
    const { nowMs, settings } = this.context
    this.closeIfCrowdedOut()
    if (this.progress.entries > 0 && nowMs - this.progress.atMs >= settings.progressMs) this.spread([], true)
    // Once it is closed, the subscribers know that they have all of it, and need no gap should its holders be lost.
    const isMarker = this.open?.isMarker === true
    if (this.open?.isEmpty === true && this.unannounced.length === 0 && !isMarker) this.close()
  }

  private headsOf(segments: Segment[], shown: number): Head[] {
    const { open } = this
    return segments
      .filter((segment) => !(segment === open && shown === 0 && this.isOpenUnheld))
      .map((segment) => ({
        epoch: segment.epoch,
        length: segment === open ? shown : segment.length,
        open: segment === open,
        ...(segment.follows && { follows: segment.follows }),
        ...(segment.sharding && { sharding: segment.sharding }),
      }))
  }

  private begin(sharding: Sharding | undefined): Segment {
    const follows = this.order.begin(sharding?.marker === true)
    const known = [...this.log.segments.map((segment) => segment.epoch), ...this.holders.epochs]
    const segment = this.log.addSegment(epochAfter(known, this.context.wallMs, this.context.draw()))
    segment.follows = follows
    if (sharding !== undefined && sharding.generation > 0) this.log.noteSharding(segment, sharding)
    return segment
  }

  private close(): void {
    this.open = undefined
    this.announced = this.surveyed = this.laterEntries = 0
    this.unannounced = []
  }

  /** Copies from other peers can push the open segment out of the log, or out of its heads. */
  private closeIfCrowdedOut(): void {
    if (this.open !== undefined && !this.log.segments.includes(this.open, -WIRE_LIMITS.headsPerMessage)) this.close()
  }

  /** New entries get a new segment, which a holder that is far behind can take at once. */
  private closeIfInBacklog(): void {
    const { open } = this
    if (open === undefined || !this.isOpenInBacklog()) return
    if (this.announced === open.length || this.holders.awaitsBacklog(open)) this.close()
  }

  /**
   * Another root's entries in a later segment may follow some of ours that still wait for their holders. Readers would
   * take those first, so ours are shown along with them, and are then pulled.
   */
  private revealIfOvertaken(): void {
    const { open } = this
    if (open === undefined) return
    const { segments } = this.log
    const later = segments.slice(segments.lastIndexOf(open) + 1).reduce((sum, { length }) => sum + length, 0)
    if (later > this.laterEntries) {
      this.announced = open.length
      this.unannounced = []
    }
    this.laterEntries = later
  }

  private spread(entries: Entry[], progress: boolean): void {
    if (progress) this.progress = { atMs: this.context.nowMs, entries: 0, bytes: 0 }
    if (this.open === undefined || this.isOpenUnheld) return
    const { tree } = this
    tree?.setHeads([this.heads()])
    const from = this.announced
    this.announced += entries.length
    const { epoch, repeats } = this.open
    const news = repeats === undefined ? entries : entries.filter(({ position }) => !repeats.has(position))
    tree?.spread(0, { epoch, from, to: this.announced, entries: news }, progress)
  }
}
