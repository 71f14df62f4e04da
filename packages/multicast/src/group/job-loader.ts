import type { Filter } from '@siftcast/schema'
import { Backoff } from '../base/backoff.js'
import { GAPS } from '../delivery/gaps.js'
import { ANY_AGE_MS } from '../delivery/owed.js'
import { PATIENCE_IN_WINDOWS } from '../delivery/reader.js'
import { cellAt, HOME_INDEX } from '../model/cell.js'
import type { Requests } from '../routing/requests.js'
import type { Context } from '../runtime/context.js'
import { batchIn } from '../wire/entries.js'
import type { Answer } from '../wire/messages.js'
import type { Ledger, Lot } from './ledger.js'

const MAX_LOADED_BYTES = 4 * 1024 * 1024
const MAX_PULLS = 8

export interface LoaderOwner {
  readonly filter: Filter
  onLoaded: () => void
  onGap: (reason: string) => void
}

type Page = Extract<Answer, { type: 'page' }>

interface Pulling {
  readonly backoff: Backoff
  missingSinceMs: number | undefined
}

/** Pulls the events of jobs that are ready again. So a job that is in hand or delayed takes the root no more than its number. */
export class JobLoader {
  /** By epoch. */
  private readonly pullings = new Map<string, Pulling>()
  private isClosed = false

  constructor(
    private readonly context: Context,
    private readonly requests: Requests,
    private readonly domain: string,
    private readonly ledger: Ledger,
    private readonly owner: LoaderOwner,
  ) {}

  load(): void {
    const { ledger, pullings } = this
    if (ledger.unloaded.size === 0) return
    let loadedBytes = 0
    for (const { batch } of ledger.returned) loadedBytes += batch?.footprint ?? 0
    for (const { spot } of ledger.unloaded) {
      if (loadedBytes >= MAX_LOADED_BYTES || pullings.size >= MAX_PULLS) return
      if (pullings.has(spot.epoch)) continue
      const pulling = { backoff: new Backoff(), missingSinceMs: undefined }
      pullings.set(spot.epoch, pulling)
      this.pull(spot.epoch, pulling)
    }
  }

  close(): void {
    this.isClosed = true
  }

  private pull(epoch: string, pulling: Pulling): void {
    const { context, owner } = this
    const lots = this.unloadedIn(epoch)
    const [first] = lots
    if (first === undefined || this.isClosed) return void this.pullings.delete(epoch)
    const positions = lots.map(({ spot }) => spot.position).sort((a, b) => a - b)
    const [from = 0] = positions
    const range = { epoch, from, to: (positions.at(-1) ?? from) + 1 }
    const pull = {
      type: 'pull',
      ...range,
      filter: owner.filter,
      maxAgeMs: ANY_AGE_MS,
      sinceMs: undefined,
      latestOnly: false,
      // A job is known by the place where it was first read.
      withTwins: true,
    } as const
    this.requests.ask(cellAt(this.domain, HOME_INDEX, first.spot.home), pull, (answer) => {
      if (this.isClosed) return
      if (answer.type === 'page' && answer.span.epoch === epoch && answer.span.to > from) this.onPage(answer, from)
      else if (answer.type === 'page' && this.isLostForGood(pulling)) this.giveUp(this.unloadedIn(epoch), GAPS.lost)
      else return context.after('loadJobsAgain', pulling.backoff.next(), () => this.pull(epoch, pulling))
      this.pullings.delete(epoch)
      // A log of this peer's own answers at once, and must not block all else.
      context.after('readPage', 0, owner.onLoaded)
    })
  }

  private unloadedIn(epoch: string): Lot[] {
    return [...this.ledger.unloaded].filter(({ spot }) => spot.epoch === epoch)
  }

  private isLostForGood(pulling: Pulling): boolean {
    const { nowMs, settings } = this.context
    return nowMs - (pulling.missingSinceMs ??= nowMs) >= PATIENCE_IN_WINDOWS * settings.recoveryWindowMs
  }

  /** An event that is missing with no trim has expired, or has given way to a later value of its key. */
  private onPage({ span, trim }: Page, from: number): void {
    const entries = new Map(span.entries.map((entry) => [entry.position, entry]))
    const overtaken: Lot[] = []
    for (const lot of this.unloadedIn(span.epoch)) {
      const { home, epoch, position } = lot.spot
      if (position < from || position >= span.to) continue
      const entry = entries.get(position)
      if (entry !== undefined) this.ledger.load(lot, batchIn(entry, home, epoch, this.context.nowMs))
      else if (position < trim.to) overtaken.push(lot)
      else this.giveUp([lot])
    }
    if (overtaken.length > 0) this.giveUp(overtaken, trim.damaged === true ? GAPS.damaged : GAPS.jobsOvertaken)
  }

  private giveUp(lots: Lot[], reason?: string): void {
    for (const { ready } of lots) for (const job of ready) this.ledger.finish(job)
    if (reason !== undefined) this.owner.onGap(reason)
  }
}
