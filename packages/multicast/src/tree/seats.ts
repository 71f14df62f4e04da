import { createCache } from '@siftcast/schema'
import type { Cell } from '../model/cell.js'
import { compareDistance } from '../routing/distance.js'
import type { View } from '../routing/view.js'
import type { Context } from '../runtime/context.js'
import type { Contact } from '../wire/messages.js'

const MAX_CELLS = 16_384
/** Of the children that a peer may have, the shares that a root keeps for members and for deputies. */
const OWN_SHARE = 1 / 16
const DEPUTY_SHARE = 7 / 16

/**
 * Whom the root of an index tree gives a new member for a parent. Few peers are in such a tree, so the way to its key
 * leads through peers that would only forward. The root seats the first members itself, and then fills up its
 * closest neighbours, the deputies, one after the other from the nearest on.
 */
export class Seats {
  private readonly given = createCache<number>(MAX_CELLS)

  constructor(
    private readonly context: Context,
    private readonly view: View,
  ) {}

  private get deputyCount(): number {
    return Math.ceil(DEPUTY_SHARE * this.context.settings.maxFullChildren)
  }

  /** A peer that is close enough to the key to be a deputy takes no seat, or it would hang below another. */
  isNeededIn(cell: Cell): boolean {
    const key = this.context.keyOf(cell)
    const closer = this.view.links().filter((link) => compareDistance(key, link.position, this.context.position) < 0)
    return closer.length > this.deputyCount
  }

  assign(cell: Cell): Contact {
    const { context } = this
    const { maxFullChildren } = context.settings
    const seat = this.given.get(cell.id) ?? 0
    this.given.set(cell.id, seat + 1)
    const ownSeats = Math.floor(OWN_SHARE * maxFullChildren)
    if (seat < ownSeats) return context.contact
    const deputies = this.view
      .byDistance(context.keyOf(cell))
      .filter((link) => !link.isFirstRelease)
      .slice(0, this.deputyCount)
      .sort((a, b) => (a.roundTripMs ?? 0) - (b.roundTripMs ?? 0))
    return deputies[Math.floor((seat - ownSeats) / maxFullChildren) % deputies.length]?.contact ?? context.contact
  }

  /** The tree has no members left. */
  clear(cell: Cell): void {
    this.given.remove(cell.id)
  }
}
