import { createCache, HOME_CELLS, obtain } from '@siftcast/schema'
import { Quota } from '../base/quota.js'
import { Bounds } from '../log/bounds.js'
import { LogUsage, type Log } from '../log/log.js'
import { Recovery } from '../log/recovery.js'
import { maxSegmentsOf, Retention } from '../log/retention.js'
import { Rewriter } from '../log/rewriter.js'
import { GROUPS_INDEX, hasLog, type Cell } from '../model/cell.js'
import type { Link } from '../routing/link.js'
import type { Context } from '../runtime/context.js'
import type { Schemas } from '../schemas/schemas.js'
import type { KnownPeers } from '../store/known-peers.js'
import type { Head, HolderMessage } from '../wire/messages.js'
import { Absentees, type Standing } from './absentees.js'
import { FileCheck } from './file-check.js'
import { Keeper, type KeeperParts } from './keeper.js'
import { Splitter } from './splitter.js'
import { Sweeper } from './sweeper.js'

const MAX_LIVE_RUNS = 65_536
const VACANT_MS = 10_000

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
  private readonly sweeper: Sweeper
  private readonly context: Context
  private readonly parts: KeeperParts

  constructor(
    parts: Pick<KeeperParts, 'context' | 'overlay' | 'requests' | 'trees' | 'journal' | 'files'>,
    schemas: Schemas,
    private readonly knownPeers: KnownPeers,
  ) {
    this.context = parts.context
    this.absentees = new Absentees(parts.context, parts.overlay)
    const rewriter = new Rewriter(parts.context)
    this.fileCheck = new FileCheck(parts.context, rewriter, () => this.all().map(({ log }) => log))
    this.sweeper = new Sweeper({ ...parts, schemas: schemas.known, rewriter })
    this.retention = new Retention(parts.context, rewriter)
    this.bounds = new Bounds(parts.context, this.usage, rewriter, (cell) =>
      cell === undefined ? this.all().map(({ log }) => log) : this.sharingBytesWith(cell),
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
    this.recovery = new Recovery(this.parts, (cell) => this.restoredLog(cell))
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

  find(cell: Cell): Keeper | undefined {
    return this.keepers.get(cell.id)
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
      if (keeper.log.holdsPieces) this.sweeper.sweep(keeper.log)
      this.retention.boundSegments(keeper.log)
      this.bounds.enforce(keeper.log)
      keeper.tick()
      if (keeper.vacant && this.context.nowMs - keeper.usedMs > VACANT_MS) this.drop(keeper)
    }
  }

  get logLimit(): string {
    const { peer, settings } = this.context
    return `${peer} has no room for another log: it keeps ${settings.maxLogs} at most (maxLogs); use fewer domains, or add full peers`
  }

  standingOf(log: Log): Standing | undefined {
    const splitting = this.find(log.cell)?.root?.splitting
    const byShards = splitting instanceof Splitter ? splitting.standing(this.absentees) : undefined
    return byShards ?? this.standingByHolders(log)
  }

  private standingByHolders(log: Log): Standing | undefined {
    if (this.hasGivenAway) return 'lacking'
    const standing = this.absentees.standingOf(log)
    if (standing === 'lacking' || !this.knownPeers.awaitsHoldersOf(log.cell)) return standing
    return this.knownPeers.isPatient || standing === 'waiting' ? 'waiting' : 'lacking'
  }

  /** A new log counts against the quota of its `sponsor`, if it has one. */
  keeperOf(cell: Cell, sponsor: string | undefined): Keeper | undefined {
    let keeper = this.keepers.get(cell.id)
    if (keeper === undefined) {
      if (!hasLog(cell) || !this.makeRoom(sponsor)) return undefined
      keeper = this.add(cell, sponsor ?? this.context.peer)
      keeper.reroute()
    } else if (keeper.root === undefined) {
      // The routes may have changed earlier in this same input.
      keeper.reroute()
    }
    keeper.usedMs = this.context.nowMs
    return keeper
  }

  private restoredLog(cell: Cell): Log {
    const { peer, nowMs, settings } = this.context
    const { log } = this.keepers.get(cell.id) ?? this.add(cell, peer)
    if (this.knownPeers.knewOthers) log.doubtsSchemaUntilMs = nowMs + settings.recoveryWindowMs
    return log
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

  /** A domain's groups have a bound of their own, so that a full history costs none its position. */
  sharingBytesWith({ domain, index }: Cell): Log[] {
    const isOfGroups = index === GROUPS_INDEX
    return this.logsOf(domain).filter((log) => log.archive && (log.cell.index === GROUPS_INDEX) === isOfGroups)
  }

  logsOf(domain: string): Log[] {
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
