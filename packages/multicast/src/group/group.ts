import { LIMITS, type Filter } from '@siftcast/schema'
import type { Feeds } from '../delivery/feeds.js'
import { Checkpoint } from '../format/generated/siftcast.js'
import type { Batch, Spot } from '../model/batch.js'
import { GROUP_LIMITS, shortened, type Founding, type GroupFigures } from '../model/group.js'
import { packJobs, unpackJobs, type JobSet } from '../model/job-sets.js'
import type { MemberEnd, RootEnd } from '../routing/channels.js'
import type { Context } from '../runtime/context.js'
import type { Attend, Report } from '../wire/channel-messages.js'
import { Attendee } from './attendee.js'
import { deal } from './dealing.js'
import { JobLoader, type LoaderOwner } from './job-loader.js'
import { JobSource, type SourceOwner } from './job-source.js'
import { Ledger, type Holder, type Job, type LedgerUsage } from './ledger.js'
import { Saver, type SaverOwner, type Write } from './saver.js'

const MiB = 1024 * 1024
export const MAX_MEMBERS = 1024
/** A group reads on only while it is below all of these, and its peer's groups together below the last. */
const READ_AHEAD = { jobs: 4096, bytes: 4 * MiB }
const MAX_OPEN = { jobs: 65_536, lots: 8192 }
const MAX_LEDGER_BYTES = 128 * MiB
/** A member whose channel ended, and not its own link, opens another well within this time. */
const RETURN_MS = 1500
/** A member's word of an entry that the root never comes to read is kept for this long. */
const CLAIM_LIFE_MS = 600_000
const MAX_CHECKPOINT_BYTES = LIMITS.eventBytes - 4096

export interface GroupParts {
  readonly feeds: Feeds
  readonly usage: LedgerUsage
  readonly write: Write
}

/**
 * One group, at its root. It leases jobs to members against their credit. A member keeps what it has settled until a
 * checkpoint with that is held, and tells a new root all of it, so a change of root repeats no job.
 */
export class Group implements SourceOwner, LoaderOwner, SaverOwner {
  readonly saver: Saver
  readonly source: JobSource
  private readonly context: Context
  private readonly ledger: Ledger
  private readonly loader: JobLoader
  private readonly attendees = new Map<string, Attendee>()
  /** No member has taken it yet. */
  private gap: string | undefined
  private retries: number
  private releaseMs = Infinity
  private isClosed = false

  constructor(
    private readonly parts: GroupParts,
    readonly domain: string,
    readonly name: string,
    readonly founding: Founding,
    /** Undefined for a group that begins now. */
    saved: Partial<Checkpoint> | undefined,
  ) {
    const { cells = [], read = [], members = [], jobs = [], gap, retries = 0 } = saved ?? {}
    const sets = unpackJobs(jobs)
    const { context, requests } = parts.feeds.parts
    this.context = context
    this.gap = gap
    this.retries = retries
    this.ledger = new Ledger(parts.usage)
    this.saver = new Saver(context, this, parts.write, cells.length > 0)
    this.loader = new JobLoader(context, requests, domain, this.ledger, this)
    this.source = new JobSource(parts.feeds, this, domain, founding, { cells, read }, saved === undefined)
    const attendees = members.map((id) => this.await(id))
    for (const set of sets) this.restore(set, attendees[set.member])
  }

  get filter(): Filter {
    return this.source.filter
  }

  get isFull(): boolean {
    const { counts, batchBytes } = this.ledger
    const isCrowded = this.parts.usage.bytes >= MAX_LEDGER_BYTES && this.ledger.jobCount > counts.done
    return counts.ready >= READ_AHEAD.jobs || batchBytes >= READ_AHEAD.bytes || isCrowded || this.hasTooMany(1)
  }

  get maySave(): boolean {
    return this.source.hasPosition
  }

  hasRoomFor(member: string): boolean {
    return this.attendees.size < MAX_MEMBERS || this.attendees.has(member)
  }

  figures(): GroupFigures {
    const { name, retries, source, founding } = this
    const { ready, delayed, inHand } = this.ledger.counts
    const counts = { members: this.present().length, backlog: ready + delayed + source.unread, inHand, retries }
    return shortened({ name, filter: founding.filter, ...counts, isCounting: source.isCounting })
  }

