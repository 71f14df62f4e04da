import { createCache, formatDuration, HOME_CELLS, LIMITS, obtain } from '@siftcast/schema'
import { Quota } from '../base/quota.js'
import { Bounds } from '../log/bounds.js'
import { LogUsage, type Log } from '../log/log.js'
import { Recovery } from '../log/recovery.js'
import { maxSegmentsOf, Retention } from '../log/retention.js'
import { Rewriter } from '../log/rewriter.js'
import type { Batch } from '../model/batch.js'
import { SCHEMA_INDEX, type Cell } from '../model/cell.js'
import { mayHavePublished, mayPublish, ownerOf } from '../model/schema-record.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Schemas } from '../schemas/schemas.js'
import type { KnownPeers } from '../store/known-peers.js'
import type { Answer, Head, HolderMessage, Question } from '../wire/messages.js'
import { Absentees, type Standing } from './absentees.js'
import { countLog } from './counts.js'
import { FileCheck } from './file-check.js'
import { readRecentPage, readsHistory, refuseHidden } from './hiding.js'
import { Keeper, type KeeperParts } from './keeper.js'
import { readPage } from './pages.js'
import { answerScan } from './scans.js'

const MAX_LIVE_RUNS = 65_536
const VACANT_MS = 10_000

type LogQuestion = Extract<
  Question,
  { type: 'publish' | 'pull' | 'scan' | 'survey' | 'feedKeys' | 'feedAgain' | 'lookUp' | 'count' }
>

/** All the logs that this peer keeps, within its bounds. */
export class Logs {
  readonly bounds: Bounds
  readonly recovery: Recovery
  readonly sessionHeads: Quota
  private readonly retention: Retention
  private readonly quota: Quota
  private readonly keepers = new Map<string, Keeper>()
  private readonly byDomain = new Map<string, Set<Keeper>>()
  private sweptInVainMs = -Infinity
  /** It gave logs away when its disk failed. If it is a root after that, it is because their holders are gone. */
  private hasGivenAway = false
  private readonly usage = new LogUsage()
  private readonly absentees: Absentees
  private readonly fileCheck: FileCheck
  private readonly context: Context
  private readonly parts: KeeperParts

  constructor(
    parts: Pick<KeeperParts, 'context' | 'overlay' | 'requests' | 'trees' | 'journal' | 'files'>,
    private readonly schemas: Schemas,
    private readonly knownPeers: KnownPeers,
  ) {
    this.context = parts.context
    this.absentees = new Absentees(parts.context, parts.overlay)
    const rewriter = new Rewriter(parts.context)
    this.fileCheck = new FileCheck(parts.context, rewriter, () => this.all().map(({ log }) => log))
    this.retention = new Retention(parts.context, rewriter)
    this.bounds = new Bounds(parts.context, this.usage, rewriter, (domain) =>
      domain === undefined ? this.all().map(({ log }) => log) : this.logsOf(domain).filter((log) => log.archive),
    )
    this.sessionHeads = new Quota(parts.context.settings.maxSessionHeads)
    this.quota = new Quota(parts.context.settings.maxLogs)
    this.parts = {
      ...parts,
      schemas: schemas.known,
      sessionHeads: this.sessionHeads,
      usage: this.usage,
      rewriter,
      bounds: this.bounds,
      liveWrites: createCache(MAX_LIVE_RUNS),
      onGrown: (log) => this.bound(log),
      onReleased: (keeper) => {
        this.hasGivenAway ||= keeper.log.failure !== undefined
        this.drop(keeper)
      },
    }
    this.recovery = new Recovery(
      this.parts,
      (cell) => (this.keepers.get(cell.id) ?? this.add(cell, this.context.peer)).log,
    )
  }

  get mayBeLarge(): boolean {
    return this.usage.history > this.context.settings.minBacklogBytes
  }

  all(): Keeper[] {
    return [...this.keepers.values()]
  }

  holds(domain: string): boolean {
    return this.byDomain.has(domain)
  }

  headsAsRoot(cell: Cell): Head[] {
    return this.keepers.get(cell.id)?.root?.appender.heads() ?? []
  }

