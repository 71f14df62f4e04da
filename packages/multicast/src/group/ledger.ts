import { insertBefore } from '@siftcast/schema'
import type { Batch, Spot } from '../model/batch.js'
import { JobSets, type JobSet } from '../model/job-sets.js'

/** About what each takes in memory. */
const JOB_BYTES = 160
const LOT_BYTES = 640

/** A member, as the ledger sees it. */
export interface Holder {
  readonly jobs: Set<Job>
}

export interface Job {
  readonly lot: Lot
  /** In its batch. */
  readonly place: number
  /** How often it has been handed out. */
  attempts: number
  state: 'ready' | 'delayed' | 'inHand' | 'done'
  holder: Holder | undefined
  dueMs: number
  /** A member has died with it in hand, perhaps because of it. */
  isSuspect: boolean
}

/** The open jobs of one entry. */
export interface Lot {
  readonly spot: Spot
  readonly jobs: Map<number, Job>
  readonly ready: Set<Job>
  /** Only while some are ready. Otherwise the home log has it. */
  batch: Batch | undefined
  /** A member has told of it before this root read it, at this time. Until it is read, its jobs that are done are kept. */
  claimedMs: number | undefined
}

/** The memory that all of a peer's ledgers take. */
export interface LedgerUsage {
  bytes: number
}

/** The jobs of a group that have been read and are not yet done. */
export class Ledger {
  readonly counts = { ready: 0, delayed: 0, inHand: 0, done: 0 }
  /** The lots with ready jobs: as they were read, with jobs that came back, and with no batch in memory. */
  readonly fresh = new Set<Lot>()
  readonly returned = new Set<Lot>()
  readonly unloaded = new Set<Lot>()
  batchBytes = 0
  private readonly lots = new Map<string, Lot>()
  /** The latest first. A job may have been settled since. */
  private readonly delays: { job: Job; dueMs: number }[] = []

  constructor(private readonly usage: LedgerUsage) {}

  get lotCount(): number {
    return this.lots.size
  }

  get jobCount(): number {
    const { ready, delayed, inHand, done } = this.counts
    return ready + delayed + inHand + done
  }

  get nextDueMs(): number {
    return this.delays.at(-1)?.dueMs ?? Infinity
  }

  all(): Iterable<Lot> {
    return this.lots.values()
  }

  find({ epoch, position }: Spot): Lot | undefined {
    return this.lots.get(`${epoch}/${position}`)
  }

  /** The caller must give it a job. */
  open(spot: Spot, claimedMs?: number): Lot {
    const lot: Lot = { spot, jobs: new Map(), ready: new Set(), batch: undefined, claimedMs }
    this.lots.set(`${spot.epoch}/${spot.position}`, lot)
    this.usage.bytes += LOT_BYTES
    return lot
  }

  /** A new one is ready. */
  jobAt(lot: Lot, place: number): Job {
    let job = lot.jobs.get(place)
    if (job !== undefined) return job
    job = { lot, place, attempts: 0, state: 'ready', holder: undefined, dueMs: 0, isSuspect: false }
    lot.jobs.set(place, job)
    this.usage.bytes += JOB_BYTES
    this.enter(job, 'ready')
    return job
  }

  /** Takes the matching events of an entry that has just been read. */
  add(spot: Spot, batch: Batch, places: readonly number[]): void {
    const lot = this.find(spot) ?? this.open(spot)
    const queue = lot.jobs.size === 0 ? this.fresh : this.returned
    for (const place of places) this.jobAt(lot, place)
    this.markRead(lot)
    this.load(lot, batch, queue)
  }

  markRead(lot: Lot): void {
    if (lot.claimedMs === undefined) return
    lot.claimedMs = undefined
    for (const job of lot.jobs.values()) if (job.state === 'done') this.finish(job)
  }

