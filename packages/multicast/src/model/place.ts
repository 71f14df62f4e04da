import { hashText, LIMITS, obtain } from '@siftcast/schema'
import type { Batch, BatchHeader } from './batch.js'

/**
 * Where a batch stands in the order of a fetch: its time, run, first sequence number and publisher, as text that sorts
 * in that order. Any other text is a point between places, and serves as a bound.
 */
export type Place = string

/** The places from `from` up to, not including, `to`. */
export interface Places {
  readonly from: Place
  readonly to: Place
}

/** What an event's cursor names: its batch, and its own place among that batch's leaves. */
export interface EventPlace {
  readonly batch: Place
  readonly leaf: number
}

type Placed = Pick<BatchHeader, 'timeMs' | 'setBackMs' | 'run' | 'first' | 'publisher'>

/** Of two clocks that a root accepts, one is at most this far ahead of the other. */
export const MAX_SET_BACK_MS = 2 * LIMITS.clockSkewMs
/** A turn is no earlier than its batch's time, in these units. No root takes this many batches in a millisecond. */
export const TURNS_PER_MS = 64
export const ALL_PLACES: Places = { from: '', to: '~' }

const RADIX = 36
const NUMBER_DIGITS = 11
const RUN_DIGITS = 16
const CHECK_DIGITS = 7
const NO_RUN = '0'.repeat(RUN_DIGITS)
const CURSOR = /^1([0-9a-z]{7})([0-9a-z]{38}[!-}]{1,128})\.([0-9a-z]{2})$/
const LEAVES = Array.from({ length: 1024 }, (_, leaf) => digitsOf(leaf, 2))
const cursorStarts = new WeakMap<object, string>()

function digitsOf(number: number, count: number): string {
  return number.toString(RADIX).padStart(count, '0')
}

/** The point before every batch of this millisecond. */
export function placeAt(timeMs: number): Place {
  return digitsOf(Math.min(timeMs, Number.MAX_SAFE_INTEGER), NUMBER_DIGITS)
}

export function timeAt(place: Place): number {
  return parseInt(place.slice(0, NUMBER_DIGITS), RADIX)
}

export function runAt(place: Place): string {
  return place.slice(NUMBER_DIGITS, NUMBER_DIGITS + RUN_DIGITS)
}

/** The point just before a batch. It leaves out the publisher, which as a rule the run implies. */
export function placeBefore({ timeMs, setBackMs = 0, run, first }: Placed, turn?: number): Place {
  if (turn !== undefined)
    return [placeAt(Math.floor(turn / TURNS_PER_MS)), NO_RUN, digitsOf(turn % TURNS_PER_MS, NUMBER_DIGITS)].join('')
  // Joined, so that a summary keeps one flat text.
  return [placeAt(timeMs + Math.min(setBackMs, MAX_SET_BACK_MS)), run, digitsOf(first, NUMBER_DIGITS)].join('')
}

/** In a total order it goes by its `turn`. Across a partition, two batches may have the same. */
export function placeOf(header: Placed, turn?: number): Place {
  const id = turn === undefined ? '' : header.run + digitsOf(header.first, NUMBER_DIGITS)
  return placeBefore(header, turn) + id + header.publisher
}

/** The point just after a batch. */
export function placeAfter(place: Place): Place {
  return `${place}!`
}

/** Gives the cursors of a batch's events. They share all but their ends, so one that is never read costs next to nothing. */
export function cursorsOf({ header, provenance }: Batch): (leaf: number) => string {
  const start = obtain(cursorStarts, provenance?.turn === undefined ? header : provenance, () => {
    const place = placeOf(header, provenance?.turn)
    return `1${checkOf(header.domain, place)}${place}.`
  })
  return (leaf) => start + (LEAVES[leaf] ?? '')
}

/** Undefined unless it is the cursor of an event of this domain. */
export function readCursor(domain: string, cursor: string): EventPlace | undefined {
  const [, check, batch = '', digits = ''] = CURSOR.exec(cursor) ?? []
  const leaf = parseInt(digits, RADIX)
  return check === checkOf(domain, batch) && leaf < LEAVES.length ? { batch, leaf } : undefined
}

/** Text that sorts as a fetch orders events, whatever their domains. */
export function orderOfCursor(cursor: string): string {
  return cursor.slice(1 + CHECK_DIGITS)
}

/** It catches mistakes, and protects nothing. */
function checkOf(domain: string, place: Place): string {
  return digitsOf(hashText(`${domain}\n${place}`), CHECK_DIGITS)
}

/** A way through places: forwards from `from`, or backwards from `to`. */
export class Course {
  constructor(readonly isBackward: boolean) {}

  startOf({ from, to }: Places): Place {
    return this.isBackward ? to : from
  }

  endOf({ from, to }: Places): Place {
    return this.isBackward ? from : to
  }

  precedes(one: Place, other: Place): boolean {
    return this.isBackward ? one > other : one < other
  }

  /** The point at which it is about to meet this batch. */
  pointBefore(place: Place): Place {
    return this.isBackward ? placeAfter(place) : place
  }

  /** What is left of the places once it has come to `point`. */
  beyond({ from, to }: Places, point: Place): Places {
    return this.isBackward ? { from, to: point } : { from: point, to }
  }

  /** Where, on its way through the places, it first comes to one of these ascending stretches. */
  entryInto(stretches: readonly Places[], { from, to }: Places): Place | undefined {
    const meets = (stretch: Places): boolean => stretch.to > from && stretch.from < to
    const met = this.isBackward ? stretches.findLast(meets) : stretches.find(meets)
    if (met === undefined) return undefined
    return this.isBackward ? (met.to < to ? met.to : to) : met.from > from ? met.from : from
  }

  /** Whether these steps go its way, and stay within the places. */
  leadsThrough(places: Places, steps: readonly Place[]): boolean {
    let previous = this.startOf(places)
    return [...steps, this.endOf(places)].every((step) => {
      const goesOn = !this.precedes(step, previous)
      previous = step
      return goesOn
    })
  }
}
