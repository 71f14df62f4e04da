import { obtain } from '@siftcast/schema'
import type { Span } from '../wire/messages.js'

/** Past this the older half is forgotten, which only costs a fetch of entries that have come already. */
const MAX_ENTRIES = 16_384

/** In place of a tally, for an entry that came and was too old to deliver. */
export const PASSED_OVER = ''

type Tallies = Map<string, Map<number, string>>

/** The tallies of the entries that have lately come to one reader, by segment and position. */
export class Arrivals {
  private young: Tallies = new Map()
  private old: Tallies = new Map()
  private youngEntries = 0
  private youngSinceMs = 0

  constructor(private readonly keptMs: number) {}

  note(epoch: string, position: number, tally: string, nowMs: number): void {
    if (2 * this.youngEntries >= MAX_ENTRIES || nowMs - this.youngSinceMs > this.keptMs) {
      Object.assign(this, { old: this.young, young: new Map(), youngEntries: 0, youngSinceMs: nowMs })
    }
    obtain(this.young, epoch, () => new Map()).set(position, tally)
    this.youngEntries++
  }

  at(epoch: string, position: number): string | undefined {
    return this.young.get(epoch)?.get(position) ?? this.old.get(epoch)?.get(position)
  }

  /** In order of position. */
  within({ epoch, from, to }: Span): string[] {
    const all = new Map([...(this.old.get(epoch) ?? []), ...(this.young.get(epoch) ?? [])])
    const inside = [...all].filter(([position]) => position >= from && position < to)
    return inside.sort(([a], [b]) => a - b).map(([, tally]) => tally)
  }
}
