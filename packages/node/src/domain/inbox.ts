import type { SiftcastEvent } from '../api/domain.js'

export type Arrival =
  | { type: 'events'; events: SiftcastEvent[] }
  /** An event that the application is not to see. */
  | { type: 'withheld' }
  | { type: 'gap'; reason: string }
  | { type: 'end'; error: Error | undefined }

/** Adds an event to a list of arrivals, or with none, the place of one that is withheld. */
export function addArrival(arrivals: Arrival[], event: SiftcastEvent | undefined): void {
  const last = arrivals.at(-1)
  if (event === undefined) arrivals.push({ type: 'withheld' })
  else if (last?.type === 'events') last.events.push(event)
  else arrivals.push({ type: 'events', events: [event] })
}

/**
 * What has arrived for a subscription, and the account of what its reader is done with. The core counts items in order,
 * so a gap or a withheld event counts only once the reader is done with every event before it.
 */
export class Inbox {
  private arrivals: Arrival[] = []
  private nonEmpty: PromiseWithResolvers<undefined> | undefined
  private isClosed = false
  private eventsTaken = 0
  private eventsDone = 0
  private itemsUnreported = 0
  /** For each item that was passed over, the number of events taken before it. */
  private readonly passed: number[] = []

  push(arrival: Arrival): void {
    if (this.isClosed) return
    this.arrivals.push(arrival)
    this.nonEmpty?.resolve(undefined)
    this.nonEmpty = undefined
  }

  /** Drops what is unread. From then on, readers get the end. */
  close(error: Error | undefined): void {
    if (this.isClosed) return
    this.arrivals = []
    this.push({ type: 'end', error })
    this.isClosed = true
  }

  /** Undefined if `take` need not wait. */
  get filled(): Promise<undefined> | undefined {
    if (this.arrivals.length > 0 || this.isClosed) return undefined
    return (this.nonEmpty ??= Promise.withResolvers()).promise
  }

  async take(isUnwanted?: (event: SiftcastEvent) => boolean): Promise<Arrival> {
    for (;;) {
      if (isUnwanted !== undefined) this.withholdNext(isUnwanted)
      const arrival = this.arrivals.shift()
      if (arrival?.type === 'events') this.eventsTaken += arrival.events.length
      if (arrival !== undefined) return arrival
      if (this.isClosed) return { type: 'end', error: undefined }
      await this.filled
    }
  }

  /** The gap or withheld event that was just taken needs no more attention. */
  passOver(): void {
    this.passed.push(this.eventsTaken)
  }

  finishEvents(count: number): void {
    const events = Math.min(count, this.eventsTaken - this.eventsDone)
    this.eventsDone += events
    this.itemsUnreported += events
  }

  /** The items that were finished since the last call. */
  report(): number {
    const firstAhead = this.passed.findIndex((eventsBefore) => eventsBefore > this.eventsDone)
    const items = this.itemsUnreported + this.passed.splice(0, firstAhead < 0 ? this.passed.length : firstAhead).length
    this.itemsUnreported = 0
    return items
  }

  /** Cuts events out of the next arrival. They keep their places as items. */
  private withholdNext(isUnwanted: (event: SiftcastEvent) => boolean): void {
    const [next] = this.arrivals
    if (next?.type !== 'events' || !next.events.some(isUnwanted)) return
    const parts: Arrival[] = []
    for (const event of next.events) addArrival(parts, isUnwanted(event) ? undefined : event)
    this.arrivals = [...parts, ...this.arrivals.slice(1)]
  }
}
