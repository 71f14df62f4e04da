import { EVERYTHING, forFirstRelease, utf8Length, type CoverChanges, type Filter } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'

/** A link's filters as a parent of the first release has them. Several may widen to one, and it keeps no count. */
export class WidenedWants {
  /** By the text of the filter that each stands for. */
  private readonly standIns = new Map<string, Filter>()
  private readonly counts = new Map<string, number>()
  private bytes = 0

  translate({ added, removed }: CoverChanges): CoverChanges {
    // Those that come are counted first, so a stand-in that passes from one filter to another is never removed.
    return {
      added: added.flatMap((filter) => this.add(filter)),
      removed: removed.flatMap((filter) => this.remove(filter)),
    }
  }

  private add(filter: Filter): Filter[] {
    const wider = forFirstRelease(filter)
    // A wider filter can be longer, and one step may have to remove them all.
    const fits = this.counts.has(wider.text) || this.bytes + utf8Length(wider.text) <= WIRE_LIMITS.filterBytesPerJoin
    const standIn = fits ? wider : EVERYTHING
    this.standIns.set(filter.text, standIn)
    return this.count(standIn, 1)
  }

  private remove({ text }: Filter): Filter[] {
    const standIn = this.standIns.get(text)
    this.standIns.delete(text)
    return standIn === undefined ? [] : this.count(standIn, -1)
  }

  /** Gives the stand-in if this was its first use or its last. */
  private count(standIn: Filter, change: 1 | -1): Filter[] {
    const before = this.counts.get(standIn.text) ?? 0
    if (before + change === 0) this.counts.delete(standIn.text)
    else this.counts.set(standIn.text, before + change)
    if (before > 0 && before + change > 0) return []
    this.bytes += change * utf8Length(standIn.text)
    return [standIn]
  }
}
