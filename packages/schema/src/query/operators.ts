import type { JsonObject } from '../base/json.js'
import { Budget } from './budget.js'
import { Join } from './join.js'
import { planQuery } from './plan.js'
import { OrderedQueue } from './queue.js'
import { rowWriter, windowWriter } from './results.js'
import { precedes, type Moment, type Row, type TimedEvent } from './row.js'
import type { Query } from './syntax.js'
import { Terms, type Schemas, type Term } from './terms.js'
import { Windows } from './windows.js'

const EVENT_BYTES = 160
const RESULT_BYTES = 32
/** `advance` pauses after this many events or results, so that a large backlog neither blocks nor piles up. */
const STEP = 1024

interface Candidate extends TimedEvent {
  /** A bit for each source whose filter the event passes. */
  readonly sources: number
  readonly bytes: number
}

export interface EventText {
  readonly data: JsonObject
  readonly json: string
}

/** An event is `late` if a result that it might have changed is final. */
export type Outcome = 'done' | 'unwanted' | 'late' | 'untimed'

/** A running query: events in, in any order, and the JSON text of its results out. It has no clock of its own. */
export class Operators {
  readonly budget: Budget
  /** Every event from before this time is taken to have come. */
  private finalMs = -Infinity
  private readonly terms: Terms
  private readonly filters: { domain: string; bit: number; test: Term }[]
  private readonly joins: Join[] = []
  private readonly windows: Windows | undefined
  private readonly writeWindow: ReturnType<typeof windowWriter> | undefined
  private readonly finish: (row: Row) => boolean
  private readonly delayMs: number
  /** Only joins need their events in order. */
  private readonly waiting = new OrderedQueue<Candidate>(precedes)
  private results: string[] = []

  constructor(
    private readonly query: Query,
    schemas: Schemas,
    maxBytes: number,
  ) {
    const plan = planQuery(query)
    const budget = (this.budget = new Budget(maxBytes))
    const terms = (this.terms = new Terms(query, schemas))
    this.delayMs = plan.delayMs
    this.filters = plan.filters.map((filter, at) => {
      return { domain: query.sources[at]?.domain ?? '', bit: 1 << at, test: terms.plain(filter, 0) }
    })
    const windows = (this.windows = query.grouping && new Windows(query.grouping, terms, budget))
    this.writeWindow = query.grouping && windowWriter(query.columns ?? [], query.grouping, terms)
    this.finish = windows === undefined ? this.writerOfRows() : (row) => windows.add(row)
    for (const [at, join] of plan.joins.entries())
      this.joins.push(new Join(join, terms, budget, (row) => this.passOn(row, at + 1)))
  }

  /** Call it before each batch of events. */
  followSchemas(): void {
    this.terms.followSchemas()
  }

  /** `timeMs` is NaN if the event has no time. */
  add(domain: string, given: EventText, timeMs: number, order: Moment['order']): Outcome {
    const { data, json } = given
    const bytes = bytesOfEvent(given)
    const needsText = this.query.columns === undefined || this.terms.needsText(domain, data)
    const event = { timeMs, order, data, json: needsText ? detached(json) : '', bytes, sources: 0 }
    const row: Row = [event]
    for (const filter of this.filters)
      if (filter.domain === domain && filter.test(row) === true) event.sources |= filter.bit
    if (event.sources === 0) return 'unwanted'
    if (Number.isNaN(timeMs)) return 'untimed'
    if (this.joins.length === 0) return this.finish(row) ? 'done' : 'late'
    if (timeMs < this.finalMs) {
      for (const [at, join] of this.joins.entries()) if (event.sources & (2 << at)) join.addLateEvent(row)
      return 'late'
    }
    this.waiting.push(event)
    this.budget.take(bytes)
    return 'done'
  }

  /**
   * Gives the results that are final once every event from before this time has come, which is `Infinity` at the end.
   * A step may have none. Add no event until the last step is taken.
   */
  *advance(timeMs: number): Generator<string[]> {
    const finalMs = (this.finalMs = Math.max(this.finalMs, timeMs))
    for (let count = 1, event; (event = this.waiting.first) && event.timeMs < finalMs; count++) {
      this.waiting.dropFirst()
      this.budget.giveBack(event.bytes)
      this.join(event)
      if (count % STEP === 0 || this.results.length >= STEP) yield* this.steps(event.timeMs)
    }
    for (const join of this.joins) join.advance(finalMs)
    yield* this.steps(finalMs)
  }

  private join(event: Candidate): void {
    const { joins } = this
    const row: Row = [event]
    for (const join of joins) join.advance(event.timeMs)
    for (let at = 0; at < joins.length; at++) if (event.sources & (2 << at)) joins[at]?.addEvent(row)
    if (event.sources & 1) this.passOn(row, 0)
  }

  private passOn(row: Row, at: number): void {
    const join = this.joins[at]
    if (join === undefined) this.finish(row)
    else join.addRow(row)
  }

  private *steps(timeMs: number): Generator<string[]> {
    for (const window of this.windows?.close(timeMs - this.delayMs) ?? []) {
      for (const result of this.writeWindow?.(window) ?? []) {
        this.keep(result)
        if (this.results.length >= STEP) yield this.takeResults()
      }
    }
    yield this.takeResults()
  }

  private writerOfRows(): (row: Row) => boolean {
    const write = rowWriter(this.query, this.terms)
    return (row) => {
      this.keep(write(row))
      return true
    }
  }

  private keep(result: string): void {
    this.results.push(result)
    this.budget.take(RESULT_BYTES + result.length)
  }

  private takeResults(): string[] {
    const { results } = this
    this.results = []
    for (const result of results) this.budget.giveBack(RESULT_BYTES + result.length)
    return results
  }
}

export function bytesOfEvent({ json }: Pick<EventText, 'json'>): number {
  return EVENT_BYTES + 2 * json.length
}

/** A copy. The text may be a slice, which would keep alive all that it was read with. */
function detached(text: string): string {
  return ` ${text}`.slice(1)
}
