import type { Filter } from '@siftcast/schema'
import { homeCells, isAllHomes, type Cell } from '../model/cell.js'
import type { Context } from '../runtime/context.js'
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
  /** This peer is in the tree, and has no source there. */
  isCutOff: (cell: Cell) => boolean
}

/** `step` is the last one in force in that home tree. */
type HomeBranch = Branch & { readonly cell: Cell; step: number }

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
    this.branches = homeCells(tree.cell.domain).map((cell) => this.branchIn(cell))
  }

  leave(): void {
    this.unreported.clear()
    for (const branch of this.branches) this.forest.leave(branch.cell, branch)
  }

  private branchIn(cell: Cell): HomeBranch {
    const { tree } = this
    const home = cell.number
    const branch: HomeBranch = {
      cell,
      step: 0,
      remote: true,
      congested: false,
      onJoined: (step, [heads]) => {
        branch.step = step
        tree.setHeads(this.branches.map((_, log) => (log === home ? heads : undefined)))
        // A step is in force once it is so in every home tree.
        const inForce = Math.min(...this.branches.map((each) => each.step))
        if (inForce > this.acknowledgedStep) tree.onJoined(inForce, [])
      },
      onSpan: (_log, span, progress) => {
        tree.spread(home, span, false)
        if (progress) this.onProgress(home)
      },
      onRefused: (limit) => tree.refuse(limit),
    }
    return branch
  }

  /** An index tree waits a little, to report all home logs in one message. A second call for one log ends the wait. */
  private onProgress(home: number): void {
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
