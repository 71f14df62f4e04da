import { obtain } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Bounds } from '../log/bounds.js'
import type { Log } from '../log/log.js'
import type { EntryPlace } from '../log/resends.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { cellsOf } from '../model/cell.js'
import { BatchEvent } from '../model/event.js'
import { keyCellOf, keyReaderOf } from '../model/latest-key.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Head } from '../wire/messages.js'
import type { HolderSet } from './holder-set.js'
import { Feeding, KeyLane } from './key-lane.js'

/** Between two pages of back-filling, which bounds it to 50 MB a second and lets live events pass. */
const PAUSE_MS = 5
/** A way that was open this lately is not tried before a removal. */
const TRUST_MS = 10_000

/** The positions of one of this root's segments that live writes have fed without a break. */
interface LiveRun {
  from: number
  to: number
}

/**
 * Feeds a home log's events to the key cells, as its root. Each new entry goes as live writes. Whatever those did not
 * feed, such as the segments of earlier roots, is back-filled from the log.
 */
export class KeyFeeder {
  /** When it last finished a page of back-filling. */
  backFilledMs = -Infinity
  private readonly lanes: KeyLane[]
  private readonly keyOf: (event: BatchEvent) => string | undefined
  private readonly liveRuns = new Map<Segment, LiveRun>()
  /** New entries in their order, until each one's turn to extend its run. */
  private readonly pending: { segment: Segment; position: number; feeding: Feeding }[] = []
  /** Once it has been told to start over, how far it has come since. The holders' copies still claim more. */
  private sinceStartOver: WeakMap<Segment, number> | undefined
  private page: { feeding: Feeding; onFed: () => void } | 'waiting' | undefined
  private damagedSinceMs: number | undefined
  private isClosed = false

  constructor(
    private readonly parts: { context: Context; requests: Requests; log: Log; holders: HolderSet; bounds: Bounds },
    readonly keyIndex: string,
    private readonly latestBy: readonly string[],
    private readonly onChanged: () => void,
  ) {
    const { context, requests, log } = parts
    this.keyOf = keyReaderOf(latestBy)
    this.lanes = cellsOf(log.cell.domain, keyIndex).map((cell) => new KeyLane(context, requests, cell, this.settle))
  }

  /** Nothing that it could wait for would make the log fed. */
  get isBlocked(): boolean {
    return this.lanes.some(({ obstacle }) => obstacle !== undefined)
  }

  /** Back-filling would push history out, which only new events may do. So an upgrade by itself removes nothing. */
  get lacksRoom(): boolean {
    return !this.parts.bounds.mayBackFill(this.parts.log)
  }

  hasFed(heads: readonly Head[]): boolean {
    const lengthOf = ({ epoch }: Segment): number => heads.findLast((head) => head.epoch === epoch)?.length ?? 0
    return this.backlog() === undefined && [...this.liveRuns.keys()].every((each) => this.fedTo(each) >= lengthOf(each))
  }

  /** For an entry that has just been appended. Until this feeding is over, back-filling stops short of it. */
  reserve({ segment, position }: EntryPlace): Feeding {
    const feeding = new Feeding()
    obtain(this.liveRuns, segment, () => ({ from: position, to: position }))
    this.pending.push({ segment, position, feeding })
    return feeding
  }

  feed(feeding: Feeding, batch: Batch, appendedMs: number, live: boolean): void {
    feeding.awaited ??= 0
    for (const [lane, events] of this.split(batch)) lane.add(feeding, { batch: batch.subset(events), appendedMs, live })
  }

  /** Finds out whether the batch could be fed. */
  tryWays(batch: Batch): Feeding {
    const isInDoubt = ({ openMs }: KeyLane): boolean => this.parts.context.nowMs - openMs > TRUST_MS
    return tryLanes([...this.split(batch).keys()].filter(isInDoubt))
  }

  startOver(): void {
    this.sinceStartOver = new WeakMap()
    for (const [{ length }, run] of this.liveRuns) run.from = length
    for (const segment of this.parts.log.segments) this.noteFed(segment, 0)
    this.backFill()
  }

  close(): void {
    this.isClosed = true
    for (const lane of this.lanes) lane.close()
  }