  answer(cell: Cell, question: LogQuestion, respond: Respond, asker: Link | undefined): void {
    const isHidden = this.schemas.known.get(cell.domain)?.hidesHistory(this.context.wallMs) === true
    if (isHidden && readsHistory(question)) return respond(refuseHidden(cell))
    if (question.type === 'pull') {
      const keeper = this.keepers.get(cell.id)
      const source = keeper?.root && {
        log: keeper.log,
        length: keeper.root.appender.readableLength(keeper.log.segment(question.epoch)),
      }
      const read = isHidden ? readRecentPage : readPage
      return read(this.context, source, question, asker, (answer) => {
        const isDamaged = answer.type === 'page' && answer.trim.damaged === true
        const mayWait = isDamaged && keeper?.root?.holders.mayMend(question.epoch, question.from) !== false
        respond(mayWait ? RETRY_BUSY : answer)
      })
    }
    if (question.type === 'feedAgain') {
      this.keepers.get(cell.id)?.root?.feeder?.startOver()
      return respond({ type: 'held', subscribers: false })
    }
    const keeper = this.keeperOf(cell, asker?.peer)
    if (keeper === undefined) return respond({ type: 'refused', reason: this.logLimit })
    const { root } = keeper
    if (root === undefined) return respond(RETRY_BUSY)
    if (question.type === 'count') {
      const source = {
        log: keeper.log,
        root,
        standing: this.standingOf(keeper.log),
        siblings: this.logsOf(cell.domain),
      }
      return respond(countLog(this.context, source, question, asker))
    }
    if (question.type === 'scan') {
      const survey = (surveyed: Respond): void => root.survey({}, () => this.standingOf(keeper.log), surveyed)
      return answerScan(this.context, { log: keeper.log, root, survey }, question, asker, respond)
    }
    if (question.type === 'survey') return root.survey(question, () => this.standingOf(keeper.log), respond)
    if (question.type === 'lookUp')
      return root.keys.lookUp(question.key, () => this.standingOf(keeper.log), respond, asker)
    if (question.type === 'feedKeys') return root.keys.feed(question.writes, respond)
    if (keeper.log.isKeyCell)
      return respond({ type: 'refused', reason: 'a key cell takes events only from home roots' })
    if (ownerOf(cell.domain) !== undefined) this.schemas.watch(cell.domain)
    const { batch } = question
    // A holder with a newer schema may have left the batch out. That schema came ahead of its confirmation.
    const isDisowned = (): boolean => !mayHavePublished(this.schemas.known.get(cell.domain), batch.header)
    root.publish(
      question,
      () => this.judge(batch),
      (answer) => respond(answer.type === 'held' && isDisowned() ? this.refuseStranger(batch) : answer),
    )
  }

  onMessage(link: Link, message: HolderMessage): void {
    const { cell } = message
    if (message.type !== 'hold' && message.type !== 'offer') return this.keepers.get(cell.id)?.onMessage(link, message)
    const mayOpen = link.full || link.leaving
    const { role, preparation } = this.parts.overlay
    const takesLogs = role === 'full' || (preparation.hasBegun && message.type === 'hold')
    // A root speaks for all who publish through it, and has held each of them to a quota already.
    const sponsor = message.type === 'hold' ? undefined : link.peer
    const keeper = mayOpen && (takesLogs ? this.keeperOf(cell, sponsor) : this.keepers.get(cell.id))
    if (keeper) return keeper.onMessage(link, message)
    const limit = mayOpen && takesLogs ? this.logLimit : undefined
    if (message.type === 'hold') link.send({ type: 'decline', cell, session: message.session, limit })
  }

  /** Copies to a newcomer the large logs that it will hold, and tells it whether they are still on their way. */
  onPrepare(link: Link): void {
    const { nowMs, settings } = this.context
    // Each question costs a look at all logs, and an honest peer asks once a heartbeat.
    if (link.full || link.addresses.length === 0 || nowMs - link.preparingMs < settings.heartbeatMs / 2) return
    link.preparingMs = nowMs
    const large = this.all().filter(({ log }) => log.history !== undefined && log.bytes > settings.minBacklogBytes)
    const underWay = large.filter(({ root }) => root?.holders.prepare(link))
    link.send({ type: 'prepared', hasMore: underWay.length > 0 })
  }

  /** A link outside the view changes no route when it ends, and may have carried sessions all the same. */
  onLinkEnded(link: Link): void {
    this.absentees.onLinkEnded(link)
    if (this.sessionHeads.shareOf(link.peer) > 0) this.context.defer('reroute', this.reroute)
  }

  onSchema(domain: string): void {
    if (!this.holds(domain)) return
    for (const log of this.logsOf(domain)) log.followSchema()
    // The number of holders may have changed too.
    this.context.defer('reroute', this.reroute)
  }

  readonly reroute = (): void => {
    for (const keeper of this.keepers.values()) keeper.reroute()
  }

  tick(): void {
    this.absentees.tick()
    if (this.parts.journal.enabled) this.fileCheck.tick()
    for (const keeper of this.keepers.values()) {
      keeper.log.followSchema()
      this.retention.expire(keeper.log)
      this.retention.boundSegments(keeper.log)
      this.bounds.enforce(keeper.log)
      keeper.tick()
      if (keeper.vacant && this.context.nowMs - keeper.usedMs > VACANT_MS) this.drop(keeper)
    }
  }

