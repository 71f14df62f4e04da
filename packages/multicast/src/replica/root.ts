import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { EntryPlace, Log } from '../log/log.js'
import { maxSegmentsOf } from '../log/retention.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { epochAfter } from '../model/epoch.js'
import { REQUEST_TIMEOUT_MS, RETRY_BUSY, RETRY_ROUTE, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Tree } from '../tree/tree.js'
import type { Trees } from '../tree/trees.js'
import type { Answer, Entry, Head, Question } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import type { HolderSet } from './holder-set.js'

/** How long a new root waits for a silent peer to say what it has. */
const ASK_PATIENCE_MS = 1000
/** How long a batch waits here for `minReplicas` holders. Told at once, its publisher would resend it without pause. */
const SHORTFALL_PATIENCE_MS = 3000
const MIN_PROGRESS_BYTES = 64 * 1024

type Publish = Extract<Question, { type: 'publish' }>

/** A request that is answered once `attempt` gives an answer. */
interface Parked {
  attempt: () => Answer | undefined
  respond: Respond
  sinceMs: number
}

/**
 * This peer as the root of one log. It appends batches, and once the holders have them, sends them down the tree and
 * acknowledges them. In that order, a subscriber never hears of an entry that a crash of the root could take back.
 */
export class Root {
  private open: Segment | undefined
  /** How much of the open segment has gone down the tree. */
  private announced = 0
  private unannounced: Entry[] = []
  /** How much of it a fetch has been told of, which is more if that found the holders absent. */
  private surveyed = 0
  /** How many entries the segments after the open one had when it was last announced. */
  private laterEntries = 0
  private parked: Parked[] = []
  private askedAround = false
  private resigned = false
  private progress = { atMs: -Infinity, entries: 0, bytes: 0 }

  constructor(
    private readonly context: Context,
    private readonly trees: Trees,
    private readonly log: Log,
    readonly holders: HolderSet,
  ) {
    this.progress.atMs = context.nowMs
    if (log.segments.length > 0) context.counters.rootChanges++
    context.after('awaitHolders', ASK_PATIENCE_MS, () => {
      this.askedAround = true
      if (this.parked.length > 0) this.advance()
    })
  }

  get idle(): boolean {
    return this.parked.length === 0 && !this.holders.expectsMore
  }

  private get tree(): Tree | undefined {
    const tree = this.trees.get(this.log.cell)
    return tree?.isRoot ? tree : undefined
  }

  /** A reader that heard of a segment which no holder has would take this root's crash for a loss. */
  private get isOpenUnheld(): boolean {
    return this.open !== undefined && this.announced === 0 && this.holders.heldLength(this.open) === 0
  }

  /** As a holder it was given new entries ahead of old ones, and readers must not take them in that order. */
  private get awaitsMiddle(): boolean {
    const { log, holders } = this
    const mayCome = !this.askedAround || (holders.expectsMore && log.failure === undefined)
    return this.open === undefined && log.isShort && mayCome
  }

  /** The newest, as many as fit in a message. */
  heads(shown = this.announced): Head[] {
    if (this.awaitsMiddle) return []
    const { headsPerMessage } = WIRE_LIMITS
    return this.headsOf(this.log.segments.slice(-headsPerMessage - 1), shown).slice(-headsPerMessage)
  }

  appendsTo(epoch: string): boolean {
    return this.open?.epoch === epoch
  }

  readableLength(segment: Segment | undefined): number {
    return segment === this.open ? Math.max(this.announced, this.surveyed) : (segment?.length ?? 0)
  }

