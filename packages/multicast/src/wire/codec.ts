import { createCache, messageOf, parseWant, utf8Length, type Filter } from '@siftcast/schema'
import { reader } from 'protons-runtime'
import type { Cryptography } from '../base/cryptography.js'
import { ProtocolError } from '../base/errors.js'
import { WIRE_LIMITS } from '../base/settings.js'
import * as wire from '../format/generated/siftcast.js'
import { Batch, purposeIn, type Purpose } from '../model/batch.js'
import { allHomes, GROUPS_INDEX, MAX_SHARDS, SERVERS_INDEX, type Cell } from '../model/cell.js'
import { checkFounding, isId, shortened } from '../model/group.js'
import { unpackJobs, unpackPlaces } from '../model/job-sets.js'
import { SchemaRecord } from '../model/schema-record.js'
import { GOODBYE_CAUSES, RETRY_CAUSES } from './messages.js'
import type { Answer, Contact, Entry, Message, Question, Span } from './messages.js'
import {
  addressesOf,
  auditOf,
  cellOf,
  check,
  dateOf,
  epochOf,
  fromOf,
  headsOf,
  homeLogOf,
  logOf,
  MAX_AGE_MS,
  perLog,
  placeOf,
  present,
  reasonOf,
  shardingIn,
  shardQuestion,
  testimonyOf,
  trimOf,
  unreadOf,
} from './fields.js'

const MAX_CACHED_FILTER_LENGTH = 256
/** The most that a set of jobs takes beside its places, however a hop encodes it again. */
const JOB_SET_BYTES = 48
const MESSAGES_FIELD = 1

/** The edge: bytes from a stranger go in, and only well-formed messages with verified contents come out. */
export class Codec {
  private readonly checkedSignatures = createCache<true>(16_384)
  /** A subscription sends one filter to many cells. */
  private readonly filters = createCache<Filter>(1024)

  constructor(private readonly cryptography: Cryptography) {}

  decode(frame: Uint8Array): Message[] {
    try {
      return Array.from(envelopesOf(frame), (envelope) => this.message(envelope) ?? []).flat()
    } catch (error) {
      if (error instanceof ProtocolError) throw error
      throw new ProtocolError(`a frame is malformed: ${messageOf(error)}`, { cause: error })
    }
  }

  private message(envelope: wire.Envelope): Message | undefined {
    if (envelope.cell !== undefined) return this.cellMessage(cellOf(envelope.cell), envelope)
    const { hello, heartbeat, goodbye, askView, view, askDialBack, dialBack, schema, reply } = envelope
    if (reply) return { type: 'reply', id: reply.id, answer: this.answer(reply) }
    if (heartbeat) return { type: 'heartbeat', ...heartbeat }
    if (hello) {
      check(hello.incarnation.length <= 32, 'an incarnation is too long')
      return { type: 'hello', ...hello, addresses: addressesOf(hello.addresses), relays: this.contacts(hello.relays) }
    }
    if (goodbye) return { type: 'goodbye', cause: GOODBYE_CAUSES[goodbye.cause] ?? 'stopping' }
    if (askView) return { type: 'askView', filledBuckets: [...askView.filledBuckets.subarray(0, 256)] }
    if (view) return { type: 'view', contacts: this.contacts(view.contacts), answer: view.answer }
    if (askDialBack) return { type: 'askDialBack' }
    if (dialBack) return { type: 'dialBack', reached: dialBack.reached }
    if (envelope.ping) return { type: 'ping', ...envelope.ping }
    if (envelope.crowded) return { type: 'crowded' }
    if (envelope.prepare) return { type: 'prepare' }
    if (envelope.prepared) return { type: 'prepared', ...envelope.prepared }
    if (schema) return { type: 'schema', record: SchemaRecord.verify(this.cryptography, schema) }
    return this.relayMessage(envelope)
  }

  private relayMessage({ seek, call, vouch, split }: wire.Envelope): Message | undefined {
    if (seek) return { type: 'seek', peers: seek.peers.map((peer) => this.peer(peer)), stuck: seek.stuck }
    if (call) return { type: 'call', caller: this.contact(present(call.caller)) }
    if (vouch) return { type: 'vouch', ...vouch, contact: this.contact(present(vouch.contact)) }
    if (split) return { type: 'split', one: this.peer(split.one), other: this.peer(split.other) }
    return undefined
  }

