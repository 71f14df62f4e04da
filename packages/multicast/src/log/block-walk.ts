import { insertBefore } from '@siftcast/schema'
import type { Course, Place, Places } from '../model/place.js'
import type { Summary } from './summary.js'

export interface SummarisedBlock {
  readonly from: number
  readonly to: number
  readonly summary: Summary
}

/** Neighbouring blocks of one segment, with stretches that cover theirs. */
export interface Shelf {
  readonly epoch: string
  /** How much of the segment may be shown. */
  readonly length: number
  readonly stretches: readonly Places[]
  readonly blocks: readonly SummarisedBlock[]
}

export interface Stop {
  /** No batch of it that is within the places comes before this. */
  readonly entry: Place
  readonly shelf: Shelf
  readonly block: SummarisedBlock | undefined
}

/** Visits the blocks that may hold some of the places, the nearest first. It opens only the shelves that it comes to. */
export class BlockWalk {
  /** The farthest first. */
  private readonly stops: Stop[] = []

  constructor(
    private readonly course: Course,
    private readonly places: Places,
    shelves: readonly Shelf[],
  ) {
    for (const shelf of course.isBackward ? shelves : shelves.toReversed()) this.add(shelf, undefined)
  }

  /** Where the next block starts, if there is one. */
  get next(): Place | undefined {
    for (let stop = this.stops.at(-1); stop !== undefined; stop = this.stops.at(-1)) {
      if (stop.block !== undefined) return stop.entry
      this.stops.pop()
      for (const block of stop.shelf.blocks) if (block.from < stop.shelf.length) this.add(stop.shelf, block)
    }
    return undefined
  }

  take(): Stop | undefined {
    return this.next === undefined ? undefined : this.stops.pop()
  }

  private add(shelf: Shelf, block: SummarisedBlock | undefined): void {
    const { course } = this
    const entry = course.entryInto(block?.summary.stretches ?? shelf.stretches, this.places)
    if (entry !== undefined)
      insertBefore(this.stops, (other) => course.precedes(other.entry, entry), { entry, shelf, block })
  }
}
