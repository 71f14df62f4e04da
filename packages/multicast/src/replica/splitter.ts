import { Backoff } from '../base/backoff.js'
import { Rate } from '../base/rate.js'
import { run, wait, type Steps } from '../base/steps.js'
import type { Log } from '../log/log.js'
import { MAX_SHARDS, shardOf, shardsOf, type Cell } from '../model/cell.js'
import type { Sharding } from '../model/sharding.js'
import type { Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Publish, Seal, ShardReport } from '../wire/messages.js'
import type { Absentees, Standing } from './absentees.js'
import type { Appender } from './appender.js'
import { RollCall, type RollCallParts } from './roll-call.js'
import { REPORT_EVERY_MS } from './shard-root.js'

/** With 8 home cells, a domain then has a log for every second peer. */
const PEERS_PER_SHARD = 16
const MIN_SHARDS = 2
/** Shards merge once the root that split them would be at this share of its capacity. */
const COOL_SHARE = 0.25
const CALM_MS = 15_000
/** Each generation costs a message in every shard's tree. */
const SPACING_MS = 1000
/** How far another peer's word can move the generation at once. */
const MAX_LEAP = 2 ** 32
/** A generation follows the last by a random step of so many hex digits, so two sides of a partition draw different ones. */
const STEP_DIGITS = 3

export type SplitterParts = RollCallParts

interface HomeRoot {
  readonly appender: Appender
  readonly hasResigned: boolean
  /** It may begin a segment, and has what its holders have. */
  readonly isSettled: boolean
  proclaim: (seal: Seal, respond: Respond) => void
  advance: () => void
}

/**
 * What a home cell's root does to split it and to merge it. A change first seals each shard with a marker, so that the old
 * generation has ended, and then puts one in the home log. Only once that is held is anyone told of the new one.
 */
export class Splitter {
  private readonly context: Context
  private readonly events: Rate
  private isChanging = false
  /** How many of the log's markers the present generation follows. Undefined until the log is whole. */
  private markers: number | undefined
  /** What shards have reported beyond what the log says. */
  private claimed = { generation: 0, widest: 0, isActive: false }
  /** If the last change was to name shards that the log did not, how many there are. */
  private foundShards = 0
  private readonly rollCall: RollCall
  private readonly reports = new Map<number, { eventsPerSecond: number; atMs: number }>()
  private lastPublisher = ''
  private alternatedMs = -Infinity
  private changedMs = -Infinity
  private readonly beganMs: number
  private busyMs: number
  private activeMs: number

  constructor(
    private readonly parts: SplitterParts,
    private readonly log: Log,
    private readonly root: HomeRoot,
  ) {
    this.context = parts.context
    this.events = new Rate(parts.context.settings.heartbeatMs)
    this.rollCall = new RollCall(parts, log.cell, (sharding) => {
      if (sharding !== undefined) this.claim(sharding, false)
      this.context.defer('advanceLog', root.advance)
    })
    this.beganMs = this.busyMs = this.activeMs = parts.context.nowMs
  }

  get sharding(): Sharding {
    return this.log.sharding
  }

  /** Another root has gone on without this one, or may have. */
  private get isOutdated(): boolean {
    const { markers, claimed, sharding } = this
    if (markers === undefined) return sharding.generation > 0 || claimed.widest > 0
    if (claimed.generation > sharding.generation || claimed.widest > sharding.widest) return true
    if (claimed.isActive && sharding.dormant) return true
    return this.log.markers > markers
  }

  private get isAtRest(): boolean {
    return !this.isChanging && this.markers !== undefined && !this.isOutdated
  }

  /** In a smaller network the 8 home cells already have most peers as roots or holders. */
  private get hasCompany(): boolean {
    return this.parts.overlay.view.size >= this.context.settings.minPeersForIndices
  }

  private get maySplit(): boolean {
    return !this.log.isTotallyOrdered && !this.parts.overlay.links.knowsFirstRelease
  }

  /** True if the batch belongs in this log, or undefined to wait. */
  admit({ batch, generation }: Publish): Answer | true | undefined {
    if (this.isChanging || this.isOutdated) return undefined
    const { sharding } = this
    // The publisher knows more than the log, which may have been lost. If so, its shards are about to report.
    const mayYetLearn = !this.root.isSettled || this.context.nowMs - this.beganMs < 2 * REPORT_EVERY_MS
    if ((generation ?? 0) > sharding.generation && mayYetLearn) return undefined
    // No split would take its publisher elsewhere, so it is no reason for one.
    if (generation === undefined) return true
    if (sharding.shards > 0 && !this.log.isTotallyOrdered) return { type: 'sharded', sharding }
    if (batch.header.publisher !== this.lastPublisher && this.lastPublisher !== '')
      this.alternatedMs = this.context.nowMs
    this.lastPublisher = batch.header.publisher
    this.events.add(batch.length)
    return true
  }

  /** Gives the attempt that answers it. */
  onReport({ shard, sharding, eventsPerSecond, active }: ShardReport): () => Answer | undefined {
    const { nowMs } = this.context
    this.reports.set(shard, { eventsPerSecond, atMs: nowMs })
    if (active) this.activeMs = nowMs
    this.claim(sharding, active)
    return () => (this.isAtRest ? { type: 'sharded', sharding: this.sharding } : undefined)
  }