  private cellMessage(cell: Cell, envelope: wire.Envelope): Message | undefined {
    const { span, request, copy, copied, join, joined, leave, redirect, progress } = envelope
    if (span) {
      const log = logOf(cell, span.home)
      return { type: 'span', cell, log, span: this.span(span.span, cell), progress: span.progress }
    }
    if (request) {
      const question =
        auditOf(request) ??
        this.question(request, cell) ??
        this.keyQuestion(request, cell) ??
        shardQuestion(request, cell) ??
        this.serviceQuestion(request, cell)
      return question && { type: 'request', id: request.id, cell, question }
    }
    if (copy) return { type: 'copy', cell, ...copy, span: this.span(copy.span, cell), trim: trimOf(copy.trim) }
    if (copied) return { type: 'copied', cell, ...copied, epoch: epochOf(copied.epoch) }
    if (join) return { type: 'join', cell, ...join, added: this.wants(join.added), removed: this.wants(join.removed) }
    if (joined) {
      const homes = cell.tapped ? joined.homes : [{ home: 0, heads: joined.heads }]
      return { type: 'joined', cell, step: joined.step, heads: perLog(cell, homes, ({ heads }) => headsOf(heads)) }
    }
    if (progress) {
      const isEmpty = progress.spans.every((each) => each.span?.entries.length === 0)
      check(cell.tapped && isEmpty, 'a report of progress is malformed')
      return { type: 'progress', cell, spans: perLog(cell, progress.spans, (each) => this.span(each.span, cell)) }
    }
    if (leave) return { type: 'leave', cell }
    if (redirect) {
      const { sibling, limit } = redirect
      return { type: 'redirect', cell, sibling: sibling && this.contact(sibling), limit: limit && reasonOf(limit) }
    }
    const { offer, hold, holding, release, decline, mend, mended } = envelope
    if (mend) {
      check(mend.from < mend.to && Number.isSafeInteger(mend.to), 'a span runs backwards')
      return { type: 'mend', cell, ...mend, epoch: epochOf(mend.epoch) }
    }
    if (mended)
      return { type: 'mended', cell, ...mended, span: this.span(mended.span, cell), trim: trimOf(mended.trim) }
    if (offer) return { type: 'offer', cell }
    if (hold) return { type: 'hold', cell, ...hold, heads: headsOf(hold.heads) }
    if (holding) return { type: 'holding', cell, ...holding, heads: headsOf(holding.heads) }
    if (release) return { type: 'release', cell, ...release }
    if (decline) return { type: 'decline', cell, ...decline, limit: decline.limit && reasonOf(decline.limit) }
    return cell.index === GROUPS_INDEX ? this.channelMessage(cell, envelope) : undefined
  }

  private channelMessage(cell: Cell, { report, lease, hangUp }: wire.Envelope): Message | undefined {
    if (report) {
      check(report.attend === undefined || isId(report.attend.member), "a member's id is malformed")
      const sets = report.jobs.flatMap(({ jobs }) => jobs)
      const bytes = sets.reduce(
        (sum, { places }) => sum + JOB_SET_BYTES + places.length,
        report.attend?.call.length ?? 0,
      )
      check(bytes <= WIRE_LIMITS.spanReach, 'a report is too large')
      const attend = report.attend && {
        ...report.attend,
        call: this.batch(report.attend.call, cell, 'group call'),
        known: report.attend.known && checkFounding(report.attend.known),
      }
      return { type: 'report', cell, ...report, attend, jobs: unpackJobs(report.jobs) }
    }
    if (!lease) return hangUp && { type: 'hangUp', cell, ...hangUp }
    const { channel, welcome, saved, gap, refusal } = lease
    const homes = allHomes(cell.domain)
    const checked = this.entries(
      lease.entries.map(({ entry }) => present(entry)),
      homes,
    )
    const entries = lease.entries.map(({ home, epoch, attempt, ...leased }, at) => ({
      home: homeLogOf(home),
      epoch: epochOf(epoch),
      entry: present(checked[at]),
      places: unpackPlaces(leased),
      attempt,
    }))
    const texts = { gap: gap && reasonOf(gap), refusal: refusal && reasonOf(refusal) }
    return { type: 'lease', cell, channel, welcome: welcome && checkFounding(welcome), entries, saved, ...texts }
  }

