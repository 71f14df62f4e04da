import { QueryFullError } from '../base/errors.js'
import type { JsonObject } from '../base/json.js'
import { formatBytes } from '../base/quantity.js'
import { bytesOfEvent, Operators, type EventText, type Outcome } from './operators.js'
import { domainsOf, type Query } from './syntax.js'
import type { Schemas } from './terms.js'

/** No JSON has it. A long text costs the garbage collector far less than many short ones. */
const SEPARATOR = '\0'
/** With this much of the state in use, the windows that the rows have passed are closed to make room. */
const CROWDED_SHARE = 0.9

/** What it takes to begin again, and the results that stand if there is no need to. */
interface Trial {
  /** Each has several rows, but for those in `latest`. */
  readonly texts: string[]
  readonly latest: string[]
  readonly times: number[]
  readonly results: string[]
  bytes: number
}

/**
 * Runs a query on rows in any order, each of which stands for all its domains. Joins must then hold every candidate until
 * the end. But most files are in order, so it tries them so first, and begins again at a row that is not. When there is no
 * more room to keep that choice open, or all windows, it relies on the order, and a file of any size can pass.
 */
export class AnyOrder {
  private readonly domains: string[]
  private operators: Operators
  private trial: Trial | undefined
  private expectsOrder: boolean
  private rows = 0
  /** Among the candidates since the last `advance`. Rows that are only a little out of order stay ahead of it. */
  private earliestMs = Infinity

  constructor(
    private readonly query: Query,
    private readonly schemas: Schemas,
    private readonly maxBytes: number,
  ) {
    this.domains = domainsOf(query)
    this.operators = new Operators(query, schemas, maxBytes)
    this.expectsOrder = query.sources.length > 1
    if (this.expectsOrder) this.trial = { texts: [], latest: [], times: [], results: [], bytes: 0 }
  }

  /** False if it is a candidate and has no time. */
  add(event: EventText, timeMs: number): boolean {
    const outcome = this.addToEach(event, timeMs)
    if (outcome === 'unwanted' || outcome === 'untimed') return outcome === 'unwanted'
    this.earliestMs = Math.min(this.earliestMs, timeMs)
    const { trial } = this
    if (trial !== undefined) {
      trial.latest.push(event.json)
      trial.times.push(timeMs)
      trial.bytes += bytesOfEvent(event)
    }
    if (outcome === 'late') this.beginAgain()
    return true
  }

  /** Gives the results that are final so far, or with `isEnd` all the rest. */
  *advance({ isEnd = false } = {}): Generator<string[]> {
    const reliesOnOrder = this.expectsOrder || this.operators.budget.spentShare > CROWDED_SHARE
    const reachedMs = reliesOnOrder && this.earliestMs < Infinity ? this.earliestMs : -Infinity
    this.earliestMs = Infinity
    if (this.trial?.latest.length) this.trial.texts.push(joined(this.trial.latest.splice(0)))
    if (isEnd) yield* this.endTrial()
    for (const results of this.operators.advance(isEnd ? Infinity : reachedMs)) {
      const { trial } = this
      if (results.length > 0 && trial === undefined) yield results
      if (trial === undefined) continue
      if (results.length > 0) trial.results.push(joined(results))
      for (const json of results) trial.bytes += bytesOfEvent({ json })
      if (trial.bytes > this.maxBytes) yield* this.endTrial()
    }
  }

  private addToEach(event: EventText, timeMs: number): Outcome {
    let outcome: Outcome = 'unwanted'
    const row = this.rows++
    for (const domain of this.domains) {
      const own = this.operators.add(domain, event, timeMs, row)
      if (own !== 'unwanted') outcome = own
    }
    return outcome
  }

  private *endTrial(): Generator<string[]> {
    const { results = [] } = this.trial ?? {}
    this.trial = undefined
    for (const text of results) yield parted(text)
  }

  private beginAgain(): void {
    const { trial } = this
    if (trial === undefined) {
      const limit = `too many for the query's limit of ${formatBytes(this.maxBytes)} (maxQueryBytes)`
      throw new QueryFullError(`the rows are not in order of time, and ${limit}; sort them, or raise the limit`)
    }
    this.trial = undefined
    this.expectsOrder = false
    this.operators = new Operators(this.query, this.schemas, this.maxBytes)
    let at = 0
    for (const text of [...trial.texts, joined(trial.latest)])
      for (const json of parted(text))
        this.addToEach({ json, data: JSON.parse(json) as JsonObject }, trial.times[at++] ?? NaN)
  }
}

/** Always a copy: a row's own text may be a slice, which would keep alive all that it was read with. */
function joined(texts: readonly string[]): string {
  return ['', ...texts].join(SEPARATOR)
}

function parted(text: string): string[] {
  return text.split(SEPARATOR).slice(1)
}
