import { bindFilter, formatDuration, parseFilter, type Filter } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { deliveredOf } from '../delivery/outlet.js'
import type { Batch } from '../model/batch.js'
import { groupCell } from '../model/cell.js'
import { BatchEvent } from '../model/event.js'
import type { Founding, GroupCall } from '../model/group.js'
import { JobSets, type JobSet, type JobState, type Ticket } from '../model/job-sets.js'
import { mayHavePublished, type KnownSchemas } from '../model/schema-record.js'
import type { Channels, RootEnd } from '../routing/channels.js'
import type { Context } from '../runtime/context.js'
import type { DeliveredEvent, Failure } from '../runtime/effects.js'
import type { Input } from '../runtime/inputs.js'
import type { Letters } from '../service/letters.js'
import type { Attend, Lease, LeasedEntry } from '../wire/channel-messages.js'
import { batchIn } from '../wire/entries.js'
import { Appetite } from './appetite.js'

/** A job that the application has not begun within this time goes back, for a member that is free. */
const MAX_WAIT_MS = 1000
/** While enough jobs are waiting, what is settled gathers for this long. */
const REPORT_REST_MS = 50
/** With more than this not known to be saved, it takes no more jobs. It must all fit in one report. */
const MAX_UNSAVED = { jobs: 131_072, sets: 8192 }
/** More than a root may send beyond the member's limit. */
const SURPLUS_JOBS = 1024

export interface MemberParts {
  readonly context: Context
  readonly schemas: KnownSchemas
  readonly channels: Channels
  readonly letters: Letters
}

interface Waiting {
  readonly ticket: Ticket
  readonly batch: Batch
  readonly event: BatchEvent
  readonly cameMs: number
}

/** One `consume` call of the application: its channel to the group's root, and the jobs that it has. */
export class Member {
  hasLeft = false
  private readonly context: Context
  private readonly id: string
  private readonly givenFilter: Filter
  private filter: Filter
  private founding: Founding | undefined
  private channel: RootEnd | undefined
  private isWelcome = false
  private readonly backoff = new Backoff()
  private readonly appetite = new Appetite()
  /** Since when it has waited to be in the group, or out of it. */
  private sinceMs: number
  private isLeaving = false
  /** The oldest is at `next`. */
  private waiting: Waiting[] = []
  private next = 0
  private waitingBytes = 0
  /** Each with its deadline, the earliest first. */
  private readonly begun = new Map<Ticket, number>()
  private readonly deadLetters = new Set<Ticket>()
  /** How many jobs the application is waiting for. */
  private hunger = 0
  private gap: string | undefined
  private tookGap = false
  private unreported = new JobSets()
  private unsaved: { number: number; atMs: number; sets: JobSets }[] = []
  private reports = 0
  private received = 0

  constructor(
    private readonly parts: MemberParts,
    readonly init: Extract<Input, { type: 'consume' }>,
  ) {
    this.context = parts.context
    this.id = this.context.draw()
    this.sinceMs = this.context.nowMs
    this.filter = this.givenFilter = parseFilter(init.terms.filter)
    this.rebind()
    this.attend()
  }

  private get waitingCount(): number {
    return this.waiting.length - this.next
  }

  private get limit(): number {
    const { begun, deadLetters, unsaved, context } = this
    const sum = (count: (sets: JobSets) => number): number =>
      unsaved.reduce((total, { sets }) => total + count(sets), 0)
    const isBacklogged = sum(({ jobs }) => jobs) > MAX_UNSAVED.jobs || sum(({ all }) => all.length) > MAX_UNSAVED.sets
    if (this.isLeaving || isBacklogged || this.waitingBytes > context.settings.maxSubscriptionBytes) return 0
    return deadLetters.size + Math.min(this.init.maxPending, begun.size + Math.max(this.hunger, this.appetite.ahead))
  }

  take(): void {
    this.hunger++
    this.handOut()
    if (this.hunger > 0) this.appetite.onStarved(this.context.nowMs)
    this.reportSoon()
  }

  stopTaking(): void {
    this.hunger = 0
    this.appetite.onSated()
    this.giveBack()
    this.reportSoon()
  }

  /** An acknowledgement counts even after the job's time is up. */
  settle({ ticket, outcome, delayMs = 0 }: Extract<Input, { type: 'settle' }>): void {
    const wasBegun = this.begun.delete(ticket)
    if (outcome === 'extended') return wasBegun ? this.begin(ticket) : undefined
    const wasInHand = this.deadLetters.delete(ticket) || wasBegun
    if (this.isLeaving || ticket.founding !== this.founding?.id || (outcome === 'failed' && !wasInHand)) return
    this.note(ticket, outcome, delayMs)
    if (this.hunger > 0) this.handOut()
  }

