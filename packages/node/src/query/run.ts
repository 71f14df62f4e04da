import { platform } from '#platform'
import { MAX_SET_BACK_MS, orderOfCursor } from '@siftcast/multicast'
import { LIMITS, Operators, QueryClock, usesTime, type ParsedQuery, type Path } from '@siftcast/schema'
import type { SiftcastEvent } from '../api/domain.js'
import { StoppedError } from '../api/errors.js'
import type { EventTimes } from './event-times.js'
import type { Input } from './input.js'
import type { Span } from './span.js'

/** How often the clock is read while no event comes. */
const TICK_MS = 50
/** After a longer turn the process was suspended or its reader busy, and what it knows of its inputs is stale. */
const STALL_MS = 1500

export interface RunParts {
  readonly query: ParsedQuery
  readonly span: Span
  readonly times: EventTimes
  readonly maxBytes: number
  /** Aborts when the query is closed. */
  readonly signal: AbortSignal
}

const afterTurn = (): Promise<void> => new Promise((resolve) => platform.afterTurn(resolve))
const dateOf = (timeMs: number): string => new Date(timeMs).toISOString()

/** Feeds a query's operators from its inputs, and is their clock. It works only while its results are asked for. */
export class Run {
  readonly inputs: Input[] = []
  /** It subscribes, since its end is yet to come. */
  readonly isLive: boolean
  private readonly startedAtMs = Date.now()
  private readonly operators: Operators
  private readonly clock: QueryClock
  private readonly usesTime: boolean
  private readonly timeAttribute: Path | undefined
  private endPause: (() => void) | undefined

  constructor(private readonly parts: RunParts) {
    const { query, span, maxBytes } = parts
    const schemaOf = (name: string): Input['domain']['schema'] =>
      this.inputs.find(({ domain }) => domain.name === name)?.domain.schema
    this.isLive = (span.untilMs ?? Infinity) > this.startedAtMs
    this.operators = new Operators(query, schemaOf, maxBytes)
    this.clock = new QueryClock(span.latenessMs)
    this.usesTime = usesTime(query)
    this.timeAttribute = this.usesTime ? span.time : undefined
  }

  readonly onNews = (): void => this.endPause?.()

  async *results(): AsyncGenerator<string[]> {
    yield* this.replay()
    if (this.isLive) yield* this.follow()
    if (this.parts.span.untilMs !== undefined) yield* this.advance(Infinity)
  }

  /** Merges the stored events of all inputs. Their order says nothing of an attribute's times, so then nothing is final yet. */
  private async *replay(): AsyncGenerator<string[]> {
    const { latenessMs } = this.parts.span
    // A root takes no event that is older, so a replay that ends before this has been quiet since.
    if (this.timeAttribute === undefined && this.hindmost()) this.clock.see(this.startedAtMs - MAX_SET_BACK_MS)
    for (let input; (input = this.hindmost());) {
      this.add(input, await input.readStored())
      const reachedMs = Math.min(this.hindmost()?.storedToMs ?? -Infinity, this.startedAtMs)
      // A publisher whose clock was set back keeps its order in a fetch. It is waited for as long as there is room.
      const marginMs = Math.max(latenessMs, this.operators.budget.spentShare > 0.5 ? 0 : MAX_SET_BACK_MS)
      yield* this.advance(this.timeAttribute === undefined ? reachedMs - marginMs : -Infinity)
    }
  }

  private hindmost(): Input | undefined {
    return this.inputs.filter(({ hasStored }) => hasStored).sort((one, other) => one.storedToMs - other.storedToMs)[0]
  }

  private async *follow(): AsyncGenerator<string[]> {
    const { untilMs = Infinity, latenessMs } = this.parts.span
    let wasCurrent = false
    for (let lastMs = performance.now(); ;) {
      await this.pause()
      const elapsedMs = performance.now() - lastMs
      lastMs += elapsedMs
      for (const input of this.inputs) this.add(input, input.takeLive())
      if (this.inputs.some(({ hasEnded }) => hasEnded)) break
      const isCurrent = elapsedMs < STALL_MS && this.inputs.every((input) => input.isCurrent)
      if (isCurrent && Date.now() >= untilMs + latenessMs) return
      this.clock.run(isCurrent && wasCurrent ? elapsedMs : 0)
      wasCurrent = isCurrent
      yield* this.advance(isCurrent ? this.clock.finalMs : -Infinity)
    }
    if (untilMs < Infinity) throw new StoppedError('the peer stopped before the query had ended')
  }

  /** Ends with a turn of the event loop, in which whatever the links have brought arrives. */
  private async pause(): Promise<void> {
    if (!this.inputs.some(({ hasNews }) => hasNews)) {
      const { promise, resolve } = Promise.withResolvers<undefined>()
      const timer = setTimeout((this.endPause = () => resolve(undefined)), TICK_MS)
      await promise
      clearTimeout(timer)
    }
    await afterTurn()
  }

  private add({ domain: { name } }: Input, events: readonly SiftcastEvent[]): void {
    const { operators, timeAttribute } = this
    const { times, signal } = this.parts
    signal.throwIfAborted()
    operators.followSchemas()
    const farMs = Date.now() + LIMITS.clockSkewMs
    for (const event of events) {
      const timeMs = timeAttribute === undefined ? event.time : times.read(event.data, timeAttribute)
      const outcome = operators.add(name, event, timeMs, orderOfCursor(event.cursor ?? ''))
      if (outcome === 'untimed') times.count(outcome, `in ${name}: ${times.fault}`)
      else if (outcome === 'late')
        times.count(outcome, `one in ${name} is of ${dateOf(timeMs)}, and the clock was at ${dateOf(this.clock.nowMs)}`)
      if (timeMs <= farMs) this.clock.see(timeMs)
      else if (timeMs > farMs && this.usesTime && this.isLive)
        times.count('ahead', `one in ${name} is of ${dateOf(timeMs)}`)
    }
  }

  private async *advance(timeMs: number): AsyncGenerator<string[]> {
    this.parts.times.report()
    for (const results of this.operators.advance(timeMs)) {
      if (results.length > 0) yield results
      // A long backlog must not keep the peer from its links.
      await afterTurn()
      this.parts.signal.throwIfAborted()
    }
  }
}