  private get logLimit(): string {
    const { peer, settings } = this.context
    return `${peer} has no room for another log: it keeps ${settings.maxLogs} at most (maxLogs); use fewer domains, or add full peers`
  }

  private standingOf(log: Log): Standing | undefined {
    if (this.hasGivenAway) return 'lacking'
    const standing = this.absentees.standingOf(log)
    if (standing === 'lacking' || !this.knownPeers.awaitsHoldersOf(log.cell)) return standing
    return this.knownPeers.isPatient || standing === 'waiting' ? 'waiting' : 'lacking'
  }

  /** Whether a root may append the batch: true, a refusal, or undefined until it knows the owner's latest schema. */
  private judge(batch: Batch): Answer | true | undefined {
    const { domain, publisher, timeMs } = batch.header
    const { wallMs } = this.context
    const refusal = (reason: string): Answer => ({ type: 'refused', reason })
    if (Math.abs(timeMs - wallMs) > LIMITS.clockSkewMs) {
      const limit = formatDuration(LIMITS.clockSkewMs)
      return refusal(`the publisher's clock and the root's differ by more than the limit of ${limit}; set both right`)
    }
    if (ownerOf(domain) !== undefined && !this.schemas.isCurrent(domain)) return undefined
    return mayPublish(domain, this.schemas.known.get(domain), publisher) || this.refuseStranger(batch)
  }

  private refuseStranger({ header: { domain, publisher } }: Batch): Answer {
    this.context.counters.unauthorised++
    const reason = `${publisher} is not among the publishers of ${domain}; its owner can add it to the schema`
    return { type: 'refused', reason }
  }

  /** A new log counts against the quota of its `sponsor`, if it has one. */
  private keeperOf(cell: Cell, sponsor: string | undefined): Keeper | undefined {
    let keeper = this.keepers.get(cell.id)
    if (keeper === undefined) {
      if (cell.index === SCHEMA_INDEX || cell.tapped || !this.makeRoom(sponsor)) return undefined
      keeper = this.add(cell, sponsor ?? this.context.peer)
      keeper.reroute()
    } else if (keeper.root === undefined) {
      // The routes may have changed earlier in this same input.
      keeper.reroute()
    }
    keeper.usedMs = this.context.nowMs
    return keeper
  }

  private add(cell: Cell, sponsor: string): Keeper {
    const keeper = new Keeper(this.parts, cell, sponsor)
    this.keepers.set(cell.id, keeper)
    this.count(keeper, 1)
    return keeper
  }

  private count(keeper: Keeper, change: 1 | -1): void {
    const { domain } = keeper.log.cell
    const keepers = obtain(this.byDomain, domain, () => new Set())
    keepers[change === 1 ? 'add' : 'delete'](keeper)
    if (keepers.size === 0) this.byDomain.delete(domain)
    this.usage.logs += change
    this.quota.add(keeper.sponsor, change)
  }

  /** At the bound, empty logs make way, and then those that are only stubs: the ones unused the longest first. */
  private makeRoom(sponsor: string | undefined): boolean {
    const { nowMs, settings } = this.context
    const fits = (): boolean =>
      sponsor === undefined ? this.keepers.size < settings.maxLogs : this.quota.allows(sponsor, 1)
    if (fits()) return true
    if (nowMs - this.sweptInVainMs < settings.heartbeatMs) return false
    const spent = this.all().filter((keeper) => keeper.log.bytes === 0 && (keeper.root?.idle ?? true))
    spent.sort((a, b) => Number(b.vacant) - Number(a.vacant) || a.usedMs - b.usedMs)
    const wanted = HOME_CELLS + settings.maxLogs / 64
    for (const keeper of spent.slice(0, wanted)) this.drop(keeper)
    if (spent.length < wanted) this.sweptInVainMs = nowMs
    return fits()
  }

  private bound(log: Log): void {
    if (log.history === undefined || log.segments.length > maxSegmentsOf(log)) this.retention.boundSegments(log)
    this.bounds.enforce(log)
    this.context.defer('reviewBounds', this.bounds.review)
  }

  private logsOf(domain: string): Log[] {
    return Array.from(this.byDomain.get(domain) ?? [], ({ log }) => log)
  }

  private drop(keeper: Keeper): void {
    const { log } = keeper
    keeper.drop()
    this.keepers.delete(log.cell.id)
    this.count(keeper, -1)
    // A peer that is stopping keeps what it has on disk: it may be the first of its network to come back.
    if (this.parts.overlay.role !== 'leaving') for (const segment of log.segments.toReversed()) log.dropSegment(segment)
  }
}