  leave(): void {
    if (this.isLeaving) return
    this.isLeaving = true
    this.sinceMs = this.context.nowMs
    this.giveBack()
    for (const ticket of [...this.begun.keys(), ...this.deadLetters]) this.note(ticket, 'failed')
    this.begun.clear()
    this.deadLetters.clear()
    if (this.isWelcome) this.report()
    else if (this.unreported.jobs + this.unsaved.length === 0) this.end()
  }

  rebind(): void {
    this.filter = bindFilter(this.givenFilter, this.parts.schemas.get(this.init.domain)?.schema)
  }

  tick(): void {
    const { nowMs, settings } = this.context
    if (nowMs - (this.waiting[this.next]?.cameMs ?? nowMs) > MAX_WAIT_MS) {
      this.appetite.onSated()
      this.giveBack()
    }
    if ((this.founding !== undefined && !this.isLeaving) || nowMs - this.sinceMs < settings.acknowledgeTimeoutMs) return
    const message = `the group's root did not answer within ${formatDuration(settings.acknowledgeTimeoutMs)}; check that the network is up`
    this.end({ kind: 'unanswered', message })
  }

  end(failure?: Failure): void {
    if (this.hasLeft) return
    this.hasLeft = true
    this.channel?.hangUp(false)
    this.channel = undefined
    this.isWelcome = false
    this.context.emit({ type: 'left', member: this.init.member, failure })
  }

  private readonly attend = (): void => {
    if (this.hasLeft) return
    const { domain, group, terms } = this.init
    const channel = this.parts.channels.open(groupCell(domain, group), {
      lease: (lease) => this.channel === channel && this.onLease(lease),
      hangUp: () => this.channel === channel && this.onHangUp(),
    })
    this.channel = channel
    this.received = 0
    const call: GroupCall = { action: 'attend', group, ...terms }
    this.report({
      call: this.parts.letters.signCall(domain, call),
      member: this.id,
      known: this.founding,
      passedOn: false,
    })
  }

  private onHangUp(): void {
    this.channel = undefined
    this.isWelcome = false
    this.context.after('attendAgain', this.backoff.next(), this.attend)
  }

  private onLease({ refusal, welcome, entries = [], saved, gap }: Lease): void {
    if (refusal !== undefined) return this.end({ kind: 'refused', message: refusal })
    if (welcome !== undefined) this.onWelcome(welcome)
    if (saved !== undefined) this.onSaved(saved)
    if (!this.isWelcome) return
    this.gap = gap ?? this.gap
    if (entries.length > 0) this.received++
    for (const entry of this.isLeaving ? [] : entries) this.receive(entry)
    if (this.waitingCount + this.deadLetters.size > 2 * this.init.maxPending + SURPLUS_JOBS)
      return this.end({ kind: 'refused', message: "the group's root sent more jobs than were asked for" })
    this.handOut()
  }

  private onWelcome(founding: Founding): void {
    if (founding.id !== this.founding?.id) {
      // The group was reset, and has forgotten these.
      Object.assign(this, { waiting: [], next: 0, waitingBytes: 0, unreported: new JobSets(), unsaved: [] })
      this.begun.clear()
      this.deadLetters.clear()
    }
    this.founding = founding
    this.isWelcome = true
    this.backoff.reset()
    this.context.emit({ type: 'attending', member: this.init.member, founding })
    this.report()
  }

  private onSaved(number: number): void {
    const { limit } = this
    this.unsaved = this.unsaved.filter((report) => report.number > number)
    if (this.isLeaving && number >= this.reports) this.end()
    else if (limit === 0 && this.limit !== limit) this.reportSoon()
  }

  private receive({ home, epoch, entry, places, attempt }: LeasedEntry): void {
    const { context, founding } = this
    const batch = batchIn(entry, home, epoch, context.nowMs)
    const spot = { home, epoch, position: entry.position }
    if (founding === undefined) return
    const events =
      batch.length === places.length ? batch.events : batch.events.filter(({ place }) => places.includes(place))
    BatchEvent.decodeAhead(events)
    for (const event of events) {
      const job = {
        ticket: { founding: founding.id, spot, place: event.place, attempt },
        batch,
        event,
        cameMs: context.nowMs,
      }
      if (attempt > founding.maxAttempts) this.passOn(job)
      else {
        this.waiting.push(job)
        this.waitingBytes += event.size
      }
    }
  }

