import type { Bounds } from '../log/bounds.js'
import type { Log } from '../log/log.js'
import type { EntryPlace } from '../log/resends.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { HOME_INDEX, shardOf } from '../model/cell.js'
import { REQUEST_TIMEOUT_MS, RETRY_BUSY, RETRY_ROUTE, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Trees } from '../tree/trees.js'
import type { Answer, Publish, Question, Seal, ShardReport } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import { Appender } from './appender.js'
import type { HolderSet } from './holder-set.js'
import { KeyFeeder } from './key-feeder.js'
import { KeyRoot, type KeyRootParts } from './key-root.js'
import { PublishFeeding } from './publish-feeding.js'
import { ShardRoot } from './shard-root.js'
import { Splitter, type SplitterParts } from './splitter.js'
import { TotalOrder } from './total-order.js'

/** How long a new root waits for a silent peer to say what it has. */
const ASK_PATIENCE_MS = 1000
/** How long a batch waits here for `minReplicas` holders. Told at once, its publisher would resend it without pause. */
const SHORTFALL_PATIENCE_MS = 3000
/** How long a survey waits for the key cells to be fed. After that, its reader gathers from the home logs. */
const FEEDING_PATIENCE_MS = 2000
/** How long a new root lets a batch wait that may be a resend of one which only a disk has. */
const MEND_PATIENCE_MS = 3000

type Survey = Omit<Extract<Question, { type: 'survey' }>, 'type'>
/** Undefined to wait, and true to go ahead. */
type Verdict = () => Answer | true | undefined

/** A request that is answered once `attempt` gives an answer. */
interface Parked {
  attempt: () => Answer | undefined
  respond: Respond
  sinceMs: number
}

/** This peer as the root of one log. It holds each question until the log and its holders can answer it. */
export class Root {
  readonly appender: Appender
  readonly keys: KeyRoot
  readonly order: TotalOrder
  /** Only a home log has one. */
  readonly splitting: Splitter | ShardRoot | undefined
  hasResigned = false
  private readonly context: Context
  private knownFeeder: KeyFeeder | undefined
  private parked: Parked[] = []
  private askedAround = false
  private readonly mendsUntilMs: number

  constructor(
    private readonly parts: KeyRootParts & SplitterParts & { trees: Trees; bounds: Bounds },
    private readonly log: Log,
    readonly holders: HolderSet,
  ) {
    const context = (this.context = parts.context)
    this.keys = new KeyRoot(parts, log, this)
    this.order = new TotalOrder(context, log, holders)
    if (log.cell.index === HOME_INDEX)
      this.splitting = new (shardOf(log.cell) > 0 ? ShardRoot : Splitter)(parts, log, this)
    const isHidden = (): boolean => this.awaitsEntries
    this.appender = new Appender(
      context,
      parts.trees,
      log,
      holders,
      this.order,
      isHidden,
      () => this.splitting?.sharding,
    )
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

  /** It may begin a segment, and has what its holders have. */
  get isSettled(): boolean {
    return this.takesEntries && !(this.holders.expectsMore && this.log.failure === undefined)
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

  /**
   * As a holder it was given new entries ahead of old ones, and readers must not take them in that order. Or a total order
   * may have gone on without it.
   */
  private get awaitsEntries(): boolean {
    const { log, holders } = this
    const mayCome = !this.askedAround || (holders.expectsMore && log.failure === undefined)
    return this.appender.open === undefined && ((log.isShort && mayCome) || this.order.awaitsHolders)
  }

  private get takesEntries(): boolean {
    const hasSegment = this.appender.open !== undefined || this.order.mayBegin
    return this.askedAround && hasSegment && !this.awaitsEntries && !this.appender.isOpenInBacklog()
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
      if (entry !== undefined && this.order.isLate(entry)) entry = undefined
      if (entry === undefined) {
        let allowed = this.takesEntries ? verdict() : undefined
        if (allowed === true) allowed = feeding.verdict()
        if (allowed !== true) return allowed
        entry = this.log.resends.find(batch)
        if (entry !== undefined && this.order.isLate(entry)) entry = undefined
        if (entry === undefined && this.context.nowMs < this.mendsUntilMs && this.mayYetFind()) return undefined
        if (entry === undefined) {
          const admitted = this.splitting === undefined || this.splitting.admit(question)
          if (admitted !== true) return admitted
          if (!this.hasPredecessor(batch, after))
            return this.holders.expectsMore ? RETRY_BUSY : { type: 'retry', cause: 'predecessor' }
          feeding.reserve((entry = this.appender.append(batch)))
        }
      }
      if (entry.position >= this.holders.heldLength(entry.segment)) {
        if (this.holders.awaitsBacklog(entry.segment) && !this.appender.isOpenInBacklog())
          feeding.reserve((entry = this.appender.repeat(batch, entry)))
        return undefined
      }
      const fed = feeding.feed(entry)
      return fed === true ? { type: 'held', subscribers: this.appender.tree !== undefined } : fed
    })
  }

