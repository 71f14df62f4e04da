import { CoverSet, type CoverChanges } from '@siftcast/schema'
import { WIRE_LIMITS } from '../base/settings.js'
import type { Context } from '../runtime/context.js'

/** The pause between two slices of narrowing, which is several times as long as a slice. */
const NARROWING_PAUSE_MS = 25

/** Filters, and the bounded set that covers them. As they leave, the set narrows again in the background. */
export class Wants extends CoverSet {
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

  override takeChanges(): CoverChanges {
    const changes = super.takeChanges()
    this.narrowSoon()
    return changes
  }

  close(): void {
    this.closed = true
  }

  private narrowSoon(): void {
    if (this.isNarrowing) this.context.onceAfter('narrowWants', NARROWING_PAUSE_MS, this.narrowOn)
  }

  private readonly narrowOn = (): void => {
    if (this.closed) return
    if (this.narrow()) this.onNarrowed()
    else this.narrowSoon()
  }
}
