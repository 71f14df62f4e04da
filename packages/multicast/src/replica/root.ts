import { firstWhere } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { EntryPlace, Log } from '../log/log.js'
import { maxSegmentsOf } from '../log/retention.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { HOME_INDEX } from '../model/cell.js'
import { epochAfter } from '../model/epoch.js'
import { REQUEST_TIMEOUT_MS, RETRY_BUSY, RETRY_ROUTE, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Tree } from '../tree/tree.js'
import type { Trees } from '../tree/trees.js'
import type { Answer, Entry, Head, Question } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import type { HolderSet } from './holder-set.js'
import { KeyFeeder } from './key-feeder.js'
import { KeyRoot, type KeyRootParts } from './key-root.js'
import { PublishFeeding } from './publish-feeding.js'

/** How long a new root waits for a silent peer to say what it has. */
const ASK_PATIENCE_MS = 1000
/** How long a batch waits here for `minReplicas` holders. Told at once, its publisher would resend it without pause. */
const SHORTFALL_PATIENCE_MS = 3000
/** How long a survey waits for the key cells to be fed. After that, its reader gathers from the home logs. */
const FEEDING_PATIENCE_MS = 2000
/** How long a new root lets a batch wait that may be a resend of one which only a disk has. */
const MEND_PATIENCE_MS = 3000
const MIN_PROGRESS_BYTES = 64 * 1024