  /** `verdict` is asked just before the append. It gives undefined to wait, and true to go ahead. */
  publish(question: Publish, verdict: () => Answer | true | undefined, respond: Respond): void {
    const { batch, after, minReplicas = 1 } = question
    const patientUntilMs = this.context.nowMs + SHORTFALL_PATIENCE_MS
    let entry: EntryPlace | undefined
    this.park(respond, () => {
      const { failure } = this.log
      if (failure !== undefined) return { type: 'refused', reason: `the root cannot store history: ${failure}` }
      const { limit } = this.holders
      if (limit !== undefined) return { type: 'refused', reason: limit }
      const shortfall = this.shortfallOf(Math.max(minReplicas, this.log.minReplicas))
      if (shortfall?.type === 'retry' && this.context.nowMs < patientUntilMs) return undefined
      if (shortfall !== undefined) return shortfall
      if (entry === undefined) {
        const allowed = this.askedAround && !this.awaitsMiddle && !this.isOpenInBacklog() ? verdict() : undefined
        if (allowed !== true) return allowed
        entry = this.log.find(batch)
        if (entry === undefined && !this.hasPredecessor(batch, after)) {
          return this.holders.expectsMore ? RETRY_BUSY : { type: 'retry', cause: 'predecessor' }
        }
        entry ??= this.append(batch)
      }
      if (entry.position >= this.holders.heldLength(entry.segment)) {
        // Readers drop the repeat.
        if (this.holders.awaitsBacklog(entry.segment) && !this.isOpenInBacklog()) entry = this.append(batch)
        return undefined
      }
      return { type: 'held', subscribers: this.tree !== undefined }
    })
  }

  /** Answers with the heads once every holder has given what it has, so that a fetch is whole. `standing` speaks for absent ones. */
  survey(from: string | undefined, standing: () => Standing | undefined, respond: Respond): void {
    const { holders, open, log } = this
    // An entry supersedes older values from its append on, so the heads must not stop short of it.
    const appended = open?.length ?? 0
    this.park(respond, () => {
      if (holders.limit !== undefined) return { type: 'refused', reason: holders.limit }
      const verdict = standing()
      // With a failed disk it waits for no copies, since it cannot take them.
      const awaitsCopies = holders.expectsMore && log.failure === undefined
      if (verdict === 'waiting' || !holders.answered || awaitsCopies) return undefined
      if (!holders.complete) {
        if (verdict === undefined) return undefined
        // These entries will not be announced until the holders are back.
        if (open === this.open && log.failure === undefined) this.surveyed = Math.max(this.surveyed, appended)
      }
      if (this.readableLength(open) < appended && log.failure === undefined) return undefined
      return {
        type: 'surveyed',
        ...(from === undefined ? { heads: this.heads(this.readableLength(this.open)) } : this.headsFrom(from)),
        holdersAbsent: verdict === 'lacking' || holders.expectsMore,
      }
    })
  }

  readonly advance = (): void => {
    if (this.resigned) return
    this.askedAround ||= this.holders.answered
    this.closeIfCrowdedOut()
    this.announce()
    this.closeIfInBacklog()
    const answered: [Respond, Answer][] = []
    this.parked = this.parked.filter(({ attempt, respond }) => {
      const answer = attempt()
      if (answer !== undefined) answered.push([respond, answer])
      return answer === undefined
    })
    // An event goes out before its acknowledgement does, since the delay of the first is what users feel.
    if (answered.some(([, answer]) => answer.type === 'held')) this.announce()
    for (const [respond, answer] of answered) respond(answer)
    this.holders.sync()
  }

  tick(): void {
    const { nowMs, settings } = this.context
    for (const mirror of this.holders.all()) mirror.link.keep()
    this.parked = this.parked.filter(({ respond, sinceMs }) => {
      if (nowMs - sinceMs <= REQUEST_TIMEOUT_MS) return true
      respond(RETRY_BUSY)
      // Only their requests counted these batches against a quota. Readers can pull them from the log.
      this.unannounced = []
      return false
    })
    this.closeIfCrowdedOut()
    if (this.progress.entries > 0 && nowMs - this.progress.atMs >= settings.progressMs) this.spread([], true)
    // Once it is closed, the subscribers know that they have all of it, and need no gap should its holders be lost.
    if (this.open?.isEmpty === true && this.unannounced.length === 0) this.close()
    this.holders.choose()
    this.advance()
  }