  /** For a reader. Undefined if the log leads to whatever shards there are. */
  standing(absentees: Absentees): Standing | undefined {
    const { widest } = this.sharding
    if (this.claimed.widest > widest || (this.isChanging && this.foundShards > 0)) return 'waiting'
    // Their marker was refused.
    if (this.foundShards > widest) return 'lacking'
    const sinceMs = widest > 0 ? undefined : absentees.doubtSinceMs(this.log.cell)
    return sinceMs === undefined ? undefined : this.rollCall.standingSince(sinceMs)
  }

  /** A root that this cell's events pass through is at this `share` of its capacity. */
  relieve(share: number): void {
    const { overlay } = this.parts
    const { context, events } = this
    if (!this.isAtRest || !this.maySplit || !this.hasCompany) return
    // A lone publisher would only take its load along.
    if (this.sharding.shards > 0 || context.nowMs - this.alternatedMs > CALM_MS) return
    const shards = Math.ceil(overlay.view.networkSize / PEERS_PER_SHARD)
    this.begin({
      shards: Math.min(MAX_SHARDS, Math.max(MIN_SHARDS, shards)),
      mergeBelow: events.perSecond * Math.min(0.5, COOL_SHARE / share),
    })
  }

  /** A new root cannot know what its shards were last told, unless they have long been at rest. */
  advance(): void {
    const isNew = this.markers === undefined
    if (this.isChanging || !(isNew || this.isOutdated) || !this.root.isSettled) return
    this.markers ??= this.log.markers
    if (this.isOutdated ? this.context.nowMs - this.changedMs >= SPACING_MS : !this.sharding.dormant) this.begin({})
  }

  tick(): void {
    const { context, events, log } = this
    const { nowMs, load } = context
    if (this.sharding.dormant && !this.hasCompany) return
    events.tick(nowMs)
    if (load.isHotFrom(events.perSecond * (log.replicas + (this.root.appender.tree?.size ?? 0))))
      this.relieve(load.share)
    if (!this.isAtRest) return
    const { shards, dormant, mergeBelow } = this.sharding
    let eventsPerSecond = events.perSecond
    for (const report of this.reports.values())
      if (nowMs - report.atMs < 3 * REPORT_EVERY_MS) eventsPerSecond += report.eventsPerSecond
    if (eventsPerSecond > mergeBelow) this.busyMs = nowMs
    if (shards > 0 && (!this.maySplit || nowMs - this.busyMs > CALM_MS)) this.begin({ shards: 0 })
    else if (shards === 0 && !dormant && nowMs - this.activeMs > CALM_MS) this.begin({ dormant: true })
  }

  private claim({ generation, widest }: Sharding, isActive: boolean): void {
    const { claimed } = this
    this.claimed = {
      generation: Math.max(claimed.generation, Math.min(generation, this.sharding.generation + MAX_LEAP)),
      widest: Math.max(claimed.widest, widest),
      isActive: claimed.isActive || isActive,
    }
  }

  private begin(news: Partial<Sharding>): void {
    const { sharding, claimed, context, log } = this
    const shards = this.maySplit ? (news.shards ?? sharding.shards) : 0
    const generation =
      Math.max(sharding.generation, claimed.generation) + 1 + parseInt(context.draw().slice(0, STEP_DIGITS), 16)
    const widest = Math.max(sharding.widest, claimed.widest, shards)
    if (shards > 0 && sharding.shards === 0) context.counters.cellSplits++
    if (shards === 0 && sharding.shards > 0) context.counters.cellMerges++
    this.isChanging = true
    this.foundShards = claimed.widest > sharding.widest ? claimed.widest : 0
    this.markers = log.markers + 1
    this.claimed = { generation: 0, widest: 0, isActive: false }
    run(this.changing({ ...sharding, dormant: false, ...news, generation, shards, widest }, claimed.generation))
  }

  private *changing(sharding: Sharding, after: number): Steps {
    const { context, log, root } = this
    const { generation, widest } = this.sharding
    const seal = (cell: Cell) => (respond: Respond) =>
      this.parts.requests.ask(cell, { type: 'seal', sharding, after: shardOf(cell) > widest ? 0 : generation }, respond)
    yield* wait((done) => {
      let unsealed = 1 + sharding.widest
      const onSealed = (): void => (--unsealed === 0 ? done() : undefined)
      for (const cell of shardsOf(log.cell, sharding.widest)) this.persist(seal(cell), onSealed)
      onSealed()
    })
    yield* wait((done) => this.persist((respond) => root.proclaim({ type: 'seal', sharding, after }, respond), done))
    this.isChanging = false
    this.changedMs = this.busyMs = this.activeMs = context.nowMs
    context.defer('advanceLog', root.advance)
  }

  /** Asks until a marker is held. A root that refuses is as a rule about to hand its log over, so that is waited for a while. */
  private persist(ask: (respond: Respond) => void, done: () => void): void {
    const { context, root } = this
    const backoff = new Backoff()
    const patientUntilMs = context.nowMs + CALM_MS
    const onAnswer: Respond = ({ type }) => {
      if (type === 'held' || (type !== 'retry' && context.nowMs >= patientUntilMs)) return done()
      context.after('sealAgain', backoff.next(), () => root.hasResigned || ask(onAnswer))
    }
    if (!root.hasResigned) ask(onAnswer)
  }
}