  load(lot: Lot, batch: Batch, queue = this.returned): void {
    if (!this.unloaded.delete(lot)) return
    lot.batch = batch
    // Each group pulls a copy of its own.
    for (const event of batch.events) event.dropDecoded()
    this.countBatch(batch.footprint)
    queue.add(lot)
  }

  /** Gives the memory of its batches back. */
  unload(): void {
    for (const lot of [...this.returned, ...this.fresh]) {
      this.dropBatch(lot)
      this.unloaded.add(lot)
    }
  }

  handTo(holder: Holder, job: Job): void {
    this.leave(job)
    job.holder = holder
    holder.jobs.add(job)
    this.enter(job, 'inHand')
  }

  /** It is ready again at once, or at `dueMs`. */
  release(job: Job, dueMs?: number): void {
    const { lot } = job
    this.leave(job)
    this.enter(job, dueMs === undefined ? 'ready' : 'delayed')
    if (this.fresh.delete(lot)) this.returned.add(lot)
    if (dueMs === undefined) return
    job.dueMs = dueMs
    insertBefore(this.delays, (other) => other.dueMs <= dueMs, { job, dueMs })
    if (this.delays.length > 2 * this.counts.delayed) this.forgetSettledDelays()
  }

  releaseDue(nowMs: number): void {
    while (this.nextDueMs <= nowMs) {
      const delay = this.delays.pop()
      if (delay !== undefined && isPending(delay)) this.release(delay.job)
    }
  }

  finish(job: Job): void {
    const { lot } = job
    this.leave(job)
    if (lot.claimedMs !== undefined) return this.enter(job, 'done')
    job.state = 'done'
    lot.jobs.delete(job.place)
    this.usage.bytes -= JOB_BYTES
    if (lot.jobs.size > 0) return
    this.lots.delete(`${lot.spot.epoch}/${lot.spot.position}`)
    this.usage.bytes -= LOT_BYTES
  }

  /** With no `memberOf`, all that is not done is given as untried, which takes far less room. */
  snapshot(nowMs: number, memberOf?: (holder: Holder) => number): JobSet[] {
    const sets = new JobSets()
    for (const { spot, jobs } of this.lots.values()) {
      for (const { place, state, attempts, holder, dueMs } of jobs.values()) {
        if (state === 'done') sets.add(spot, place, 'done', 0)
        else if (memberOf === undefined) sets.add(spot, place, 'waiting', 0)
        else if (holder !== undefined) sets.add(spot, place, 'inHand', attempts, 0, memberOf(holder))
        else sets.add(spot, place, 'waiting', attempts, state === 'delayed' ? Math.max(0, Math.ceil(dueMs - nowMs)) : 0)
      }
    }
    return sets.all
  }

  close(): void {
    this.unload()
    this.usage.bytes -= JOB_BYTES * this.jobCount + LOT_BYTES * this.lots.size
  }

  private enter(job: Job, state: Job['state']): void {
    const { lot } = job
    job.state = state
    this.counts[state]++
    if (state === 'ready' && lot.ready.add(job).size === 1) this.unloaded.add(lot)
  }

  private leave(job: Job): void {
    const { lot, holder, state } = job
    this.counts[state]--
    holder?.jobs.delete(job)
    job.holder = undefined
    if (state !== 'ready' || !lot.ready.delete(job) || lot.ready.size > 0) return
    this.dropBatch(lot)
    this.unloaded.delete(lot)
  }

  private dropBatch(lot: Lot): void {
    this.countBatch(-(lot.batch?.footprint ?? 0))
    lot.batch = undefined
    this.fresh.delete(lot)
    this.returned.delete(lot)
  }

  private countBatch(bytes: number): void {
    this.batchBytes += bytes
    this.usage.bytes += bytes
  }

  private forgetSettledDelays(): void {
    for (const delay of this.delays.splice(0)) if (isPending(delay)) this.delays.push(delay)
  }
}

function isPending({ job, dueMs }: { job: Job; dueMs: number }): boolean {
  return job.state === 'delayed' && job.dueMs === dueMs
}