  private passOn(job: Waiting): void {
    const event = this.eventOf(job)
    if (event === undefined) return
    this.deadLetters.add(job.ticket)
    this.context.emit({ type: 'deadLetter', member: this.init.member, ticket: job.ticket, event })
  }

  /** While it has no root it begins nothing, since the root may have given those jobs to others. */
  private handOut(): void {
    const { context, init } = this
    while (this.hunger > 0 && this.isWelcome && !this.isLeaving) {
      if (this.gap !== undefined) {
        context.emit({ type: 'jobGap', member: init.member, reason: this.gap })
        Object.assign(this, { gap: undefined, tookGap: true, hunger: this.hunger - 1 })
        this.reportSoon()
        continue
      }
      const job = this.begun.size < init.maxPending ? this.shift() : undefined
      if (job === undefined) return
      const event = this.eventOf(job)
      if (event === undefined) continue
      this.hunger--
      this.appetite.onTaken(context.nowMs)
      this.begin(job.ticket)
      context.counters.delivered++
      context.emit({ type: 'job', member: init.member, ticket: job.ticket, event })
    }
  }

  private shift(): Waiting | undefined {
    const job = this.waiting[this.next]
    if (job === undefined) return undefined
    this.waitingBytes -= job.event.size
    if (2 * ++this.next >= this.waiting.length) [this.waiting, this.next] = [this.waiting.slice(this.next), 0]
    return job
  }

  /** It checks each event as a subscription would. One that is no job is done. */
  private eventOf({ ticket, batch, event }: Waiting): DeliveredEvent | undefined {
    const isOwed =
      (batch.expiresMs ?? Infinity) > this.context.nowMs &&
      mayHavePublished(this.parts.schemas.get(this.init.domain), batch.header)
    const delivered = isOwed ? deliveredOf(batch, event) : undefined
    if (delivered !== undefined && this.filter.matches(delivered.data)) return delivered
    this.note(ticket, 'done')
    return undefined
  }

  private begin(ticket: Ticket): void {
    const timeoutMs = this.founding?.ackTimeoutMs ?? 0
    this.begun.set(ticket, this.context.nowMs + timeoutMs)
    this.context.onceAfter('expireJobs', timeoutMs, this.expire)
  }

  private readonly expire = (): void => {
    const { context } = this
    for (const [ticket, deadlineMs] of this.begun) {
      if (deadlineMs > context.nowMs) {
        context.onceAfter('expireJobs', deadlineMs - context.nowMs, this.expire)
        break
      }
      this.begun.delete(ticket)
      this.note(ticket, 'failed')
    }
    this.handOut()
  }

  private giveBack(): void {
    for (let job = this.shift(); job !== undefined; job = this.shift()) this.note(job.ticket, 'waiting')
  }

  private note({ spot, place, attempt }: Ticket, state: JobState, delayMs = 0): void {
    this.unreported.add(spot, place, state, attempt, delayMs)
    this.reportSoon()
  }

  private reportSoon(): void {
    const hasEnough = 2 * this.waitingCount > Math.min(this.appetite.ahead, this.init.maxPending)
    this.context.onceAfter('reportJobs', hasEnough ? REPORT_REST_MS : 0, hasEnough ? this.reportLate : this.reportEarly)
  }

  private readonly reportLate = (): void => this.reportEarly()
  private readonly reportEarly = (): void => (this.isWelcome && !this.isLeaving ? this.report() : undefined)

  private report(attend?: Attend): void {
    const { unreported: sets, tookGap, received, isLeaving: leaving } = this
    const number = ++this.reports
    if (sets.jobs > 0) this.unsaved.push({ number, atMs: this.context.nowMs, sets })
    Object.assign(this, { unreported: new JobSets(), tookGap: false })
    const jobs = attend === undefined ? sets.all : this.allJobs()
    this.channel?.report({ attend, number, limit: this.limit, received, jobs, tookGap, leaving })
  }

  /** All that a new root may not know, in the order in which it happened. */
  private allJobs(): JobSet[] {
    const inHand = new JobSets()
    const tickets = [
      ...this.begun.keys(),
      ...this.deadLetters,
      ...this.waiting.slice(this.next).map(({ ticket }) => ticket),
    ]
    for (const { spot, place, attempt } of tickets) inHand.add(spot, place, 'inHand', attempt)
    const settled = this.unsaved.flatMap(({ atMs, sets }) =>
      sets.all.map((set) => ({ ...set, delayMs: Math.max(0, Math.ceil(set.delayMs + atMs - this.context.nowMs)) })),
    )
    return [...settled, ...inHand.all]
  }
}
