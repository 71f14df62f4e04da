import { CoverSet, EVERYTHING, type Filter } from '@siftcast/schema'
import type { Context } from '../core/context.js'
import { WIRE_LIMITS } from '../core/settings.js'
import type { Cell } from '../domain/cell.js'
import type { Link } from '../routing/link.js'
import type { Want } from '../wire/messages.js'

/** Far more than the indices of a few schema versions. Past it, a want leaves nothing out. */
export const MAX_LACKING_GROUPS = 32
const MAX_FILTER_BYTES = WIRE_LIMITS.filterBytesPerJoin / 2
/** Wants that lack an index match only while schemas disagree, so they get less room: together, the other half. */
const LACKING_SHARE = 1 / MAX_LACKING_GROUPS

/** A tree's attachment to one parent: the filters that cover all wants below, sent up in atomic, numbered steps. */
export class Uplink {
  /** Steps grow across all of a peer's trees, so an answer to an earlier attachment is below this one. */
  readonly firstStep: number
  lastStep: number
  acknowledgedStep = 0
  private fresh = true
  private readonly covers = new Map<string, CoverSet>()

  constructor(
    private readonly context: Context,
    private readonly cell: Cell,
    readonly parent: Link,
  ) {
    this.firstStep = this.lastStep = context.nextId()
  }

  get attached(): boolean {
    return this.acknowledgedStep >= this.firstStep
  }

  add(want: Want): void {
    let cover = this.covers.get(want.lacking)
    if (cover === undefined) {
      const share = want.lacking === '' ? 1 : LACKING_SHARE
      cover = new CoverSet(Math.ceil(share * this.context.settings.maxLinkFilters), share * MAX_FILTER_BYTES)
      this.covers.set(want.lacking, cover)
    }
    cover.add(this.filterOf(want))
  }

  remove(want: Want): void {
    this.covers.get(want.lacking)?.remove(this.filterOf(want))
  }

  /** Sends a step if the covering filters have changed. */
  flush(): void {
    const added: Want[] = []
    const removed: Want[] = []
    for (const [lacking, cover] of this.covers) {
      const changes = cover.takeChanges()
      for (const filter of changes.added) added.push({ filter, lacking })
      for (const filter of changes.removed) removed.push({ filter, lacking })
      if (changes.removed.length > 0 && cover.current().length === 0) this.covers.delete(lacking)
    }
    if (!this.fresh && added.length + removed.length === 0) return
    if (!this.fresh) this.lastStep = this.context.nextId()
    this.parent.send({ type: 'join', cell: this.cell, step: this.lastStep, fresh: this.fresh, added, removed })
    this.fresh = false
  }

  /** Every indexed subscription has a want in each home tree. Widening them keeps those trees to one per index. */
  private filterOf({ filter, lacking }: Want): Filter {
    return lacking !== '' && this.context.listens ? EVERYTHING : filter
  }
}