  private question(
    { publish, pull, survey, locate, announce, scan, count }: wire.Request,
    cell: Cell,
  ): Question | undefined {
    if (publish) return { type: 'publish', ...publish, batch: this.batch(publish.batch, cell), after: publish.after }
    if (pull) {
      const { want, ...range } = pull
      const filter = this.want(present(want))
      return { type: 'pull', ...range, filter, epoch: epochOf(pull.epoch), sinceMs: pull.sinceMs }
    }
    if (scan) return this.scan(scan)
    if (survey) return { type: 'survey', ...survey, ...fromOf(survey) }
    if (locate) return { type: 'locate' }
    if (count) return { type: 'count', ...count }
    if (!announce) return undefined
    const record = announce.record && SchemaRecord.verify(this.cryptography, announce.record)
    check(record === undefined || record.domain === cell.domain, 'a schema is for another domain')
    return { type: 'announce', record }
  }

  private keyQuestion({ feedKeys, feedAgain, lookUp }: wire.Request, cell: Cell): Question | undefined {
    if (feedAgain) return { type: 'feedAgain' }
    if (lookUp) return { type: 'lookUp', key: lookUp.key }
    let reach = 0
    const writes = feedKeys?.writes.map(({ batch: bytes, ageMs, live }) => {
      const batch = this.batch(bytes, cell)
      reach += batch.reach
      check(reach <= WIRE_LIMITS.spanReach, 'the writes to a key cell are too large')
      return { batch, ageMs: Math.min(ageMs, MAX_AGE_MS), live }
    })
    return writes && { type: 'feedKeys', writes }
  }

  private serviceQuestion({ invoke, listGroups, changeGroup }: wire.Request, cell: Cell): Question | undefined {
    if (listGroups ?? changeGroup) check(cell.index === GROUPS_INDEX, 'a question is for a cell without groups')
    if (listGroups) return { type: 'listGroups' }
    if (changeGroup) return { type: 'changeGroup', call: this.batch(changeGroup, cell, 'group call') }
    if (!invoke) return undefined
    check(cell.index === SERVERS_INDEX, 'a request is for a cell without servers')
    const timeoutMs = Math.min(invoke.timeoutMs, WIRE_LIMITS.requestTimeoutMs)
    return { type: 'invoke', ...invoke, timeoutMs, batch: this.batch(invoke.batch, cell, 'request') }
  }

  private answer(reply: wire.Reply): Answer {
    const { retry, refused, held, page, surveyed, located, announced, scanned, counted, replied } = reply
    if (held) return { type: 'held', subscribers: held.subscribers }
    if (reply.sharded) return { type: 'sharded', sharding: shardingIn(reply.sharded) }
    if (page) return { type: 'page', span: this.span(page.span, undefined), trim: trimOf(page.trim) }
    if (scanned) return this.scanned(scanned)
    if (refused) return { type: 'refused', reason: reasonOf(refused.reason) }
    if (surveyed) return { type: 'surveyed', ...surveyed, ...fromOf(surveyed), heads: headsOf(surveyed.heads) }
    if (located) return { type: 'located', root: this.contact(located) }
    if (replied) return { type: 'replied', batch: this.batch(replied, undefined, 'reply') }
    if (reply.unserved) return { type: 'unserved' }
    if (reply.testimony) return testimonyOf(reply.testimony)
    if (reply.lost) return { type: 'lost' }
    if (reply.groups) return { type: 'groups', groups: reply.groups.groups.map(shortened) }
    if (announced) return { type: 'announced' }
    if (counted) {
      const { oldestMs, newestMs, shards = 0 } = counted
      check(shards <= MAX_SHARDS, 'a cell has too many shards')
      return { type: 'counted', ...counted, oldestMs: dateOf(oldestMs), newestMs: dateOf(newestMs) }
    }
    const cause = RETRY_CAUSES[retry?.cause ?? 0] ?? 'route'
    return { type: 'retry', cause, ...(retry?.reason !== undefined && { reason: reasonOf(retry.reason) }) }
  }