type Publish = Extract<Question, { type: 'publish' }>
type Survey = Omit<Extract<Question, { type: 'survey' }>, 'type'>
/** Undefined to wait, and true to go ahead. */
type Verdict = () => Answer | true | undefined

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
  readonly keys: KeyRoot
  hasResigned = false
  private readonly context: Context
  private knownFeeder: KeyFeeder | undefined
  private open: Segment | undefined
  /** How much of the open segment has gone down the tree. */
  private announced = 0
  private unannounced: (Omit<Entry, 'ageMs'> & { appendedMs: number })[] = []
  /** How much of it a fetch has been told of, which is more if that found the holders absent. */
  private surveyed = 0
  /** How many entries the segments after the open one had when it was last announced. */
  private laterEntries = 0
  private parked: Parked[] = []
  private askedAround = false
  private readonly mendsUntilMs: number
  private progress = { atMs: -Infinity, entries: 0, bytes: 0 }

  constructor(
    private readonly parts: KeyRootParts & { trees: Trees },
    private readonly log: Log,
    readonly holders: HolderSet,
  ) {
    const context = (this.context = parts.context)
    this.keys = new KeyRoot(parts, log, this)
    this.progress.atMs = context.nowMs
    this.mendsUntilMs = context.nowMs + MEND_PATIENCE_MS
    if (log.segments.length > 0) context.counters.rootChanges++
    context.after('awaitHolders', ASK_PATIENCE_MS, () => {
      this.askedAround = true
      if (this.parked.length > 0) this.advance()
    })
  }

  get idle(): boolean {
    return this.parked.length === 0 && !this.holders.expectsMore
  }

  /** That of a home log whose domain has `latestBy`. */
  get feeder(): KeyFeeder | undefined {
    const { log, holders, context } = this
    const record = log.cell.index === HOME_INDEX ? this.parts.schemas.get(log.cell.domain) : undefined
    const keyIndex = record?.schema.history && record.keyIndex
    if (keyIndex === this.knownFeeder?.keyIndex) return this.knownFeeder
    this.knownFeeder?.close()
    const latestBy = record?.schema.history?.latestBy ?? []
    const onChanged = (): void => context.defer('advanceLog', this.advance)
    this.knownFeeder =
      keyIndex === undefined ? undefined : new KeyFeeder({ ...this.parts, log, holders }, keyIndex, latestBy, onChanged)
    return this.knownFeeder
  }

  private get tree(): Tree | undefined {
    const tree = this.parts.trees.get(this.log.cell)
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

  private get takesEntries(): boolean {
    return this.askedAround && !this.awaitsMiddle && !this.isOpenInBacklog()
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

  /** `verdict` is asked just before the append. With `latestBy`, the acknowledgement waits for the key cells too. */
  publish(question: Publish, verdict: Verdict, respond: Respond): void {
    const { batch, after, minReplicas = 1 } = question
    const feeding = new PublishFeeding(batch, () => this.feeder)
    let entry: EntryPlace | undefined
    const onAnswer: Respond = (answer) => {
      feeding.abandon()
      respond(answer)
    }
    this.parkWrite(minReplicas, onAnswer, () => {
      if (entry === undefined) {
        let allowed = this.takesEntries ? verdict() : undefined
        if (allowed === true) allowed = feeding.verdict()
        if (allowed !== true) return allowed
        entry = this.log.find(batch)
        if (entry === undefined && this.context.nowMs < this.mendsUntilMs && this.mayYetFind()) return undefined
        if (entry === undefined && !this.hasPredecessor(batch, after)) {
          return this.holders.expectsMore ? RETRY_BUSY : { type: 'retry', cause: 'predecessor' }
        }
        if (entry === undefined) feeding.reserve((entry = this.append(batch)))
      }
      if (entry.position >= this.holders.heldLength(entry.segment)) {
        if (this.holders.awaitsBacklog(entry.segment) && !this.isOpenInBacklog())
          feeding.reserve((entry = this.repeat(batch, entry)))
        return undefined
      }
      const fed = feeding.feed(entry)
      return fed === true ? { type: 'held', subscribers: this.tree !== undefined } : fed
    })
  }

  /** For a key cell, which may append any number of entries. It answers once those that they yielded to are held too. */
  take(verdict: Verdict, appendAll: () => void, respond: Respond): void {
    let unheld: { segment: Segment; length: number }[] | undefined
    this.parkWrite(1, respond, () => {
      if (unheld === undefined) {
        const allowed = this.takesEntries ? verdict() : undefined
        if (allowed !== true) return allowed
        appendAll()
        unheld = this.log.segments
          .filter((segment) => !this.holders.awaitsBacklog(segment))
          .map((segment) => ({ segment, length: segment.length }))
      }
      unheld = unheld.filter(({ segment, length }) => this.holders.heldLength(segment) < length)
      return unheld.length === 0 ? { type: 'held', subscribers: false } : undefined
    })
  }

  /** Answers with the heads once every holder has given what it has, so that a fetch is whole. `standing` speaks for absent ones. */
  survey({ from, keyIndex }: Survey, standing: () => Standing | undefined, respond: Respond): void {
    const { holders, open, log } = this
    // An entry supersedes older values from its append on, so the heads must not stop short of it.
    const appended = open?.length ?? 0
    const onward = keyIndex === undefined ? respond : (answer: Answer): void => this.addFedMs(keyIndex, answer, respond)
    this.park(onward, () => {
      const { obstacle } = this.keys
      if (obstacle !== undefined) return obstacle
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
    if (this.hasResigned) return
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
    this.knownFeeder?.settle()
    this.feeder?.backFill()
    this.advance()
  }

  resign(): void {
    this.tree?.setHeads([this.heads().map((head) => ({ ...head, open: false }))])
    for (const { respond } of this.parked.splice(0)) respond(RETRY_ROUTE)
    this.holders.releaseAll()
    this.knownFeeder?.close()
    this.hasResigned = true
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

  /** A write is attempted only while the log could hold it. */
  private parkWrite(minReplicas: number, respond: Respond, attempt: Parked['attempt']): void {
    const patientUntilMs = this.context.nowMs + SHORTFALL_PATIENCE_MS
    this.park(respond, () => {
      const { failure } = this.log
      if (failure !== undefined) return { type: 'refused', reason: `the root cannot store history: ${failure}` }
      const { limit } = this.holders
      if (limit !== undefined) return { type: 'refused', reason: limit }
      const obstacle = this.keys.obstacle ?? this.shortfallOf(Math.max(minReplicas, this.log.minReplicas))
      if (obstacle === undefined) return attempt()
      return obstacle.type === 'retry' && obstacle.cause === 'busy' && this.context.nowMs < patientUntilMs
        ? undefined
        : obstacle
    })
  }

  private addFedMs(keyIndex: string, answer: Answer, respond: Respond): void {
    const { context } = this
    const feeder = this.hasResigned ? undefined : this.feeder
    if (answer.type !== 'surveyed' || feeder?.keyIndex !== keyIndex) return respond(answer)
    const patientUntilMs = context.nowMs + FEEDING_PATIENCE_MS
    feeder.backFill()
    this.park(respond, () => {
      if (feeder !== this.feeder) return answer
      if (feeder.hasFed(answer.heads))
        return { ...answer, fedMs: Math.floor(Math.min(context.nowMs - feeder.backFilledMs, 2 ** 32)) }
      return feeder.isBlocked || context.nowMs >= patientUntilMs ? answer : undefined
    })
  }

  private park(respond: Respond, attempt: Parked['attempt']): void {
    this.parked.push({ attempt, respond, sinceMs: this.context.nowMs })
    this.context.defer('advanceLog', this.advance)
  }

  append(batch: Batch, how: { ageMs?: number; stamp?: number } = {}): EntryPlace {
    // Readers take segments in order of epoch, so a batch must not land in an earlier one than its predecessor.
    if (this.open !== undefined && (this.log.newestOf(batch.source)?.epoch ?? '') > this.open.epoch) this.close()
    if (this.open === undefined) {
      const known = [...this.log.segments.map((segment) => segment.epoch), ...this.holders.epochs]
      this.open = this.log.addSegment(epochAfter(known, this.context.wallMs, this.context.draw()))
    }
    for (const mirror of this.holders.all()) mirror.onGrown(this.open.epoch)
    const entry = this.log.append(this.open, batch, how)
    this.unannounced.push({
      position: entry.position,
      appendedMs: entry.appendedMs,
      batch,
      stamp: how.stamp,
    })
    return entry
  }

  /** Live readers are not given it: one that began after the original would get it out of order. */
  private repeat(batch: Batch, { appendedMs }: EntryPlace): EntryPlace {
    const entry = this.append(batch, { ageMs: this.context.nowMs - appendedMs })
    entry.segment.repeats = (entry.segment.repeats ?? new Set<number>()).add(entry.position)
    return entry
  }

  private mayYetFind(): boolean {
    return !this.log.recallNewest() || this.holders.mendsNewest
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