  resign(): void {
    this.tree?.setHeads([this.heads().map((head) => ({ ...head, open: false }))])
    for (const { respond } of this.parked.splice(0)) respond(RETRY_ROUTE)
    this.holders.releaseAll()
    this.resigned = true
  }

  /** The predecessor rule: without it, a change of root between two batches could swap them. */
  hasPredecessor(batch: Batch, after: number | undefined): boolean {
    return after === undefined || (this.log.newestOf(batch.source)?.first ?? -1) >= after
  }

  private headsOf(segments: Segment[], shown: number): Head[] {
    const { open } = this
    return segments
      .filter((segment) => !(segment === open && shown === 0 && this.isOpenUnheld))
      .map((segment) => ({
        epoch: segment.epoch,
        length: segment === open ? shown : segment.length,
        open: segment === open,
      }))
  }

  private headsFrom(asked: string): { from: string; heads: Head[] } {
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

  /** An acknowledgement waits for every chosen holder, so it is enough that there are so many. */
  private shortfallOf(minReplicas: number): Answer | undefined {
    const { peer, settings } = this.context
    const count = 1 + this.holders.size
    if (count >= minReplicas) return undefined
    const need = `${this.log.cell.domain} needs ${minReplicas} holders (minReplicas)`
    if (minReplicas <= settings.maxReplicas)
      return { type: 'retry', cause: 'busy', reason: `${need}, and has only ${count}; start more full peers` }
    const reason = `${need}, and its root ${peer} allows ${settings.maxReplicas} (maxReplicas); raise that limit`
    return { type: 'refused', reason }
  }

  private park(respond: Respond, attempt: Parked['attempt']): void {
    this.parked.push({ attempt, respond, sinceMs: this.context.nowMs })
    this.context.defer('advanceLog', this.advance)
  }

  private append(batch: Batch): EntryPlace {
    // Readers take segments in order of epoch, so a batch must not land in an earlier one than its predecessor.
    if (this.open !== undefined && (this.log.newestOf(batch.source)?.epoch ?? '') > this.open.epoch) this.close()
    if (this.open === undefined) {
      const known = [...this.log.segments.map((segment) => segment.epoch), ...this.holders.epochs]
      this.open = this.log.addSegment(epochAfter(known, this.context.wallMs, this.context.draw()))
    }
    for (const mirror of this.holders.all()) mirror.onGrown(this.open.epoch)
    const entry = this.log.append(this.open, batch)
    this.unannounced.push({ position: entry.position, ageMs: 0, batch })
    return entry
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

  private isOpenInBacklog(): boolean {
    return this.open !== undefined && this.holders.isInBacklog(this.open)
  }

  /** New entries get a new segment, which a holder that is far behind can take at once. */
  private closeIfInBacklog(): void {
    const { open } = this
    if (open === undefined || !this.isOpenInBacklog()) return
    if (this.announced === open.length || this.holders.awaitsBacklog(open)) this.close()
  }

  private announce(): void {
    this.revealIfOvertaken()
    const held = this.open === undefined ? 0 : this.holders.heldLength(this.open)
    this.announced = Math.max(this.announced, Math.min(held, this.unannounced[0]?.position ?? held))
    this.tree?.setHeads([this.heads()])
    while (this.announced < held) {
      let bytes = 0
      const entries = this.unannounced.slice(0, Math.min(held - this.announced, WIRE_LIMITS.entriesPerMessage))
      const span: Entry[] = []
      // Nothing overtakes a span that has begun to leave, so none is longer than it must be.
      for (const entry of entries) {
        if (bytes > 0 && bytes + entry.batch.size > WIRE_LIMITS.batchBytes) break
        span.push(entry)
        bytes += entry.batch.size
      }
      this.unannounced.splice(0, span.length)
      this.progress.entries += span.length
      this.progress.bytes += bytes
      // A quiet branch must hear of progress before the byte bound trims the log past its cursor.
      this.spread(span, this.progress.bytes > Math.max(MIN_PROGRESS_BYTES, this.log.assuredBytes / 8))
    }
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
    tree?.spread(0, { epoch: this.open.epoch, from, to: this.announced, entries }, progress)
  }
}