  /**
   * Ends the present generation in this log with a marker of the next, and answers once that is held. Readers take a marker
   * for proof that they know all before it, so it waits for the earlier generation as a batch does for its predecessor.
   */
  proclaim({ sharding, after }: Seal, respond: Respond): void {
    const { appender, holders, log, context } = this
    const patientUntilMs = context.nowMs + context.settings.predecessorWaitMs
    const hidesEntries = this.splitting instanceof Splitter && sharding.shards + log.sharding.shards > 0
    let marker: Segment | undefined
    this.park(respond, () => {
      if (log.failure !== undefined) return { type: 'refused', reason: log.failure }
      if (holders.limit !== undefined) return { type: 'refused', reason: holders.limit }
      if (log.sharding.generation < after && context.nowMs < patientUntilMs) return undefined
      if (marker === undefined && this.isSettled && appender.finish())
        marker = appender.proclaim(sharding, hidesEntries)
      return marker && holders.heldLength(marker) > 0 ? { type: 'held', subscribers: false } : undefined
    })
  }

  onShardReport(report: ShardReport, respond: Respond): void {
    if (this.splitting instanceof Splitter) this.park(respond, this.splitting.onReport(report))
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
    const { holders, appender, log } = this
    const { open } = appender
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
        if (open === appender.open && log.failure === undefined) appender.showToFetches(appended)
      }
      if (appender.readableLength(open) < appended && log.failure === undefined) return undefined
      return {
        type: 'surveyed',
        ...(from === undefined
          ? { heads: appender.heads(appender.readableLength(appender.open)) }
          : appender.headsFrom(from)),
        holdersAbsent: verdict === 'lacking' || holders.expectsMore,
        ...(log.latest?.shedValues ? { shedValues: log.latest.shedValues } : {}),
      }
    })
  }

  readonly advance = (): void => {
    if (this.hasResigned) return
    this.askedAround ||= this.holders.answered
    this.appender.advance()
    if (this.splitting instanceof Splitter) this.splitting.advance()
    const answered: [Respond, Answer][] = []
    this.parked = this.parked.filter(({ attempt, respond }) => {
      const answer = attempt()
      if (answer !== undefined) answered.push([respond, answer])
      return answer === undefined
    })
    // An event goes out before its acknowledgement does, since the delay of the first is what users feel.
    if (answered.some(([, answer]) => answer.type === 'held')) this.appender.announce()
    for (const [respond, answer] of answered) respond(answer)
    this.holders.sync()
  }

  tick(): void {
    const { nowMs } = this.context
    for (const mirror of this.holders.all()) mirror.link.keep()
    this.parked = this.parked.filter(({ respond, sinceMs }) => {
      if (nowMs - sinceMs <= REQUEST_TIMEOUT_MS) return true
      respond(RETRY_BUSY)
      // Only their requests counted these batches against a quota.
      this.appender.forgetUnannounced()
      return false
    })
    this.appender.tick()
    this.splitting?.tick()
    this.holders.choose()
    this.knownFeeder?.settle()
    this.feeder?.backFill()
    this.advance()
  }

  resign(): void {
    this.appender.tree?.setHeads([this.appender.heads().map((head) => ({ ...head, open: false }))])
    for (const { respond } of this.parked.splice(0)) respond(RETRY_ROUTE)
    this.holders.releaseAll()
    this.knownFeeder?.close()
    this.hasResigned = true
  }

  /** The predecessor rule: without it, a change of root between two batches could swap them. */
  hasPredecessor(batch: Batch, after: number | undefined): boolean {
    return after === undefined || (this.log.resends.newestOf(batch.source)?.first ?? -1) >= after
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
      return feeder.isBlocked || feeder.lacksRoom || context.nowMs >= patientUntilMs ? answer : undefined
    })
  }

  private park(respond: Respond, attempt: Parked['attempt']): void {
    this.parked.push({ attempt, respond, sinceMs: this.context.nowMs })
    this.context.defer('advanceLog', this.advance)
  }

  private mayYetFind(): boolean {
    return !this.log.resends.recallNewest() || this.holders.mendsNewest
  }
}
