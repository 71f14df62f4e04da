import { Rate } from '../base/rate.js'
import type { Log } from '../log/log.js'
import { inShard, shardOf } from '../model/cell.js'
import { shardFor, type Sharding } from '../model/sharding.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, Publish } from '../wire/messages.js'
import type { Appender } from './appender.js'

export const REPORT_EVERY_MS = 2000
/** Between two reports that a batch waits for. */
const RETRY_MS = 100

/** One that is under way. If a seal has come since, its answer may name the old generation. */
interface Report {
  isStale: boolean
}

interface Owner {
  readonly appender: Appender
  readonly hasResigned: boolean
  advance: () => void
}

/**
 * What a shard's root does beside keeping its log: it takes batches only under a generation that the home root has named
 * to it, and reports there for as long as it has recent entries, so that the home log never fails to lead readers here.
 */
export class ShardRoot {
  private granted: Sharding | undefined
  private report: Report | undefined
  private reportedMs = -Infinity
  /** The generation of the log when the home root last answered. */
  private vouchedFor = 0
  private readonly events: Rate
  private readonly context: Context

  constructor(
    private readonly parts: { context: Context; requests: Requests },
    private readonly log: Log,
    private readonly root: Owner,
  ) {
    this.context = parts.context
    this.events = new Rate(parts.context.settings.heartbeatMs)
  }

  get sharding(): Sharding {
    return this.granted ?? this.log.sharding
  }

  /** True if the batch belongs in this log, or undefined to wait. */
  admit({ batch, generation = 0 }: Publish): Answer | true | undefined {
    const { granted, context } = this
    const { appender } = this.root
    const restMs = Math.max(0, this.reportedMs + RETRY_MS - context.nowMs)
    // A shard that was not in use has not been sealed, so the publisher may know more.
    if (granted === undefined || (generation > granted.generation && restMs === 0)) {
      context.onceAfter('reportToHome', restMs, this.reportNow)
      return undefined
    }
    if (shardFor(batch.header.publisher, granted) !== shardOf(this.log.cell))
      return { type: 'sharded', sharding: granted }
    if (appender.open?.sharding?.generation !== granted.generation && !appender.finish()) return undefined
    this.events.add(batch.length)
    return true
  }

  seal(): void {
    this.granted = undefined
    if (this.report !== undefined) this.report.isStale = true
  }

  tick(): void {
    const { log, context } = this
    const quietMs = context.nowMs - this.reportedMs
    this.events.tick(context.nowMs)
    if (quietMs < REPORT_EVERY_MS) return
    // A home log that has lost all its holders must lead to this history again.
    const reminds = log.bytes > 0 && quietMs > context.settings.recoveryWindowMs
    if (reminds || this.isActive || log.sharding.generation > this.vouchedFor) this.reportNow()
  }

  private get isActive(): boolean {
    const { nowMs, retentionMs } = this.context
    return [...this.log.tailed].some(({ tail, length }) =>
      [...tail.entriesFrom(length - 1)].some(({ appendedMs }) => nowMs - appendedMs < retentionMs),
    )
  }

  private readonly reportNow = (): void => {
    const { context, log, root } = this
    if (this.report !== undefined || root.hasResigned) return
    const report: Report = (this.report = { isStale: false })
    const { sharding } = log
    const question = {
      type: 'shardReport',
      shard: shardOf(log.cell),
      sharding,
      eventsPerSecond: this.events.perSecond,
      active: this.isActive,
    } as const
    this.parts.requests.ask(inShard(log.cell, 0), question, (answer) => {
      this.report = undefined
      this.reportedMs = context.nowMs
      if (answer.type === 'sharded') this.vouchedFor = sharding.generation
      if (report.isStale) this.granted = undefined
      else if (answer.type === 'sharded') this.granted = answer.sharding
      // The home cell is in the hands of a peer that knows no shards, or has no room. It takes its publishers back.
      else if (answer.type === 'refused') this.granted = { ...this.sharding, shards: 0 }
      context.defer('advanceLog', root.advance)
    })
  }
}