  /** Takes a channel's first report, and gives what takes the rest. */
  admit({ member, known, call }: Attend, first: Report, end: MemberEnd): RootEnd {
    const attendee = this.attendees.get(member) ?? new Attendee(member)
    this.attendees.set(member, attendee)
    attendee.end?.hangUp()
    attendee.connect(end)
    Object.assign(attendee, { signer: call.header.publisher, isAwaited: false })
    this.source.resume()
    const jobs = known?.id === this.founding.id ? first.jobs : []
    const unmentioned = new Set(attendee.jobs)
    this.onReport(attendee, { ...first, jobs }, unmentioned)
    for (const job of unmentioned) if (job.holder === attendee) this.giveBack(job)
    if (attendee.isListed) this.welcome(attendee)
    else this.saver.request('now')
    return {
      report: (report) => attendee.end === end && this.onReport(attendee, report),
      hangUp: (memberLost) => attendee.end === end && this.onHangUp(attendee, memberLost),
    }
  }

  /** Ends the channels of the members for whom `reasonOf` gives one. */
  refuse(reasonOf: (attendee: Attendee) => string | undefined): void {
    for (const attendee of this.attendees.values()) {
      const refusal = attendee.end && reasonOf(attendee)
      if (refusal === undefined) continue
      attendee.end?.lease({ refusal })
      attendee.end?.hangUp()
      this.dismiss(attendee)
    }
  }

  tick(): void {
    const { ledger, source } = this
    for (const lot of ledger.all()) {
      if (lot.claimedMs === undefined) continue
      if (source.hasRead(lot.spot) || this.context.nowMs - lot.claimedMs > CLAIM_LIFE_MS) ledger.markRead(lot)
    }
    if (this.attendees.size === 0 && source.feed !== undefined && source.hasPosition && this.isFull) {
      source.rest()
      ledger.unload()
    }
    source.tick()
    this.dealSoon()
  }

  close(refusal?: string): void {
    this.isClosed = true
    for (const part of [this.saver, this.source, this.loader, this.ledger]) part.close()
    for (const attendee of this.attendees.values()) {
      if (refusal !== undefined) attendee.end?.lease({ refusal })
      attendee.end?.hangUp()
      attendee.connect(undefined)
    }
  }

  onJobs(spot: Spot, batch: Batch, places: number[]): void {
    this.ledger.add(spot, batch, places)
    this.dealSoon()
  }

  onGap(reason: string): void {
    if (this.gap === reason) return
    this.gap = reason
    this.context.counters.gaps++
    for (const { end } of this.present()) end?.lease({ gap: reason })
    this.saver.request('soon')
  }

  onAdvanced(): void {
    this.saver.request('later')
  }

  onRefused(limit: string): void {
    this.refuse(({ isListed }) => (isListed ? undefined : limit))
  }

  readonly onLoaded = (): void => this.dealSoon()

  checkpoint(): { bytes: Uint8Array; onHeld: () => void } {
    const { founding, source, gap, retries } = this
    const listed = [...this.attendees.values()].filter(({ isLeaving }) => !isLeaving)
    const places = new Map<Holder, number>(listed.map((attendee, at) => [attendee, at]))
    const rest = {
      founding,
      cells: source.position(),
      members: listed.map(({ id }) => id),
      read: source.lastRead(),
      gap,
      retries,
    }
    const encode = (memberOf?: (holder: Holder) => number): Uint8Array =>
      Checkpoint.encode({ ...rest, jobs: packJobs(this.ledger.snapshot(this.context.nowMs, memberOf)) })
    const bytes = encode((holder) => places.get(holder) ?? 0)
    const marks = Array.from(this.attendees.values(), (attendee) => ({
      attendee,
      end: attendee.end,
      number: attendee.reported,
    }))
    const onHeld = (): void => {
      for (const { attendee, end, number } of marks) {
        if (!attendee.isListed) this.welcome(attendee)
        if (end === attendee.end && number > attendee.saved) end?.lease({ saved: (attendee.saved = number) })
      }
    }
    return { bytes: bytes.length > MAX_CHECKPOINT_BYTES ? encode() : bytes, onHeld }
  }

  private present(): Attendee[] {
    return [...this.attendees.values()].filter(({ isPresent }) => isPresent)
  }

  private hasTooMany(factor: number): boolean {
    const { jobCount, lotCount, counts } = this.ledger
    // Jobs that are done leave only by being read.
    const open = factor === 1 ? jobCount - counts.done : jobCount
    return open >= factor * MAX_OPEN.jobs || (lotCount >= factor * MAX_OPEN.lots && open >= lotCount)
  }

  private await(id: string): Attendee {
    const attendee = Object.assign(new Attendee(id), { isListed: true, isAwaited: true })
    this.attendees.set(id, attendee)
    this.onHangUp(attendee, false)
    return attendee
  }