  /** Takes note of the feedings that are over. */
  readonly settle = (): void => {
    if (this.isClosed) return
    const { pending, page } = this
    const over = pending.findIndex(({ feeding }) => !feeding.isOver)
    for (const { segment, position, feeding } of pending.splice(0, over === -1 ? Infinity : over)) {
      const run = obtain(this.liveRuns, segment, () => ({ from: position, to: position }))
      run.to = position + 1
      if (!feeding.hasSucceeded) run.from = Math.max(run.from, run.to)
    }
    if (typeof page === 'object' && page.feeding.isOver) {
      this.page = undefined
      if (page.feeding.hasSucceeded) page.onFed()
    }
    for (const [segment, { from, to }] of this.liveRuns) {
      if (this.fedTo(segment) >= from && this.fedTo(segment) < to) this.noteFed(segment, to)
      if (this.fedTo(segment) >= segment.length) this.liveRuns.delete(segment)
    }
    this.onChanged()
  }

  backFill(): void {
    const { holders, log } = this.parts
    // After a change of `latestBy`, the log's index may go by the old one for a while.
    if (JSON.stringify(log.latest?.latestBy) !== JSON.stringify(this.latestBy)) return
    // A holder's copy says how far it is fed.
    if (this.page !== undefined || this.isClosed || holders.expectsMore) return
    const segment = this.backlog()
    if (segment === undefined || this.lacksRoom) return
    if (this.isBlocked) {
      const feeding = tryLanes(this.lanes.filter(({ obstacle }) => obstacle !== undefined))
      return void (this.page = { feeding, onFed: () => this.pause() })
    }
    // A key cell must have nothing that a crash of this root could take from the home log.
    const to = Math.min(this.unfedTo(segment), holders.awaitsBacklog(segment) ? Infinity : holders.heldLength(segment))
    if (to > this.fedTo(segment)) this.feedPage(segment, to)
  }

  private feedPage(segment: Segment, to: number): void {
    const { log, context } = this.parts
    const { sinceStartOver } = this
    const range = { from: this.fedTo(segment), to, maxBytes: WIRE_LIMITS.batchBytes }
    this.page = 'waiting'
    log.read(
      segment,
      {
        ...range,
        latestOnly: true,
        skips: (block) => log.lacksLatest(segment, block),
        pick: ({ position }, batch) => log.latestOf(segment, position, batch),
      },
      ({ span, trim }) => {
        this.page = undefined
        // Another holder may yet mend it.
        this.damagedSinceMs = trim.damaged === true ? (this.damagedSinceMs ?? context.nowMs) : undefined
        const awaitsRepair = context.nowMs - (this.damagedSinceMs ?? -Infinity) < context.settings.recoveryWindowMs
        if (this.isClosed || awaitsRepair || span.to <= range.from) return
        const feeding = tryLanes([])
        for (const { batch, ageMs } of span.entries) this.feed(feeding, batch, context.nowMs - ageMs, false)
        const onFed = (): void => {
          if (sinceStartOver === this.sinceStartOver) this.noteFed(segment, Math.max(span.to, this.fedTo(segment)))
          this.backFilledMs = context.nowMs
          this.pause()
        }
        this.page = { feeding, onFed }
        context.defer('feedKeys', this.settle)
      },
    )
  }

  private pause(): void {
    this.page = 'waiting'
    this.parts.context.after('backFillKeys', PAUSE_MS, () => {
      this.page = undefined
      this.backFill()
    })
  }

  private split(batch: Batch): Map<KeyLane, BatchEvent[]> {
    const shares = new Map<KeyLane, BatchEvent[]>()
    if (batch.events[0]?.keyedBy === undefined) BatchEvent.decodeAhead(batch.events)
    for (const event of batch.events) {
      const key = this.keyOf(event)
      const lane = key === undefined ? undefined : this.lanes[keyCellOf(key)]
      if (lane !== undefined) obtain(shares, lane, () => []).push(event)
    }
    return shares
  }

  /** The first segment that has entries to back-fill. */
  private backlog(): Segment | undefined {
    return this.parts.log.segments.find((segment) => this.fedTo(segment) < this.unfedTo(segment))
  }

  private unfedTo(segment: Segment): number {
    return this.liveRuns.get(segment)?.from ?? segment.length
  }

  private fedTo(segment: Segment): number {
    return this.sinceStartOver === undefined ? this.parts.log.fedTo(segment) : (this.sinceStartOver.get(segment) ?? 0)
  }

  private noteFed(segment: Segment, to: number): void {
    this.sinceStartOver?.set(segment, to)
    this.parts.log.noteFed(segment, { index: this.keyIndex, to })
  }
}

function tryLanes(lanes: readonly KeyLane[]): Feeding {
  const feeding = Object.assign(new Feeding(), { awaited: 0 })
  for (const lane of lanes) lane.add(feeding)
  return feeding
}
