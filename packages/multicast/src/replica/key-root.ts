import type { Cache } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Holding } from '../log/holding.js'
import type { Log } from '../log/log.js'
import type { Batch } from '../model/batch.js'
import { homeCells, shardOf, shardsOf, type Cell } from '../model/cell.js'
import { BatchEvent } from '../model/event.js'
import { keyCellOf, keyReaderOf } from '../model/latest-key.js'
import { mayHavePublished, mayPublish, type KnownSchemas } from '../model/schema-record.js'
import type { Link } from '../routing/link.js'
import { firstReleaseInTheWay, RETRY_BUSY, type Requests, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import type { Answer, KeyWrite } from '../wire/messages.js'
import type { Standing } from './absentees.js'
import type { Appender } from './appender.js'
import type { HolderSet } from './holder-set.js'
import { isLive, winnersOf, type StandingOf } from './key-writes.js'
import { charge, isOverdrawn } from './pages.js'

export interface KeyRootParts {
  context: Context
  requests: Requests
  schemas: KnownSchemas
  /** By key cell and run, the first sequence number of its last live write. */
  liveWrites: Cache<number>
}

/** What a key cell needs of its `Root`. */
interface PlainRoot {
  readonly holders: HolderSet
  readonly appender: Appender
  readonly hasResigned: boolean
  readonly advance: () => void
  take: (verdict: () => Answer | true | undefined, appendAll: () => void, respond: Respond) => void
  survey: (question: Record<string, never>, standing: () => Standing | undefined, respond: Respond) => void
}

const HELD: Answer = { type: 'held', subscribers: false }

/** What the root of a key cell does beyond any other root: it orders the writes to its keys, and looks one up. */
export class KeyRoot {
  /** How many home roots have yet to hear that this cell starts from nothing, once they are being told. */
  private homesUntold: number | undefined

  constructor(
    private readonly parts: KeyRootParts,
    private readonly log: Log,
    private readonly root: PlainRoot,
  ) {}

  /** The answer to all questions while the only peers that could be its holders are of the first release. */
  get obstacle(): Answer | undefined {
    const peer = this.root.holders.firstReleasePeer
    return peer === undefined ? undefined : firstReleaseInTheWay(peer, this.log.cell)
  }

  feed(writes: readonly KeyWrite[], respond: Respond): void {
    const cameMs = this.parts.context.nowMs
    const appendAll = (): void => {
      for (const write of writes) this.append(write, cameMs)
    }
    this.root.take(() => this.verdictOn(writes), appendAll, respond)
  }

  lookUp(key: string, standing: () => Standing | undefined, respond: Respond, asker: Link | undefined): void {
    const { log } = this
    this.root.survey({}, standing, (answer) => {
      const last = answer.type === 'surveyed' && !answer.holdersAbsent ? answer.heads.at(-1) : undefined
      const { latest } = log
      // The value may lie in a hole, which only a read of the whole log waits for or reports.
      const isDamaged = log.segments.some(({ holes }) => holes.length > 0)
      if (last === undefined || latest === undefined || !log.isKeyCell || isDamaged) return respond(answer)
      if (!latest.isReady || isOverdrawn(this.parts.context, asker)) return respond(RETRY_BUSY)
      const value = latest.get(key)
      if (value !== undefined) return this.readValue(value.holding, value.place, respond, asker)
      respond({ type: 'page', span: { epoch: last.epoch, from: 0, to: 0, entries: [] }, trim: { to: 0, ageMs: 0 } })
    })
  }

  private readValue({ segment, position }: Holding, place: number, respond: Respond, asker: Link | undefined): void {
    const { context } = this.parts
    const pick = (_entry: unknown, batch: Batch): Batch | undefined => {
      const event = batch.events.find((each) => each.place === place)
      return event && batch.subset([event])
    }
    const maxBytes = WIRE_LIMITS.batchBytes
    charge(context, asker, maxBytes)
    this.log.read(segment, { from: position, to: position + 1, maxBytes, pick }, ({ span, trim, scannedBytes }) => {
      charge(context, asker, scannedBytes - maxBytes)
      // It may have been superseded and cleaned away while it was being read.
      respond(span.entries.length > 0 ? { type: 'page', span, trim } : RETRY_BUSY)
    })
  }

  /** A write can be ranked only once this root has all the earlier ones. */
  private verdictOn(writes: readonly KeyWrite[]): Answer | true | undefined {
    const { log } = this
    const { holders } = this.root
    if (!log.isKeyCell) return RETRY_BUSY
    if (writes.length === 0) return HELD
    if (!holders.answered || holders.expectsMore || log.latest?.isReady !== true) return undefined
    if (log.segments.length === 0 && this.homesUntold === undefined) this.tellHomes()
    return (this.homesUntold ?? 0) === 0 || undefined
  }

  /** The cell may have had values, and lost them with all its holders. Those that the home logs still have come back. */
  private tellHomes(): void {
    const { context, requests } = this.parts
    const homes = homeCells(this.log.cell.domain)
    const tell = (cell: Cell, backoff: Backoff): void =>
      requests.ask(cell, { type: 'feedAgain' }, (answer) => {
        if (answer.type === 'retry' && answer.cause !== 'firstRelease' && !this.root.hasResigned)
          return context.after('feedKeysAgain', backoff.next(), () => tell(cell, backoff))
        const shards = answer.type === 'sharded' && shardOf(cell) === 0 ? shardsOf(cell, answer.sharding.widest) : []
        for (const shard of shards) tell(shard, new Backoff())
        this.homesUntold = (this.homesUntold ?? 1) - 1 + shards.length
        context.defer('advanceLog', this.root.advance)
      })
    this.homesUntold = homes.length
    context.defer('feedKeys', () => homes.forEach((cell) => tell(cell, new Backoff())))
  }

  /** A resend must not win a second time, over what has come since. */
  private isNew(batch: Batch): boolean {
    const { log, parts } = this
    const run = `${log.cell.id}/${batch.source}`
    if (batch.header.first <= (parts.liveWrites.get(run) ?? -1)) return false
    parts.liveWrites.set(run, batch.header.first)
    return log.resends.find(batch) === undefined && !log.resends.hasStampedPartOf(batch)
  }

  private append(write: KeyWrite, cameMs: number): void {
    const { log, root } = this
    const { context, schemas } = this.parts
    const { domain, number } = log.cell
    const record = schemas.get(domain)
    const { batch } = write
    if (!mayHavePublished(record, batch.header)) return void (context.counters.unauthorised += batch.length)
    const live =
      isLive(write, context.wallMs) && mayPublish(domain, record, batch.header.publisher) && this.isNew(batch)
    const keyOf = keyReaderOf(log.latest?.latestBy ?? [])
    const standingOf: StandingOf = (event) => {
      const key = keyOf(event)
      return key === undefined || keyCellOf(key) !== number ? null : log.latest?.get(key)?.holding.rank
    }
    if (batch.events[0]?.keyedBy === undefined) BatchEvent.decodeAhead(batch.events)
    const ageMs = write.ageMs + context.nowMs - cameMs
    for (const { batch: part, ...how } of winnersOf(batch, live, standingOf))
      root.appender.append(part, { ageMs, ...how })
  }
}
