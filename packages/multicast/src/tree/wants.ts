import { CoverSet, type Filter } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Context } from '../runtime/context.js'

/** The pause between two slices of narrowing, which is some times as long as a slice. */
const NARROWING_PAUSE_MS = 25

/** Filters, and the bounded set that covers them. As they leave, the set narrows again in the background. */
export class Wants extends CoverSet {
  private isNarrowingDue = false
  private closed = false

  constructor(
    private readonly context: Context,
    /** Asks for a call of `takeChanges`. */
    private readonly onNarrowed: () => void,
    maxFilters = context.settings.maxLinkFilters,
    maxBytes = WIRE_LIMITS.filterBytesPerJoin / 2,
  ) {
    super(maxFilters, maxBytes)
  }

  override takeChanges(): { added: Filter[]; removed: Filter[] } {
    const changes = super.takeChanges()
    this.narrowSoon()
    return changes
  }

  close(): void {
    this.closed = true
  }

  private narrowSoon(): void {
    if (this.isNarrowingDue || !this.isNarrowing) return
    this.isNarrowingDue = true
    this.context.after('narrowWants', NARROWING_PAUSE_MS, () => {
      this.isNarrowingDue = false
      if (this.closed) return
      if (this.narrow()) this.onNarrowed()
      else this.narrowSoon()
    })
  }
}
