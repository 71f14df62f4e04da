import { WIRE_LIMITS } from '../base/settings.js'
import type { Batch, Spot } from '../model/batch.js'
import type { BatchEvent } from '../model/event.js'
import type { MemberEnd } from '../routing/channels.js'
import type { LeasedEntry } from '../wire/channel-messages.js'
import type { Holder, Job, Ledger, Lot } from './ledger.js'

/** Of leases that the member has yet to confirm. With the last lot, a lease stays within `spanReach`. */
const WINDOW_BYTES = 1024 * 1024
/** Dead letters need no credit, or a member that is stuck would keep them from ever being passed on. */
const DEAD_LETTERS_AHEAD = 64

/** A member, as its group's root knows it. */
export class Attendee implements Holder {
  readonly jobs = new Set<Job>()
  /** Undefined while it has no channel. */
  end: MemberEnd | undefined
  signer = ''
  /** The holders have a checkpoint that lists it, so that a later root would wait for it. */
  isListed = false
  /** It comes from an earlier root's checkpoint, and may have jobs that this root does not know of. */
  isAwaited = false
  isLeaving = false
  /** Counts its channels and their ends, so that a timer can tell whether it is still wanted. */
  changes = 0
  limit = 0
  /** The number of its last report, and of the last that it was told is saved. */
  reported = 0
  saved = 0
  lastTurn = 0
  private confirmed = 0
  /** The size of each lease since. */
  private unconfirmed: number[] = []
  private unconfirmedBytes = 0
  private lease: LeasedEntry[] = []
  private leaseBytes = 0

  constructor(readonly id: string) {}

  get isPresent(): boolean {
    return this.end !== undefined && this.isListed && !this.isLeaving
  }

  /** How many more jobs it has asked for. */
  get credit(): number {
    return this.limit - this.jobs.size
  }

  get hasRoom(): boolean {
    return this.unconfirmedBytes + this.leaseBytes < WINDOW_BYTES && this.lease.length < WIRE_LIMITS.entriesPerMessage
  }

  connect(end: MemberEnd | undefined): void {
    this.end = end
    this.changes++
    this.unconfirmed = []
    this.confirmed = this.unconfirmedBytes = this.saved = 0
  }

  confirm(leases: number): void {
    for (const bytes of this.unconfirmed.splice(0, Math.max(0, leases - this.confirmed))) this.unconfirmedBytes -= bytes
    this.confirmed = leases
  }

  /** Adds up to `most` of a lot's ready jobs to its next lease, all at the same attempt, and says how many. */
  take(ledger: Ledger, lot: Lot, most: number, maxAttempts: number, nowMs: number): number {
    const events: BatchEvent[] = []
    const { batch, spot } = lot
    let attempt: number | undefined
    for (const event of batch?.events ?? []) {
      if (events.length >= most) break
      const job = lot.jobs.get(event.place)
      if (job?.state !== 'ready' || !this.accepts(job, maxAttempts)) continue
      const next = Math.min(job.attempts, maxAttempts) + 1
      if (next !== (attempt ??= next)) continue
      job.attempts = next
      ledger.handTo(this, job)
      events.push(event)
    }
    if (batch !== undefined && attempt !== undefined) this.add(spot, batch.subset(events), attempt, nowMs)
    return events.length
  }

  sendLease(): void {
    if (this.lease.length === 0) return
    const entries = this.lease
    this.unconfirmed.push(this.leaseBytes)
    this.unconfirmedBytes += this.leaseBytes
    this.lease = []
    this.leaseBytes = 0
    this.end?.lease({ entries })
  }

  /** A suspect's last attempt is kept apart from any other's, so that a job which kills its members takes none with it. */
  private accepts(job: Job, maxAttempts: number): boolean {
    if (job.attempts >= maxAttempts) return this.credit > -DEAD_LETTERS_AHEAD
    if (this.credit <= 0) return false
    if (!job.isSuspect || job.attempts + 1 < maxAttempts) return true
    for (const other of this.jobs) if (other.isSuspect && other.attempts === maxAttempts) return false
    return true
  }

  private add({ home, epoch, position }: Spot, batch: Batch, attempt: number, nowMs: number): void {
    const { takenMs = nowMs, turn: stamp } = batch.provenance ?? {}
    const entry = { position, ageMs: Math.max(0, Math.floor(nowMs - takenMs)), batch, stamp }
    this.lease.push({ home, epoch, entry, places: batch.events.map(({ place }) => place), attempt })
    this.leaseBytes += Math.max(batch.bytes.length, batch.reach)
  }
}
