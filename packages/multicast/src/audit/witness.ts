import { obtain, parseWant, type Filter } from '@siftcast/schema'
import { equals } from 'uint8arrays/equals'
import { WIRE_LIMITS } from '../base/settings.js'
import * as wire from '../format/generated/siftcast.js'
import type { Log } from '../log/log.js'
import type { LogEntry } from '../log/segment-file.js'
import type { Segment } from '../log/segment.js'
import type { Batch } from '../model/batch.js'
import { cellAt, HOME_INDEX, type Cell } from '../model/cell.js'
import { replicasOf, type KnownSchemas } from '../model/schema-record.js'
import type { Logs } from '../replica/logs.js'
import { charge, costFactorOf, isOverdrawn, type Budget } from '../replica/pages.js'
import { compareDistance } from '../routing/distance.js'
import type { Link } from '../routing/link.js'
import type { Overlay } from '../routing/overlay.js'
import { RETRY_BUSY, RETRY_ROUTE, type Requests, type Respond } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { selectEach } from '../tree/sieve.js'
import type { Trees } from '../tree/trees.js'
import type { Answer, Entry, Span } from '../wire/messages.js'
import { parentIn } from './blame.js'
import {
  digestOf,
  digestOfFilters,
  digestOfTallies,
  MAX_STRETCHES,
  signStatement,
  tallyOf,
  towardOf,
} from './statements.js'
import type { Audit, Statement, Stretch } from './statements.js'

/** Younger entries are left for the next check, since they may still be on their way down the trees. */
const UNDER_WAY_MS = 1500
/** What one statement looks at, if it brings no entries. */
const SCANNED_BYTES = 4 * WIRE_LIMITS.batchBytes
/** To parse a filter costs about this many times as much as to scan its bytes. */
const PARSING_COST_FACTOR = 16
/** To sign a statement costs about as much as to scan this many bytes. */
const SIGNING_BYTES = 4096
/** The filters that it remembers, so that they need not come with each check: by their text, cost and overhead. */
const MAX_KNOWN_WEIGHT = 4 * 1024 * 1024
const FILTER_OVERHEAD = 64
const MAX_DECODED_BYTES = 4 * 1024 * 1024

const MALFORMED: Answer = { type: 'refused', reason: 'the audit is malformed' }

type Findings = Pick<Statement, 'stretches' | 'hasMore'>

/** Every full peer passes audits on, and signs what it holds for those that name it. */
export class Witness {
  /** By their digest, oldest first. */
  private readonly known = new Map<string, { filters: Filter[]; weight: number }>()
  private knownWeight = 0
  /** Every subscriber asks about the same entries, which are then parsed once. */
  private decoded = new WeakMap<LogEntry, Batch>()
  private decodedBytes = 0
  /** What statements alone have cost each link. Only that holds up receipts, which a catch-up must not starve. */
  private readonly signing = new WeakMap<Link, Budget>()

  constructor(
    private readonly context: Context,
    private readonly schemas: KnownSchemas,
    private readonly overlay: Overlay,
    private readonly requests: Requests,
    private readonly trees: Trees,
    private readonly logs: Logs,
  ) {}

  onAudit(cell: Cell, audit: Audit, respond: Respond, asker: Link | undefined): void {
    if (equals(audit.toward, towardOf(this.context.position))) return this.testify(cell, audit, respond, asker)
    const hop = this.hopToward(audit.toward)
    if (hop === undefined) respond(RETRY_ROUTE)
    else this.requests.askOver(hop, cell, audit, respond)
  }

  /** The way leads around the first release. */
  private hopToward(toward: Uint8Array): Link | undefined {
    const { overlay } = this
    const { position } = this.context
    const key = String.fromCharCode(...toward).padEnd(position.length, '\0')
    const route = overlay.route(key)
    if (typeof route !== 'object') return undefined
    if (!route.isFirstRelease) return route
    const closest = overlay.view.byDistance(key).find((link) => !link.isFirstRelease)
    return closest && (overlay.role !== 'full' || compareDistance(key, closest.position, position) < 0)
      ? closest
      : undefined
  }

  private testify(cell: Cell, audit: Audit, respond: Respond, asker: Link | undefined): void {
    const { context } = this
    const asked = cell.index === HOME_INDEX && !cell.tapped ? this.read(audit.inquiry, asker) : MALFORMED
    if ('type' in asked) return respond(asked)
    const { check, batches, knownNeighbours, tree } = asked.inquiry
    const log = this.logs.find(cell)?.log
    const neighbours = this.neighboursOf(cell)
    // A log with a part missing in the middle would show events ahead of their turn.
    const isChecked = check !== undefined && log?.isShort === false && log.tailed.size > 0
    const statement = {
      neighbours: equals(neighbours.digest, knownNeighbours) ? undefined : neighbours,
      receipts: Uint8Array.from(batches, (name) => Number(this.holds(log, name))),
      parent: tree && parentIn(this.trees, cellAt(cell.domain, tree.index, tree.number, tree.tapped), cell),
      lacksFilters: isChecked && asked.filters === undefined,
      ...(isChecked && asked.filters
        ? this.check(log, check, asked.filters, asker)
        : { stretches: [], hasMore: false }),
    }
    respond(signStatement(context.cryptography, cell, audit, statement))
  }