  private restore({ spot, places, state, attempts, delayMs }: JobSet, holder: Attendee | undefined): void {
    const { ledger, context } = this
    const lot = ledger.find(spot) ?? ledger.open(spot, this.source.hasRead(spot) ? undefined : context.nowMs)
    for (const job of places.map((place) => ledger.jobAt(lot, place))) {
      job.attempts = attempts
      if (state === 'done') ledger.finish(job)
      else if (state === 'inHand' && holder !== undefined) ledger.handTo(holder, job)
      else if (delayMs > 0) ledger.release(job, context.nowMs + delayMs)
    }
  }

  private welcome(attendee: Attendee): void {
    attendee.isListed = true
    attendee.end?.lease({ welcome: this.founding, gap: this.gap })
    this.dealSoon()
  }

  private onReport(attendee: Attendee, report: Report, unmentioned?: Set<Job>): void {
    const { jobs, tookGap, leaving } = report
    attendee.limit = Math.min(report.limit, 2 * GROUP_LIMITS.maxPending)
    attendee.reported = report.number
    attendee.confirm(report.received)
    for (const set of jobs) for (const job of this.jobsOf(set)) this.settle(attendee, job, set, unmentioned)
    if (tookGap) this.gap = undefined
    if (leaving) {
      attendee.isLeaving = true
      for (const job of attendee.jobs) this.giveBack(job)
    }
    if (leaving || tookGap || jobs.length > 0) this.saver.request(leaving ? 'now' : 'soon')
    this.dealSoon()
  }

  /** An earlier root may have read further than its last checkpoint says. */
  private jobsOf({ spot, places }: JobSet): Job[] {
    const { ledger } = this
    const known = ledger.find(spot)
    if (known?.claimedMs === undefined && (known !== undefined || this.source.hasRead(spot)))
      return places.flatMap((place) => known?.jobs.get(place) ?? [])
    if (this.hasTooMany(2) || this.parts.usage.bytes >= 2 * MAX_LEDGER_BYTES) return []
    const lot = known ?? ledger.open(spot, this.context.nowMs)
    return places.map((place) => ledger.jobAt(lot, place))
  }

  private settle(attendee: Attendee, job: Job, { state, attempts, delayMs }: JobSet, unmentioned?: Set<Job>): void {
    const { ledger } = this
    if (job.state === 'done') return
    if (state === 'done') return ledger.finish(job)
    // It may have gone to another member since, or to this one again.
    if (attempts < job.attempts || (attempts === job.attempts && job.holder !== attendee && job.holder !== undefined))
      return
    const isNews = job.holder !== undefined || attempts > job.attempts
    job.attempts = attempts
    unmentioned?.delete(job)
    if (state === 'inHand') ledger.handTo(attendee, job)
    else if (state === 'waiting') this.giveBack(job)
    else if (isNews) this.retry(job, delayMs)
  }

  /** The application never had it. */
  private giveBack(job: Job): void {
    job.attempts = Math.max(0, job.attempts - 1)
    this.ledger.release(job)
  }

  /** A dead letter does not wait for the delay that the last attempt asked for. */
  private retry(job: Job, delayMs: number): void {
    const { maxAttempts } = this.founding
    if (job.attempts < maxAttempts) this.retries++
    this.ledger.release(job, delayMs > 0 && job.attempts !== maxAttempts ? this.context.nowMs + delayMs : undefined)
  }

  private onHangUp(attendee: Attendee, isLost: boolean): void {
    if (isLost || attendee.isLeaving) return this.dismiss(attendee)
    attendee.connect(undefined)
    const { changes } = attendee
    this.context.after('awaitMember', RETURN_MS, () => attendee.changes === changes && this.dismiss(attendee))
  }

  private dismiss(attendee: Attendee): void {
    attendee.connect(undefined)
    this.attendees.delete(attendee.id)
    for (const job of attendee.jobs) {
      job.isSuspect = true
      this.retry(job, 0)
    }
    this.saver.request('soon')
    this.dealSoon()
  }

  private dealSoon(): void {
    this.context.defer('leaseJobs', this.deal)
  }

  private readonly deal = (): void => {
    const { ledger, context } = this
    const present = this.present()
    if (this.isClosed || present.length === 0) return
    for (const { isAwaited } of this.attendees.values()) if (isAwaited) return
    ledger.releaseDue(context.nowMs)
    const { ready } = ledger.counts
    deal(ledger, present, this.founding.maxAttempts, context.nowMs)
    if (ledger.counts.ready < ready) this.saver.request('soon')
    this.loader.load()
    if (!this.isFull) this.source.resume()
    const dueMs = ledger.nextDueMs
    if (dueMs >= this.releaseMs) return
    this.releaseMs = dueMs
    context.timers.add('releaseJobs', dueMs, () => {
      if (this.releaseMs === dueMs) this.releaseMs = Infinity
      this.dealSoon()
    })
  }
}
