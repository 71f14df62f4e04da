import type { JsonObject } from '../base/json.js'

/** A place in a query's order. */
export interface Moment {
  readonly timeMs: number
  /** Decides between equal times: a row's number, or an event's place in a fetch. */
  readonly order: number | string
}

export interface TimedEvent extends Moment {
  readonly data: JsonObject
  /** Empty unless a result needs more than `data` has. */
  readonly json: string
}

/** An event for each source so far. In the place of an event that did not come, the one before stands again. */
export type Row = readonly [TimedEvent, ...TimedEvent[]]

export function precedes(one: Moment, other: Moment): boolean {
  return one.timeMs < other.timeMs || (one.timeMs === other.timeMs && one.order < other.order)
}

/** The event from which the next link's WITHIN is measured. */
export function lastOf(row: Row): TimedEvent {
  return row[row.length - 1] ?? row[0]
}

/** The event that gives a row its time. */
export function latestOf(row: Row): TimedEvent {
  let latest = row[0]
  for (const event of row) if (precedes(latest, event)) latest = event
  return latest
}