  private read(bytes: Uint8Array, asker: Link | undefined): { inquiry: wire.Inquiry; filters?: Filter[] } | Answer {
    const signing = asker && obtain(this.signing, asker, () => ({ congested: false, pullsPaidUntilMs: -Infinity }))
    if (isOverdrawn(this.context, signing)) return RETRY_BUSY
    const wasOverdrawn = isOverdrawn(this.context, asker)
    for (const budget of [signing, asker]) charge(this.context, budget, SIGNING_BYTES + bytes.length)
    try {
      const inquiry = wire.Inquiry.decode(bytes)
      if (inquiry.check !== undefined && wasOverdrawn) return RETRY_BUSY
      const { filters: texts = [], filtersDigest } = inquiry.check ?? {}
      if (texts.length === 0) return { inquiry, ...this.known.get(String(filtersDigest)) }
      charge(this.context, asker, PARSING_COST_FACTOR * bytes.length)
      return { inquiry, filters: this.learn(texts, bytes.length) }
    } catch {
      return MALFORMED
    }
  }

  private learn(texts: string[], bytes: number): Filter[] {
    const key = String(digestOfFilters(this.context.cryptography, texts))
    const filters = this.known.get(key)?.filters ?? texts.map((text) => parseWant(text))
    if (this.known.has(key)) return filters
    const weight = filters.reduce((sum, { cost }) => sum + cost + FILTER_OVERHEAD, bytes)
    this.known.set(key, { filters, weight })
    this.knownWeight += weight
    for (const [oldest, each] of this.known) {
      if (this.knownWeight <= MAX_KNOWN_WEIGHT) break
      this.known.delete(oldest)
      this.knownWeight -= each.weight
    }
    return filters
  }

  private neighboursOf(cell: Cell): wire.Neighbours {
    const { context } = this
    const count = replicasOf(this.schemas, cell.domain, context.settings) + 1
    const links = this.overlay.view.byDistance(context.keyOf(cell)).slice(0, count)
    const peers = links.flatMap((link) => (link.isFirstRelease ? [] : link.peer))
    const firstRelease = links.flatMap((link) => (link.isFirstRelease ? link.peer : []))
    return { peers, firstRelease, digest: digestOf(context.cryptography, [...peers, '', ...firstRelease]) }
  }

  private holds(log: Log | undefined, { source, first, length }: wire.BatchName): boolean {
    const place = log?.resends.find({ source, length, header: { first } })
    return place !== undefined && place.position < place.segment.safeLength
  }

  /** It looks only at what is in memory, so an audit costs no read of a disk. */
  private check(log: Log, check: wire.Check, filters: Filter[], asker: Link | undefined): Findings {
    const { context } = this
    const checked = new Map(check.checked.map(({ epoch, length }) => [epoch, length]))
    const costFactor = costFactorOf({
      cost: filters.reduce((sum, { cost }) => sum + cost, 0),
      scanCost: filters.reduce((sum, { scanCost }) => sum + scanCost, 0),
    })
    const maxBytes = (check.wantsEntries ? WIRE_LIMITS.batchBytes : SCANNED_BYTES) / costFactor
    const stretches: Stretch[] = []
    let bytes = 0
    let hasMore = false
    for (const segment of [...log.tailed].sort((a, b) => (a.epoch < b.epoch ? -1 : 1)).slice(-MAX_STRETCHES)) {
      const from = this.startIn(segment, checked.get(segment.epoch), check.maxAgeMs)
      const entries: Entry[] = []
      for (const entry of segment.tail.entriesFrom(from)) {
        const ageMs = Math.floor(context.nowMs - entry.appendedMs)
        if (ageMs < UNDER_WAY_MS) break
        hasMore = bytes >= maxBytes || entries.length === WIRE_LIMITS.entriesPerMessage
        if (hasMore) break
        bytes += entry.bytes.length
        entries.push({ position: entry.position, ageMs, batch: this.batchOf(log, entry) })
      }
      const last = entries.at(-1)
      // In a total order, readers are given only the resend.
      const shown = entries.filter(({ position }) => !log.isTotallyOrdered || !log.resends.wasResent(segment, position))
      const span = last && { epoch: segment.epoch, from, to: last.position + 1, entries: shown }
      const origin = { isRestored: segment.restoredAtMs > -Infinity, generation: segment.sharding?.generation ?? 0 }
      if (span !== undefined) stretches.push({ ...this.sift(span, filters, check.wantsEntries), ...origin })
      if (hasMore) break
    }
    charge(context, asker, bytes * costFactor)
    return { stretches, hasMore }
  }

  private batchOf(log: Log, entry: LogEntry): Batch {
    if (this.decodedBytes > MAX_DECODED_BYTES) Object.assign(this, { decoded: new WeakMap(), decodedBytes: 0 })
    return obtain(this.decoded, entry, () => {
      const batch = log.batchOf(entry)
      this.decodedBytes += batch.footprint
      return batch
    })
  }

  private startIn({ tail, length }: Segment, checkedTo: number | undefined, maxAgeMs: number): number {
    if (checkedTo !== undefined) return Math.max(checkedTo, tail.from)
    return tail.since(this.context.nowMs - maxAgeMs)[0]?.position ?? length
  }

  private sift(span: Span, filters: Filter[], wantsEntries: boolean): Span & Pick<Stretch, 'digest'> {
    const tallies = filters.map((): string[] => [])
    const entries = span.entries.flatMap((entry) => {
      const shares = selectEach(entry.batch, filters)
      shares.forEach((share, at) => share && tallies[at]?.push(tallyOf(share)))
      const wanted = new Set(wantsEntries ? shares.flatMap((share) => share?.events ?? []) : [])
      if (wanted.size === 0) return []
      return { ...entry, batch: entry.batch.subset(entry.batch.events.filter((event) => wanted.has(event))) }
    })
    return { ...span, entries, digest: digestOfTallies(this.context.cryptography, tallies) }
  }
}
