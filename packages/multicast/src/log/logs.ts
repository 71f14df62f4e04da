import { formatDuration, HOME_CELLS, LIMITS } from '@siftcast/schema'
import type { Batch } from '../batch/batch.js'
import type { Context } from '../core/context.js'
import { homeCells, SCHEMA_INDEX, type Cell } from '../domain/cell.js'
import { mayPublish, ownerOf } from '../domain/schema-record.js'
import type { Schemas } from '../domain/schemas.js'
import type { Link } from '../routing/link.js'
import { RETRY_BUSY, type Respond } from '../routing/requests.js'
import type { KnownPeers } from '../store/known-peers.js'
import type { Answer, Head, HolderMessage, Question } from '../wire/messages.js'
import { Keeper, type KeeperParts } from './keeper.js'
import type { Log, LogUsage } from './log.js'
import { readPage } from './pages.js'
import { Retention } from './retention.js'

const VACANT_MS = 10_000

type LogQuestion = Extract<Question, { type: 'publish' | 'pull' | 'survey' }>

/** All the logs that this peer keeps, within its bounds. */
export class Logs {
  readonly retention: Retention
  private readonly keepers = new Map<string, Keeper>()
  private readonly usage: LogUsage = { recent: 0, history: 0 }
  private readonly context: Context
  private readonly parts: KeeperParts

  constructor(
    parts: Omit<KeeperParts, 'usage' | 'onGrown' | 'onReleased'>,
    private readonly schemas: Schemas,
    private readonly knownPeers: KnownPeers,
  ) {
    this.context = parts.context
    this.retention = new Retention(parts.context)
    this.parts = {
      ...parts,
      usage: this.usage,
      onGrown: (log) => this.bound(log),
      onReleased: (keeper) => this.drop(keeper),
    }
  }

  all(): Keeper[] {
    return [...this.keepers.values()]
  }

  holds(domain: string): boolean {
    return this.all().some((keeper) => keeper.log.cell.domain === domain)
  }

  headsAsRoot(cell: Cell): Head[] {
    return this.keepers.get(cell.id)?.root?.heads() ?? []
  }

  restore(cell: Cell): Log {
    return (this.keepers.get(cell.id) ?? this.add(cell)).log
  }

  answer(cell: Cell, question: LogQuestion, respond: Respond, asker: Link | undefined): void {
    if (question.type === 'pull') {
      const keeper = this.keepers.get(cell.id)
      const source = keeper?.root && {
        log: keeper.log,
        length: keeper.root.visibleLength(keeper.log.segment(question.epoch)),
        historyAgeMs: this.retention.historyAgeMs(keeper.log),
      }
      return respond(readPage(this.context, source, question, asker))
    }
    const root = this.keeperOf(cell)?.root
    if (root === undefined) return respond(RETRY_BUSY)
    if (question.type === 'survey') {
      const holdersAbsent = this.knownPeers.awaitsHoldersOf(cell)
      return holdersAbsent && this.knownPeers.isPatient ? respond(RETRY_BUSY) : root.survey(holdersAbsent, respond)
    }
    if (ownerOf(cell.domain) !== undefined) this.schemas.watch(cell.domain)
    root.publish(question.batch, question.after, () => this.judge(question.batch), respond)
  }

  onMessage(link: Link, message: HolderMessage): void {
    const { cell } = message
    const opens = (message.type === 'hold' || message.type === 'offer') && (link.full || link.leaving)
    const keeper = opens && this.parts.overlay.role === 'full' ? this.keeperOf(cell) : this.keepers.get(cell.id)
    if (keeper !== undefined && (opens || !(message.type === 'hold' || message.type === 'offer')))
      keeper.onMessage(link, message)
    else if (message.type === 'hold') link.send({ type: 'decline', cell, session: message.session })
  }

  /** The routes, or a domain's schema, have changed. */
  reroute(): void {
    for (const keeper of this.keepers.values()) {
      keeper.log.followSchema()
      keeper.reroute()
    }
  }

  tick(): void {
    for (const keeper of this.keepers.values()) {
      this.retention.expire(keeper.log)
      this.bound(keeper.log)
      keeper.tick()
      if (keeper.vacant && this.context.nowMs - keeper.usedMs > VACANT_MS) this.drop(keeper)
    }
  }

  /** Whether a root may append the batch: true, a refusal, or undefined until it knows the owner's latest schema. */
  private judge({ header }: Batch): Answer | true | undefined {
    const { domain, publisher, timeMs } = header
    const { wallMs, records, counters } = this.context
    if (Math.abs(timeMs - wallMs) > LIMITS.clockSkewMs) {
      const limit = formatDuration(LIMITS.clockSkewMs)
      return {
        type: 'refused',
        reason: `the publisher's clock and the root's differ by more than the limit of ${limit}; set both right`,
      }
    }
    if (ownerOf(domain) !== undefined && !this.schemas.isCurrent(domain)) return undefined
    if (mayPublish(domain, records.get(domain), publisher)) return true
    counters.unauthorised++
    return {
      type: 'refused',
      reason: `${publisher} is not among the publishers of ${domain}; its owner can add it to the schema`,
    }
  }

  private keeperOf(cell: Cell): Keeper | undefined {
    let keeper = this.keepers.get(cell.id)
    if (keeper === undefined) {
      if (cell.index === SCHEMA_INDEX || !this.makeRoom()) return undefined
      keeper = this.add(cell)
      keeper.reroute()
    } else if (keeper.root === undefined) {
      // The routes may have changed earlier in this same input.
      keeper.reroute()
    }
    keeper.usedMs = this.context.nowMs
    return keeper
  }

  private add(cell: Cell): Keeper {
    const keeper = new Keeper(this.parts, cell)
    this.keepers.set(cell.id, keeper)
    return keeper
  }

  /** At the bound, the logs that are only stubs make way, those unused the longest first. */
  private makeRoom(): boolean {
    const { maxLogs } = this.context.settings
    if (this.keepers.size < maxLogs) return true
    const spent = this.all().filter((keeper) => keeper.log.bytes === 0 && (keeper.root?.idle ?? true))
    for (const keeper of spent.sort((a, b) => a.usedMs - b.usedMs).slice(0, HOME_CELLS + maxLogs / 64))
      this.drop(keeper)
    return this.keepers.size < maxLogs
  }

  private bound(log: Log): void {
    const { usage, retention } = this
    const { maxLogBytes, maxHistoryBytes } = this.context.settings
    const logsWith = (history: boolean): Log[] =>
      this.all().flatMap((keeper) => ((keeper.log.history !== undefined) === history ? [keeper.log] : []))
    retention.boundSegments(log)
    if (log.history?.bytes !== undefined) {
      const logs = homeCells(log.cell.domain).flatMap((cell) => this.keepers.get(cell.id)?.log ?? [])
      retention.trimOldest(logs, log.history.bytes)
    }
    if (usage.recent > maxLogBytes) retention.trimLargest(logsWith(false), () => usage.recent, maxLogBytes)
    if (usage.history > maxHistoryBytes) retention.trimLargest(logsWith(true), () => usage.history, maxHistoryBytes)
  }

  private drop(keeper: Keeper): void {
    const { log } = keeper
    keeper.drop()
    this.keepers.delete(log.cell.id)
    // A peer that is stopping keeps what it has on disk: it may be the first of its network to come back.
    if (this.parts.overlay.role !== 'leaving') for (const segment of [...log.segments]) log.dropSegment(segment)
  }
}