  private scan({ want, places, sinceMs, untilMs, last, elapsedMs, heads, unread }: wire.Scan): Question {
    const { from, to } = present(places)
    check(placeOf(from) < placeOf(to) && last !== 0, 'a scan asks for nothing')
    const sought = { filter: this.want(present(want)), places: { from, to }, sinceMs, untilMs, last, elapsedMs }
    return { type: 'scan', ...sought, heads: headsOf(heads), unread: unreadOf(unread) }
  }

  private scanned({ entries, rest, heads, unread, quietMs, ...flags }: wire.Scanned): Answer {
    const ends = { rest: rest && placeOf(rest), heads: headsOf(heads), unread: unreadOf(unread) }
    return { type: 'scanned', entries: this.entries(entries, undefined), ...ends, quietMs, ...flags }
  }

  /** A reply names no cell, so `Requests` checks the domain and purpose of a page. */
  private span(field: wire.Span | undefined, cell: Cell | undefined): Span {
    const { epoch, from, to, entries } = present(field)
    check(from <= to && Number.isSafeInteger(to), 'a span runs backwards')
    let next = from
    for (const { position } of entries) {
      check(position >= next && position < to, 'an entry lies outside its span')
      next = position + 1
    }
    return { epoch: epochOf(epoch), from, to, entries: this.entries(entries, cell) }
  }

  private entries(entries: wire.Entry[], cell: Cell | undefined): Entry[] {
    let reach = 0
    return entries.map(({ position, ageMs, batch: bytes, stamp, late }) => {
      const batch = this.batch(bytes, cell)
      reach += batch.reach
      check(reach <= WIRE_LIMITS.spanReach, 'a span is too large')
      const ranked = stamp !== undefined && { stamp: Math.min(stamp, MAX_AGE_MS) }
      return { position, ageMs: Math.min(ageMs, MAX_AGE_MS), batch, ...ranked, ...(late && { late }) }
    })
  }

  private batch(
    bytes: Uint8Array,
    cell: Cell | undefined,
    purpose: Purpose | undefined = cell && purposeIn(cell),
  ): Batch {
    // A small batch must not keep a large frame alive, as it is counted by its own size.
    const compact = 2 * bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes
    const batch = Batch.verify(this.cryptography, compact, this.checkedSignatures)
    check(purpose === undefined || batch.purpose === purpose, 'a batch was signed for another purpose')
    check(cell === undefined || batch.header.domain === cell.domain, 'a batch is from another domain')
    return batch
  }

  private wants(list: wire.Want[]): Filter[] {
    let bytes = 0
    return list.map((want) => {
      bytes += utf8Length(want.filter)
      check(bytes <= WIRE_LIMITS.filterBytesPerJoin, 'the filters of a join are too long')
      return this.want(want)
    })
  }

  /** `lacking` only narrows a want, and the peer that set it sifts again, so it is left aside. */
  private want({ filter: text }: wire.Want): Filter {
    const filter = this.filters.get(text) ?? parseWant(text)
    if (text.length <= MAX_CACHED_FILTER_LENGTH) this.filters.set(text, filter)
    return filter
  }

  private contacts(list: wire.Contact[]): Contact[] {
    return list.map((each) => this.contact(each))
  }

  private contact({ peer, addresses }: wire.Contact): Contact {
    return { peer: this.peer(peer), addresses: addressesOf(addresses) }
  }

  private peer(id: string): string {
    check(id.length <= 128, 'a peer id is too long')
    this.cryptography.positionOf(id)
    return id
  }
}

/** One at a time, and none that starts late, because a frame can decode to a hundred times its size. */
function* envelopesOf(frame: Uint8Array): Generator<wire.Envelope> {
  const source = reader(frame)
  for (let count = 1; source.pos < source.len; count++) {
    check(source.pos < WIRE_LIMITS.frameFillBytes && count <= WIRE_LIMITS.messagesPerFrame, 'a frame is overfull')
    const tag = source.uint32()
    if (tag >>> 3 === MESSAGES_FIELD) yield wire.Envelope.decode(source.bytes())
    else source.skipType(tag & 7)
  }
}
