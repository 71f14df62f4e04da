import type { Filter } from '@siftcast/schema'
import { homeCells, isAllHomes, type Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
import type { Head, PerLog, Span } from '../wire/messages.js'
import type { Branch } from './branch.js'
import { Source } from './source.js'
import type { Tree } from './tree.js'
import { Wants } from './wants.js'

/** An index tree asks the home trees for a rough outline of its wants, so no home root has to hold them all. */
const OUTLINE_FILTERS = 8
const OUTLINE_BYTES = 4096

/** The trees of one peer, as a local branch sees them. */
export interface Forest {
  update: (cell: Cell, branch: Branch, step: number, added: Filter[], removed: Filter[]) => void
  leave: (cell: Cell, branch: Branch) => void
}

/** The source of a tapped tree at its root: a branch in each home tree. It keeps no event, so any peer can be one. */
export class Tap extends Source {
  private readonly branches: HomeBranch[]
  /** The logs whose progress the tree has yet to hear of. */
  private readonly unreported = new Set<number>()

  constructor(
    context: Context,
    private readonly forest: Forest,
    readonly tree: Tree,
  ) {
    const maxFilters = Math.min(OUTLINE_FILTERS, context.settings.maxLinkFilters)
    const bounds = isAllHomes(tree.cell) ? [] : [maxFilters, OUTLINE_BYTES]
    super(context, new Wants(context, tree.flushSoon, ...bounds))
    this.branches = homeCells(tree.cell.domain).map((cell) => new HomeBranch(this, cell))
  }

  leave(): void {
    this.unreported.clear()
    for (const branch of this.branches) this.forest.leave(branch.cell, branch)
  }

  onJoined(home: number, heads: Head[] | undefined): void {
    this.tree.setHeads(this.branches.map((_, log) => (log === home ? heads : undefined)))
    // A step is in force once it is so in every home tree.
    const step = Math.min(...this.branches.map((branch) => branch.step))
    if (step > this.acknowledgedStep) this.tree.onJoined(step, [])
  }

  /** An index tree waits a little, to report all home logs in one message. A second call for one log ends the wait. */
  onProgress(home: number): void {
    const { context, unreported } = this
    if (isAllHomes(this.tree.cell) || unreported.has(home)) context.defer('reportProgress', this.report)
    else if (unreported.size === 0) context.after('gatherProgress', context.settings.progressMs / 2, this.report)
    unreported.add(home)
  }

  protected send(added: Filter[], removed: Filter[]): void {
    for (const branch of this.branches) this.forest.update(branch.cell, branch, this.lastStep, added, removed)
  }

  private readonly report = (): void => {
    if (this.unreported.size === 0) return
    this.unreported.clear()
    this.tree.reportProgress()
  }
}

class HomeBranch implements Branch {
  readonly remote = true
  readonly congested = false
  step = 0

  constructor(
    private readonly tap: Tap,
    readonly cell: Cell,
  ) {}

  onJoined(step: number, [heads]: PerLog<Head[]>): void {
    this.step = step
    this.tap.onJoined(this.cell.number, heads)
  }

  onSpan(_log: number, span: Span, progress: boolean): void {
    this.tap.tree.spread(this.cell.number, span, false)
    if (progress) this.tap.onProgress(this.cell.number)
  }

  onRefused(limit: string): void {
    this.tap.tree.refuse(limit)
  }
}
