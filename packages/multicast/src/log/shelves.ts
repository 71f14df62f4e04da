import { LIMITS } from '@siftcast/schema'
import { ALL_PLACES, MAX_SET_BACK_MS, placeAt } from '../model/place.js'
import type { Context } from '../runtime/context.js'
import type { Shelf } from './block-walk.js'
import type { Segment } from './segment.js'
import { Summary } from './summary.js'

/** A segment's files, and its holes where no summary says what they held. */
export function shelvesOf(context: Context, segment: Segment, length: number): Shelf[] {
  const { epoch, files, holes } = segment
  const shelves: Shelf[] = files.map(({ stretches, blocks }) => ({ epoch, length, stretches, blocks }))
  for (const { from, to, newestMs } of holes) {
    const next = segment.blocksFrom(to - 1).next().value?.block
    if (next !== undefined && next.from <= from) continue
    const summary = summaryOfHole(context, Math.min(newestMs, next?.newestMs ?? Infinity))
    shelves.push({ epoch, length, stretches: summary.stretches, blocks: [{ from, to, summary }] })
  }
  return shelves
}

/** It may have held anything that a root could have taken by then, and this peer's clock may be off from that root's. */
function summaryOfHole({ nowMs, wallMs }: Context, newestMs: number): Summary {
  const greatestTimeMs = Math.max(0, Math.ceil(wallMs - nowMs + newestMs + 2 * LIMITS.clockSkewMs))
  const stretches = [{ from: ALL_PLACES.from, to: placeAt(greatestTimeMs + MAX_SET_BACK_MS + 1) }]
  return Summary.load({ events: 1, leastTimeMs: 0, greatestTimeMs, stretches, ranges: '' })
}
